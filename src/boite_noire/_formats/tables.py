"""Lists of shots or cells, with their header and the prose above and below them."""

import csv
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._formats.lines import Line, Skipped
from boite_noire._formats.prose import is_prose, set_aside
from boite_noire._formats.words import plain, shape_of

T = TypeVar("T")


def fields(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return text.split()
    try:
        return [
            field.strip()
            for field in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        return [text]


def headed(names: list[list[str]], words: Sequence[str]) -> list[int]:
    """The columns that these words name.

    A short word, such as "in", must stand alone, and only the first two count in a long name.
    """
    return [
        i
        for word in words
        for i, name in enumerate(names)
        if name == [word]
        or (word in name and len(word) > 3 and len(name) <= (8 if word in words[:2] else 3))
    ]


class Columns(NamedTuple):
    """Where a table's header puts the two values of a shot or a cell."""

    delimiter: str
    first: int
    second: int
    width: int
    named: int

    @classmethod
    def find(
        cls, text: str, below: str, first: Sequence[str], second: Sequence[str]
    ) -> "Columns | None":
        """`first` and `second` are the words that may head each column, the surest first."""
        if re.search(r"\d", text) or not any(map(plain(text).__contains__, second)):
            return None
        text = re.sub(r"\([^()]*\)", "", text.strip(" ").removeprefix("("))
        bare = not re.search("[ef]", shape_of(plain(text))[0])
        for delimiter in ";\t,| ":
            names = [re.findall(r"\w+", plain(name)) for name in fields(text, delimiter)]
            seconds = headed(names, second)
            firsts = [i for i in headed(names, first) if i not in seconds[:1]]
            if not (firsts and seconds):
                continue
            # A title that happens to hold two such words must not reorder the rows.
            fits = len(below.split()) == len(names) and not re.search("[,;>]", below)
            if delimiter != " " or (fits and bare) or len({*firsts, *seconds}) == len(names):
                return cls(delimiter, firsts[0], seconds[0], len(names), sum(map(bool, names)))
        return None

    def pick(self, line: Line) -> str:
        """The two values of a row, in our order."""
        if (self.first, self.second, self.width) == (0, 1, 2):
            return re.sub(r"(?<=\d),0+\b", "", line.text) if self.delimiter != "," else line.text
        values = fields(line.text, self.delimiter)
        if len(values) <= max(self.first, self.second) or any(values[self.width :]):
            raise bad_input("columns", text=line.shown, n=self.width)
        return " ".join(re.sub(r",0+$", "", values[i]) for i in (self.first, self.second))


def is_wide(text: str) -> bool:
    """Whether it names three columns or more, so that a row under it is not just a run of pairs."""
    if re.search(r"\d", text):
        return False
    shape = re.sub("[ef]", "", shape_of(plain(text.partition("(")[0]))[0])
    spaced = len(shape) > 2 and ({*"EX"} <= {*shape} or {*"WC"} <= {*shape})
    return spaced or any(sum(map(bool, fields(text, delimiter))) > 2 for delimiter in ";\t,|")


def read_list(
    lines: list[Line],
    header: Callable[[Line, str], Columns | None],
    like_data: re.Pattern[str],
    read: Callable[[Line, Columns | None, int], list[T]],
    unclear: Callable[[Line], InputError],
    skipped: Skipped,
) -> list[T] | None:
    """None if there is neither a header nor a value. `read` is told how many values came before."""
    values: list[T] = []
    columns, wide, prose, footer = None, None, [], None
    for line, below in pairwise([*lines, Line(0, "")]):
        check_time()
        try:
            if not re.search(r"[\w?#]", line.text):
                continue
            if found := header(line, below.text):
                columns = found
            elif is_prose(line.text, like_data, started := bool(values or columns)):
                prose.append(line)
                footer = footer or (line if started else None)
                wide = wide or (line if is_wide(line.text) else None)
            else:
                # Prose stands above the data or below it; in between, it may be a damaged row.
                new = read(line := footer or line, columns, len(values))
                if len(new) > 1 and wide and not columns:
                    raise unclear(line := wide)
                values += new
        except InputError as error:
            raise line.refused(error) from None
    for line in prose:
        set_aside(line, skipped)
    return values if values or columns else None
