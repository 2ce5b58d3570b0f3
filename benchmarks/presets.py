"""Play seeded games on each preset, check every guess, and print the manual's table."""

import argparse
import json
import shlex
import sys
from math import sqrt
from statistics import mean, median, stdev
from tempfile import TemporaryFile

from run import OWN_BASELINE, PROGRAM, RULES, RUN_ONCE_ABOVE, Run, measure

from boite_noire._box.box import Box
from boite_noire._box.presets import PRESETS

GAMES = {"5x5": 100, "6x6": 100, "12x20": 5}
STUDENT = {5: 2.776, 20: 2.093, 100: 1.984}
"""Student's t for a 95% interval, by number of games."""


def game(size: str, balls: str, rules: str, strategy: str, seed: int) -> tuple[int, Run]:
    options = f"--size {size} --balls {balls} --rules {rules} --strategy {strategy} --seed {seed}"
    with TemporaryFile() as output:
        run = measure([*PROGRAM, "solve", "--json", *options.split()], output)
        output.seek(0)
        report = json.load(output)
    box = Box.of(rules, report["size"], report["balls"])
    real, guess = (frozenset(map(tuple, report[key])) for key in ("real", "guess"))
    if len(guess) not in box.counts or box.telling_ports(real, guess):
        sys.exit(f"wrong guess: {options}")
    return report["rays"], run


def interval(values: list[int]) -> str:
    return f"{mean(values):.1f} ± {STUDENT[len(values)] * stdev(values) / sqrt(len(values)):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", default=OWN_BASELINE, help="any command to compare with")
    parser.add_argument("--sizes", nargs="*", help="only the presets of these sizes")
    parser.add_argument("--rules", nargs="*", default=RULES)
    args = parser.parse_args()

    print("| Box, balls | Rules | Rays | Rays of `random` | Rays saved ", end="")
    print("| Median, s | Slowest, s | Median / baseline | Peak, MB |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    unit = 0.0
    for size, balls in PRESETS:
        for rules in args.rules if not args.sizes or size in args.sizes else ():
            if unit < RUN_ONCE_ABOVE:
                unit = measure(shlex.split(args.baseline)).seconds
            seeds = range(GAMES.get(size, 20))
            rays, runs = zip(*(game(size, balls, rules, "best", n) for n in seeds), strict=True)
            blind = [game(size, balls, rules, "random", seed)[0] for seed in seeds]
            saved = [theirs - ours for ours, theirs in zip(rays, blind, strict=True)]
            seconds = [run.seconds for run in runs]
            print(
                f"| {size}, {balls} | `{rules}` | {interval(rays)} | {interval(blind)} "
                f"| {interval(saved)} | {median(seconds):.1f} | {max(seconds):.1f} "
                f"| {median(seconds) / unit:.2f} | {max(run.megabytes for run in runs):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
