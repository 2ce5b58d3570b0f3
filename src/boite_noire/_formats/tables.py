"""The header of a table of shots or cells, which says what columns to read."""

import re
from typing import NamedTuple

from boite_noire._box.grid import Cell
from boite_noire._formats.pairs import Spelled, cells_spelled, in_pairs, shots_spelled
from boite_noire._formats.values import OUTCOMES, values_of
from boite_noire._formats.words import kinds_in, words_of

SPACES = r"\s{2,}", r"\s+"
DELIMITERS = r"[|│┃║]", ";", "\t", ",", *SPACES
SHOT_COLUMNS = ("entry", "entry_loose", "shot"), ("exit", "exit_loose")
CELL_COLUMNS = ("row",), ("column",)
"""The kinds of word that may head the first value and the second, the surest first."""
LONGEST_HEADER = 30


def fields(text: str, delimiter: str) -> list[str]:
    """A French spreadsheet may write 2 as 2,0."""
    text = text.strip() if delimiter in SPACES else text
    return [re.sub(r",0+$", "", field.strip(" \"'")) for field in re.split(delimiter, text)]


class Columns(NamedTuple):
    delimiter: str
    first: int
    second: int
    width: int
    of_cells: bool

    def pick(self, text: str) -> list[str]:
        """The two values of a row in our order, then its other fields. Empty if it does not fit."""
        spaced = self.delimiter in SPACES
        for row in (fields(text, each) for each in (SPACES if spaced else [self.delimiter])):
            least = self.width if spaced else 1 + max(self.first, self.second)
            if len(row) >= least and not any(row[self.width :]):
                others = [f for i, f in enumerate(row) if i not in (self.first, self.second)]
                return [row[self.first], row[self.second], *others]
        return []

    def cells(self, text: str) -> list[Cell]:
        if (
            (row := self.pick(text))
            and (cells := cells_spelled(" ".join(row[:2])))
            and not cells[1:]
        ):
            return cells
        return [cell[::-1] if self.first > self.second else cell for cell in cells_spelled(text)]

    def shots(self, text: str, counting: bool) -> list[Spelled]:
        if row := self.pick(text):
            told = [word.text for word in words_of(" ".join(row[2:])) if word.has(*OUTCOMES)]
            if (
                len(shots := in_pairs(values_of(" ".join([row[0], "->", row[1], *told]), True)))
                == 1
            ):
                return shots
        shots = shots_spelled(values := values_of(text, True), counting)
        is_short = self.delimiter in ",;" and len(values) == 2 < self.width == self.second + 1
        in_doubt = (
            self.first > self.second
            or is_short
            or (self.width > 2 and shots[1:] and not values[1].nested)
        )
        return [] if in_doubt else shots


def header_in(text: str) -> Columns | None:
    words = words_of(text)
    if not 1 < len(words) <= LONGEST_HEADER or "number" in (kinds := kinds_in(words)):
        return None
    for delimiter in DELIMITERS:
        names = [
            kinds_in([word for word in words_of(name) if not word.has("filler")])
            for name in fields(text, delimiter)
        ]
        for of_cells, (firsts, seconds) in enumerate((SHOT_COLUMNS, CELL_COLUMNS)):
            second = next((i for k in seconds for i, name in enumerate(names) if k in name), None)
            found = (
                (i, k) for k in firsts for i, name in enumerate(names) if k in name and i != second
            )
            first, kind = next(found, (None, ""))
            if first is None or second is None:
                continue
            # Loose words may be those of a title, and "Shot" beside other columns may number them.
            is_title = (
                kind == "entry_loose"
                and "exit" not in kinds
                and (len(words) > sum(map(bool, names)) or "filler" in kinds or first > second)
            )
            if not is_title and not (kind == "shot" and sum(map(bool, names)) > 2):
                return Columns(delimiter, first, second, len(names), bool(of_cells))
    return None
