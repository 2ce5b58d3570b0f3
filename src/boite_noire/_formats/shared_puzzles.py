"""Texts that hold a whole puzzle without showing its balls: codes, and Tatham's IDs and saves."""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import Board, Shots
from boite_noire._box.puzzle import Puzzle
from boite_noire._formats.codes import LIKE_A_CODE, read_code
from boite_noire._formats.files import line_name, located
from boite_noire._formats.lines import lines_of, undated
from boite_noire._formats.settings import STAMP
from boite_noire._formats.tatham_ids import LIKE_AN_ID, read_id
from boite_noire._formats.tatham_saves import read_save

LINK = re.compile(r"https?://[^#\s]*#(\S+)")
LABEL = re.compile(r"^(?:[^\W\d]+ )*(?:code|id|partie) ?: +", re.IGNORECASE)
TITLE = re.compile(r"\D*|\D*[^\W\d]{2}\W+\d+\W*")
NO_TITLE = re.compile(r"w\d+h\d|\w+(#\S|:[0-9a-fA-F]{8})")
"""His reader is lax enough to take "M1: Monday" for an ID."""


class SharedPuzzle(NamedTuple):
    puzzle: Puzzle
    board: Board
    shots: Shots = ()
    guess: Board = frozenset()
    revealed: bool = False


def name_in(line: str) -> str | None:
    """The code or ID that a line is, alone, after a label, or at the end of a link."""
    text = LABEL.sub("", line.strip()).rstrip(",;").strip("\"'`")
    if link := LINK.fullmatch(text):
        text = unquote(link[1])
    is_id = LIKE_AN_ID.fullmatch(text) and NO_TITLE.match(text)
    return text if is_id or LIKE_A_CODE.fullmatch(text) else None


def read_name(name: str) -> SharedPuzzle:
    return SharedPuzzle(*(read_code if LIKE_A_CODE.fullmatch(name) else read_id)(name))


def typed_name(argument: str) -> SharedPuzzle | None:
    """What an argument names, if it is a code or an ID and not a file."""
    if os.path.lexists(argument) or not (name := name_in(argument)):
        return None
    # Spaces at the end of a seed are part of it.
    return read_name(argument if LIKE_AN_ID.fullmatch(argument) else name)


def parse_hidden(text: str) -> SharedPuzzle | None:
    if save := read_save(text):
        shots, guess = tuple(save.shots), frozenset(save.guess)
        return SharedPuzzle(save.puzzle, save.board, shots, guess, save.revealed)
    lines = text.split("\n")
    names = {number: name for number, line in enumerate(lines, 1) if (name := name_in(line))}
    if not names or STAMP.search(text):
        return None
    number, name = next(iter(names.items()))
    for other, line in lines_of(text):
        # Anything but a title may be shots or cells, which would be dropped in silence.
        if other != number and (other in names or not TITLE.fullmatch(undated(line))):
            with located(line_name(other)):
                raise bad_input("name_and_more", line=number)
    with located(line_name(number)):
        return read_name(name)
