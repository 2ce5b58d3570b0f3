"""A line as the marks of a drawing, and whether it may be a grid's row or the ruler along one."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from boite_noire._box.grid import Grid
from boite_noire._formats.lines import Line

BORDER, BLANK = "**", " "
BALL = {"BI", "O", "1", "●", "X", "B", "TRUE", "⚫"}
EMPTY = {"0", ".", "..", "-", "--", "_", "__", BLANK, "FALSE", "NONE", "□", "⬜"}
ALIKE = {
    "00": "0",
    "DG": "0",
    "·": ".",
    "0.": "0",
    "0.0": "0",
    "1.": "1",
    "1.0": "1",
    "": BLANK,
    "( )": BLANK,
}
MARK = re.compile(
    r"""
    '[^'\s,]{0,2}\ {0,2}' | "\ " | \[\ +\] | \(\ ?\) | [|│┃║]\ +(?=[|│┃║])  # these may hold a blank
    | [^\s,;|│┃║'"\[\]{}()]+
    """,
    re.VERBOSE,
)
REMARK = re.compile(r"\s(?:#|//) ?[^\W\d]{3}.*")
RULE = re.compile(r"(?=.*(?:\+-|-\+|==|[─━═]|\|[ :]?---))[-+=|:\s─-╿]*")
WALLED = re.compile(r"(\*\*|##?|[|│┃║])((?:(?!\1)[^\d.·_-]){8,200})\1")
"""A row that shows only its balls, between two walls."""


class Row(NamedTuple):
    line: Line
    place: int
    """Among all the lines."""
    marks: list[str]
    starts: list[int]
    compact: bool
    """Written without spaces, as in `..O.`."""


def is_number(mark: str) -> bool:
    """Other than those that programs put in cells."""
    return mark not in ("0", "1", "-1") and any(map(str.isdigit, mark))


def row_of(line: Line, place: int, columns: int) -> Row:
    text = REMARK.sub("", line.text.upper()).replace("\\*", "*").replace("\ufe0f", "")
    found = list(MARK.finditer(WALLED.sub(lambda walled: filled(walled, columns), text)))
    marks, starts = list[str](), list[int]()
    for match in found:
        mark = match[0].strip("'\"[]|│┃║ ")
        pieces = mark if mark not in ALIKE and is_run(mark, len(found) == 1) else [mark]
        marks += [ALIKE.get(piece, piece) for piece in pieces]
        starts += range(match.start(), match.start() + len(pieces))
    return Row(line, place, marks, starts, len(marks) > len(found))


def is_run(mark: str, alone: bool) -> bool:
    """Whether it is several cells written together, and no word, number or arrow."""
    if len(mark) < 3 or len(set(mark)) > 3 or ">" in mark:
        return False
    return not mark.isalnum() or len(mark) > 4 or (alone and len(set(mark)) < 3)


def filled(walled: re.Match[str], columns: int) -> str:
    """With a mark in each cell. The cells share the width equally."""
    wall, inside = walled[1].strip("|│┃║"), walled[2]
    balls, cells = list(re.finditer(r"\S+", inside)), ["[ ]"] * columns
    for ball in balls:
        cells[sum(ball.span()) * columns // (2 * len(inside))] = ball[0]
    is_sparse = "   " in inside and cells.count("[ ]") == columns - len(balls) > 0
    return " ".join(["", wall, *cells, wall, ""]) if is_sparse else walled[0]


def is_row(row: Row, asked: Grid | None) -> bool:
    """A loose test, since only several such lines make a grid."""
    symbols = Counter(mark for mark in row.marks if not is_number(mark))
    numbers = len(row.marks) - symbols.total()
    # A word may name the row, if it comes first.
    words = [m for m in row.marks[not row.compact :] if len(m) > 2 and symbols[m] == 1]
    if not symbols or set(words) - BALL:
        return False
    if BORDER in symbols or max(symbols.values()) > max(3, numbers):
        return True
    # A short row must be in usual symbols, and not be a shot or a cell such as "1 0".
    least = 3 if numbers or "".join(row.marks).isdigit() else 2
    least = 1 if asked and asked.columns == symbols.total() and not numbers else least
    usual = symbols.keys() & (EMPTY | BALL) and not set(row.line.text) & set(">→=:")
    return bool(usual) and numbers <= 2 and symbols.total() >= least


def ruler_in(marks: list[str]) -> list[int]:
    """The numbers, or letters, that count along a side, without zeros. Empty if these are none."""
    labels = [mark.strip(":.") for mark in marks if mark not in (BLANK, "0", "\\")]
    if all(len(label) == 1 and "A" <= label <= "Z" for label in labels):
        labels = [str(ord(label) - ord("@")) for label in labels]
    values = [int(label) for label in labels if label.isdecimal() and len(label) < 4]
    steps = sorted(abs(a - b) for a, b in pairwise(values))
    # Between two grids side by side, the count starts again.
    steps = steps[:-1] if len(steps) > 4 else steps
    zeros = marks[1:].count("0")
    return values if len(labels) == len(values) > zeros and set(steps) == {1} else []


def columns_under(ruler: Row) -> int:
    """Of each grid."""
    values = ruler_in(ruler.marks)
    return len(set(values)) + (values[0] == 1 and "0" in ruler.marks)
