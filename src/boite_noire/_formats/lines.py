"""What the two readers share: lines, comments, titles, columns, and the parts of our reports."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import LANGUAGES, catalogue
from boite_noire._box.rules import RULE_SETS
from boite_noire._formats.files import folded, line_name, located

# "#" also heads a column of numbers, numbers an item, and begins errors such as #N/A and #REF!.
COMMENT = re.compile(r"""(?:(?<!#)#(?!#*["']?[,;\t]|\d+\s*:|N/A|[A-Z/0]+[!?])|(?<!:)//).*""")
HASHED_ROW = re.compile(r"(?=.*[.·0])[#.·0\s]+")
DATE = re.compile(
    r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?!\d)"
)
TIME = re.compile(r"(?<!\d)\d\d?[:h]\d\d(?::\d\d)?\b")
WORD = re.compile(r"[^\W\d_]+")


Skipped = Callable[["Line"], object]
"""Is told of each title that `may_hold_data`."""


class Line(NamedTuple):
    number: int
    text: str

    @property
    def shown(self) -> str:
        """Short enough to quote in a message."""
        text = " ".join(self.text.split())
        return repr(text if len(text) <= 50 else f"{text[:47]}...")


def lines_of(text: str) -> list[Line]:
    """Those that say something, without their comments."""
    lines = (
        Line(i, line if HASHED_ROW.fullmatch(line) else COMMENT.sub("", line))
        for i, line in enumerate(text.split("\n"), 1)
    )
    return [line for line in lines if line.text.strip(" \t,;\"'") and not is_markup(line.text)]


def is_markup(text: str) -> bool:
    """A spreadsheet's `sep=` hint, or a fence or table rule of Markdown."""
    return bool(re.fullmatch(r"""\s*("?sep=."?|```\w*|\|(?=.*---)[-:| ]*+)\s*""", text))


def undated(text: str) -> str:
    """A title may hold a date, whose numbers must not be taken for ports or cells."""
    return TIME.sub(" ", DATE.sub(" ", text)) if DATE.search(text) else text


def may_hold_data(title: Line) -> bool:
    """A skipped title of this kind is worth telling the user about."""
    return bool(
        re.search(
            "|".join([r"\d", r"^\W*[xy]\W+[xy]\W*$", *RULE_SETS]), undated(title.text).lower()
        )
    )


def section(lines: list[Line], name: str) -> list[Line] | None:
    """In a text of ours, the lines under one heading. None if the text lacks that heading."""
    headings = {
        folded(str(heading)): key
        for code in LANGUAGES
        for key, heading in catalogue(code).items()
        if key.startswith("heading.")
    }
    found: list[Line] | None = None
    inside = False
    for line in lines:
        words = " ".join(folded(line.text).partition(":")[0].strip(" \t,;\"'").split())
        if words not in headings or (
            headings[words] != "heading.rays" and re.search(r"\d", line.text)
        ):
            if inside and found is not None:
                found.append(line)
        elif inside := headings[words] == f"heading.{name}":
            if found is not None:
                with located(line_name(line.number)):
                    raise bad_input("heading_twice", text=line.shown)
            found = []
    return found


def parse_json(text: str) -> Any:
    """The JSON object or list that the text is, or None if it is not meant as JSON."""
    text = re.sub(r"(?m)^[ \t]*(```|#|//).*", "", text)
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text, parse_float=whole_if_exact)
    except (ValueError, RecursionError) as error:
        # Lists and sets as Python prints them are read as plain text.
        if not re.match(r'\s*\{\s*"', text):
            return None
        with located(line_name(getattr(error, "lineno", 1))):
            raise bad_input("json") from None


def whole_if_exact(text: str) -> float:
    return int(text.partition(".")[0]) if re.fullmatch(r"-?\d+\.0+", text) else float(text)


def json_list(data: Any, key: str) -> list[Any]:
    values = data.get(key) if isinstance(data, dict) else data
    if not isinstance(values, list):
        raise bad_input("json_key", key=key)
    return values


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
    def find(cls, line: Line, first: Sequence[str], second: Sequence[str]) -> "Columns | None":
        """`first` and `second` are the words that may head each column, the surest first."""
        if re.search(r"\d", line.text):
            return None
        for delimiter in ";\t,| ":
            names = [
                WORD.findall(re.sub(r"\([^()]*\)", "", name))
                for name in fields(folded(line.text), delimiter)
            ]
            seconds = headed(names, second)
            firsts = [i for i in headed(names, first) if i not in seconds[:1]]
            # A title that happens to hold two such words must not reorder the rows.
            all_known = len({*firsts, *seconds}) == len(names)
            if firsts and seconds and (delimiter != " " or all_known):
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


def is_wide_header(line: Line) -> bool:
    """Three or more named columns, so that a row under it is not just a run of pairs."""
    rows = (fields(line.text, delimiter) for delimiter in ";\t,|")
    return not re.search(r"\d", line.text) and any(sum(map(bool, row)) > 2 for row in rows)
