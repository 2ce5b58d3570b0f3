"""The processor time of answers in `play` and `assist`, against a whole default `solve`."""

import sys
from collections import defaultdict
from contextlib import chdir
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import pexpect
import psutil
from run import PROGRAM, RULES, measure

from boite_noire._box.box import Box

GAMES, RAYS = 4, 6
PROMPT = r"[\r\n](> |Fire at port \d+ \(.*\)\. Outcome\? )|# boite-noire"


def main() -> None:
    times, solves = defaultdict(list), []

    def start(*arguments: str) -> pexpect.spawn:
        child = pexpect.spawn(sys.executable, [*PROGRAM[1:], *arguments, "--lang", "en"])
        child.delaybeforesend = None
        child.expect(PROMPT)
        return child

    def answer(child: pexpect.spawn, name: str, line: object) -> None:
        process = psutil.Process(child.pid)
        before = sum(process.cpu_times()[:2])
        child.sendline(str(line))
        child.expect(PROMPT)
        times[name].append(sum(process.cpu_times()[:2]) - before)

    for seed in range(GAMES):
        solves.append(measure([*PROGRAM, "solve", "--seed", str(seed)]).processor_seconds)
        box, random = Box.of(RULES[seed % 2], (8, 8), 4), Random(seed)
        board, options = box.deal(random)[0], ("--rules", box.rules.name, "--balls", "4")
        play, assist = start("play", "--seed", str(seed), *options), start("assist", *options)
        # Random rays leave the shipped tree, which is the slow case.
        for number, port in enumerate(random.sample(box.grid.ports, RAYS)):
            answer(play, "A ray", port)
            for step in "1223":
                answer(play, f"Hint {step}", "hint")
            if number < 4:
                outcome = box.fire(board, port)
                answer(assist, "An outcome, and the next advice", f"{port} {outcome or 'H'}")
                answer(assist, "An impossible outcome", f"{port} {'H' if outcome else 'R'}")
        answer(play, "The report and review", "give up")
        assist.close()
    print("| Answer to | Median / `solve` | Slowest / `solve` |\n|---|--:|--:|")
    for name, seconds in times.items():
        ratios = median(seconds) / median(solves), max(seconds) / median(solves)
        print(f"| {name} | {ratios[0]:.2f} | {ratios[1]:.2f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        main()
