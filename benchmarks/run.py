"""Time whole processes side by side, and print their ratios as a Markdown table. Needs POSIX."""

import argparse
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

PROGRAM = [sys.executable, "-m", "boite_noire"]
OWN_BASELINE = shlex.join([sys.executable, str(Path(__file__).with_name("list_and_filter.py"))])
RULES = "left-turn", "classic"
NUMPY = 'python -c "import numpy"'
RUN_ONCE_ABOVE = 20
"""Seconds. A slower baseline is timed in the first round only."""


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def measure(command: list[str], output: IO[bytes] | int = subprocess.DEVNULL) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{shlex.join(command)} ended with status {process.returncode}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def work(seed: int, proofs: bool, folder: str) -> list[tuple[str, str]]:
    """One round: each row's name, and the arguments of a process that counts towards it."""
    rows = [("solve", f"solve --seed {seed}")]
    for count in (4, 5):
        for rules in RULES:
            arguments = f"bench --strategy entropy --balls {count} --rules {rules}"
            rows.append((arguments, arguments))
    for rules in RULES:
        arguments = f"optimize --balls 3 --rules {rules}"
        rows += [(arguments, f"{arguments} --jobs 2 --output {folder}/{rules}-{seed}")] * proofs
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", default=OWN_BASELINE, help="any command to compare with")
    parser.add_argument("--rounds", type=int, default=7, help="each uses a new seed")
    parser.add_argument("--proofs", action="store_true", help="add the proofs for 3 balls")
    args = parser.parse_args()

    runs: dict[str, list[Run]] = {}
    with TemporaryDirectory() as folder:
        # Compiles the kernels, if that is not done yet.
        measure([*PROGRAM, "bench", "--balls", "1", "--strategy", "entropy"])
        if args.proofs:
            measure([*PROGRAM, "optimize", "--balls", "1", "--output", f"{folder}/warm"])
        for seed in range(args.rounds):
            print(f"round {seed + 1} of {args.rounds}", file=sys.stderr)
            again = not runs or runs["baseline"][0].seconds < RUN_ONCE_ABOVE
            commands = [("baseline", shlex.split(args.baseline))] * again
            commands.append((NUMPY, [sys.executable, "-c", "import numpy"]))
            rows = work(seed, args.proofs, shlex.quote(folder))
            for name, command in commands + [(n, PROGRAM + shlex.split(text)) for n, text in rows]:
                runs.setdefault(name, []).append(measure(command))

    medians = {name: median(run.seconds for run in done) for name, done in runs.items()}
    print(
        "| Work | Median, s | Slowest, s | Median / baseline | Median / NumPy import | Peak, MB |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for name, done in runs.items():
        slowest, peak = max(run.seconds for run in done), max(run.megabytes for run in done)
        ratios = medians[name] / medians["baseline"], medians[name] / medians[NUMPY]
        print(
            f"| `{name}` | {medians[name]:.2f} | {slowest:.2f} "
            f"| {ratios[0]:.3f} | {ratios[1]:.1f} | {peak:.0f} |"
        )


if __name__ == "__main__":
    main()
