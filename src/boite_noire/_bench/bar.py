"""The progress bar of the library's `bench`."""

import sys
from typing import Any

from tqdm import tqdm

from boite_noire._base.language import Language


def progress_bar(boards: int, wanted: bool | None) -> "tqdm[Any]":
    """Unless `wanted` says, it is shown only where someone is watching, and once work is slow."""
    watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    return tqdm(
        total=boards,
        unit=Language("en")("note.boards"),
        bar_format="{percentage:3.0f}%|{bar}| {n}/{total} {unit} [{elapsed}<{remaining}]",
        disable=not (watched if wanted is None else wanted),
        delay=0 if wanted else 0.5,
        leave=False,
        miniters=0,
    )
