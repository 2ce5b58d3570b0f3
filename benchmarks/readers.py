"""Time the readers on awkward files, up to the limit of 8 MB. Linear work takes ten times as long
on ten times the bytes, and quadratic work a hundred times."""

import argparse
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from boite_noire import InputError
from boite_noire._formats.boards import parse_board
from boite_noire._formats.files import MOST_BYTES, decode, tidy
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import parse_shots

USUAL = 8_000
"""Bytes. A report with its review takes about 2,500, and a grid of 64x64 about 13,000."""
SAVE = "SAVEFILE:1:x\nNSTATES:1:2\n"
BOARDS = "rows of a grid", "dashes"
"""Read as a BOARD, and the rest as SHOTS, unless `--both` is given."""
# What comes first, what is repeated with {} for a count, and what comes last.
FILES = {
    "empty rows": ("entry,exit\n", ",,\n", "2,23"),
    "spaces": ("2", " ", "23"),
    "brackets": ("entry", "(", "exit\n2 23"),
    "dashes": ("|", "-", "x\n2 23"),
    "comments": ("", "# note {}\n", "2 23"),
    "titles": ("", "A title, number {}\n", "2 23 5 H"),
    "settings": ("", "Classic rules, 4 balls\n", "2 23"),
    "shots": ("", "LANCEMENT : 2 SORTIE : 23\n", ""),
    "shots on one line": ("", "2 23 ", ""),
    "rows of a grid": ("", "- - O - - - - -\n", ""),
    "accents on one letter": ("e", "\u0301\u0316", ""),
    "records of a save": (SAVE + "STATEPOS:1:1\n", "K{}:1:x\n", ""),
    "JSON": ("[", "[2, 23], ", "[5, null]]"),
}


def file_of(first: str, repeated: str, last: str, size: int) -> bytes:
    count = (size - len((first + last).encode())) // len(repeated.format(10**6).encode())
    return (first + "".join(repeated.format(10**6 + i) for i in range(count)) + last).encode()


def seconds(parse: Callable, data: bytes) -> float:
    start = time.process_time()
    with suppress(InputError):
        parse(tidy(decode(data)), Settings())
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=MOST_BYTES, help="the largest size, in bytes")
    parser.add_argument("--both", action="store_true", help="read each file in both ways")
    args = parser.parse_args()
    sizes = [size for i in range(4) if (size := USUAL * 10**i) <= args.most]
    steps = " | ".join(f"{size // 1000:,} kB / {size // 10_000:,} kB" for size in sizes[1:])
    print(f"| File of | Read as | {steps} | Largest, s |\n|---|---|" + "--:|" * len(sizes))
    for name, parts in FILES.items():
        files = [file_of(*parts, size) for size in sizes]
        for kind, parse in (("SHOTS", parse_shots), ("BOARD", parse_board)):
            if not args.both and (name in BOARDS) != (kind == "BOARD"):
                continue
            # The first reading also loads the vocabulary.
            times = [seconds(parse, data) for data in [files[0], *files]][1:]
            ratios = " | ".join(f"{b / a:.1f}" for a, b in pairwise(times))
            print(f"| {name} | {kind} | {ratios} | {times[-1]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
