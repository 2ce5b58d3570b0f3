"""Texts that hold a whole puzzle without showing its balls: codes, and Tatham's IDs and saves."""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots
from boite_noire._formats.files import line_name, located
from boite_noire._formats.lines import Line
from boite_noire._formats.puzzle_codes import LIKE_ANY_CODE, read_any_code
from boite_noire._formats.settings import STAMP, Settings
from boite_noire._formats.sheets import Count, is_like_data, sheet_of
from boite_noire._formats.tatham_ids import LIKE_AN_ID, read_id
from boite_noire._formats.tatham_saves import read_save

IN_A_LINK = re.compile(r"[?&]id=([^&#]+)|#(.+)")
LABEL = re.compile(r"^(?:[^\W\d]+ )*(?:code|id|partie) ?: +", re.IGNORECASE)
CLOSING_SIGNS = ".…!?,;)»”\"'` \xa0\u202f"
NO_TITLE = re.compile(r"w\d+h\d|\w+(#\S|:[0-9a-fA-F]{8})")
"""His reader is lax enough to take "M1: Monday" for an ID."""


class SharedPuzzle(NamedTuple):
    box: Box
    board: Board
    shots: Shots = ()
    guess: Board = frozenset()
    revealed: bool = False
    given: int = 0
    """How many of the shots come with the puzzle."""


def name_in(line: str) -> str | None:
    """The code or ID that a line is, alone, after a label, or in a link."""
    text = LABEL.sub("", line.strip()).rstrip(",;").strip("\"'`")
    if re.fullmatch(r"https?://\S+", text):
        return next(
            filter(None, (bare_name(unquote(a or b)) for a, b in IN_A_LINK.findall(text))), None
        )
    return bare_name(text)


def bare_name(text: str) -> str | None:
    # It may end a sentence. But any sign can be part of a seed.
    text = text if "#" in text else text.lstrip("(«“ \xa0").rstrip(CLOSING_SIGNS)
    is_id = LIKE_AN_ID.fullmatch(text) and NO_TITLE.match(text)
    return text if is_id or LIKE_ANY_CODE.fullmatch(text) else None


def read_name(name: str) -> SharedPuzzle:
    if not LIKE_ANY_CODE.fullmatch(name):
        return SharedPuzzle(*read_id(name))
    box, board, shots = read_any_code(name)
    return SharedPuzzle(box, board, shots, given=len(shots))


def typed_name(argument: str) -> SharedPuzzle | None:
    """What an argument names, if it is a code or an ID and not a file."""
    if os.path.lexists(argument) or not (name := name_in(argument)):
        return None
    # Spaces at the end of a seed are part of it.
    return read_name(argument if "#" in argument and LIKE_AN_ID.fullmatch(argument) else name)


def parse_hidden(text: str) -> SharedPuzzle | None:
    if save := read_save(text):
        shots, guess = tuple(save.shots), frozenset(save.guess)
        return SharedPuzzle(save.box, save.board, shots, guess, save.revealed)
    if not re.search(r"(?i)[whmlc]\d", text) or STAMP.search(text):
        return None
    lines = text.split("\n")
    names = {number: name for number, line in enumerate(lines, 1) if (name := name_in(line))}
    if not names:
        return None
    (number, name), *more = names.items()
    with located(line_name(number)):
        hidden = read_name(name)
    lines[number - 1] = ""
    sheet = sheet_of("\n".join(lines), Settings(), known=Settings().over(hidden.box))
    if sheet.clash:
        raise sheet.clash
    # Anything but a title may be shots or cells, which would be dropped in silence.
    others = [part.line for part in sheet.parts if not isinstance(part, Count)]
    for line in [*(Line(*other) for other in more), *others, *filter(is_like_data, sheet.prose)]:
        raise line.refused(bad_input("name_and_more", line=number))
    return hidden
