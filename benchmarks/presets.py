"""Play seeded games on each preset and on fuller boxes, check every guess, and print a table."""

import argparse
import json
import sys
from math import sqrt
from statistics import mean, median, stdev
from tempfile import TemporaryFile

from run import PROGRAM, RULES, Run, measure

from boite_noire._bench.score import student_95
from boite_noire._box.box import Box
from boite_noire._box.presets import PRESETS

FULLER = [("8x8", str(balls)) for balls in (8, 12, 16, 24, 40, 63)]


def game(python: str, options: str) -> tuple[int, Run]:
    with TemporaryFile() as output:
        run = measure([python, *PROGRAM[1:], "solve", "--json", *options.split()], output)
        output.seek(0)
        report = json.load(output)
    box = Box.of(report["rules"], report["size"], report["balls"])
    real, guess = (frozenset(map(tuple, report[key])) for key in ("real", "guess"))
    if len(guess) not in box.counts or box.telling_ports(real, guess):
        sys.exit(f"wrong guess: {options}")
    return report["rays"], run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3, help="under each rule set")
    parser.add_argument("--sizes", nargs="*", help="only the boxes of these sizes")
    parser.add_argument("--strategy", default="best")
    parser.add_argument("--python", default=sys.executable, help="that of another installation")
    args = parser.parse_args()

    print("| Box, balls | Rays | Median, s | Slowest, s | Peak, MB |\n|---|--:|--:|--:|--:|")
    for size, balls in (*PRESETS, *FULLER):
        if args.sizes and size not in args.sizes:
            continue
        options = f"--size {size} --balls {balls} --strategy {args.strategy}"
        games = (f"{options} --rules {r} --seed {n}" for r in RULES for n in range(args.games))
        rays, runs = zip(*(game(args.python, each) for each in games), strict=True)
        margin = student_95(len(rays) - 1) * stdev(rays) / sqrt(len(rays))
        seconds = [run.processor_seconds for run in runs]
        print(
            f"| {size}, {balls} | {mean(rays):.0f} ± {margin:.0f} | {median(seconds):.1f} "
            f"| {max(seconds):.1f} | {max(run.megabytes for run in runs):.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
