"""The processor time of `check` on a class's reports, against a baseline. Needs POSIX."""

import argparse
import json
import resource
import shlex
import subprocess
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from run import PROGRAM

from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._views.report import four_parts
from boite_noire._views.style import Style, page

SOLVE = shlex.join([*PROGRAM, "solve", "--seed", "1"])
PUZZLE, CLASSIC = (Box.of(rules, (8, 8), 4) for rules in ("left-turn", "classic"))


def report(seed: int) -> str:
    """Random rays share no work between reports. One in ten is wrong, one in ten inconsistent."""
    random = Random(seed)
    real, other = PUZZLE.deal(random)[0], PUZZLE.deal(random)[0]
    tracer = CLASSIC if seed % 10 == 1 else PUZZLE
    ports = random.sample(PUZZLE.grid.ports, random.randint(6, 32))
    shots = [(port, tracer.fire(real, port)) for port in ports]
    guess = real if seed % 10 else other
    return page(*four_parts(Style(Language("fr")), PUZZLE.grid, real, guess, shots))


def timed(command: list[str]) -> tuple[float, bytes]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(command, stdout=subprocess.PIPE).stdout
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", nargs="+", default=[SOLVE], help="commands to compare with")
    parser.add_argument("--reports", type=int, default=200)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        for seed in range(args.reports):
            Path(folder, f"{seed}.txt").write_text(report(seed), "utf-8")
        seconds, output = timed([*PROGRAM, "check", folder, "--json"])
    print(dict(Counter(row["verdict"] for row in json.loads(output)["reports"])))
    print(f"check: {seconds:.1f} s")
    for command in args.baseline:
        baseline = timed(shlex.split(command))[0]
        print(f"{command}: {baseline:.2f} s; ratio {seconds / baseline:.1f}")


if __name__ == "__main__":
    main()
