"""What every reader starts from: numbered lines without their comments, or JSON."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._base.time_limit import check_time
from boite_noire._formats.files import folded, line_name, located

# "#" also heads a column of numbers, numbers an item, and begins errors such as #N/A and #REF!.
COMMENT = re.compile(r"""(?<!#)#(?!#*["']?[,;\t]|\d+\s*:|N/A|[A-Z/0]+[!?]|\s*\|)|(?<!:)//""")
NUMBER_SIGN = re.compile(r"\s*+[^\W\d]*+ ?#(?=\d{1,3}\b(?:[^#]*\d|\W++\w++\W*$))")
HASHED_ROW = re.compile(r"(?=.*[.·0])[#.·0\s]+")
MARKUP = re.compile(
    r"""[\s,;"']*|\s*+("?sep=."?|```\w*|\|(?=.*---)(?=[^|]*+\|.*\||.*:|.{,5}$)[-:| ]*+)\s*"""
)
"""An empty row, a spreadsheet's `sep=` hint, or a fence or table rule of Markdown."""

Skipped = Callable[["Line"], object]
"""Is told of each line that was taken for prose, and yet may matter."""


class Line(NamedTuple):
    number: int
    text: str

    @property
    def shown(self) -> str:
        """Short enough to quote in a message."""
        text = " ".join(self.text.split())
        return repr(text if len(text) <= 50 else f"{text[:47]}...")

    @property
    def skipped(self) -> Message:
        return Message("note.skipped", line=self.number, text=self.shown)

    def refused(self, error: InputError) -> InputError:
        """The error, at this line unless its number is 0."""
        place = line_name(self.number)
        return bad_input("located", place=place, cause=message_of(error)) if self.number else error


def lines_of(text: str, keep: re.Pattern[str] | None) -> Iterator[Line]:
    """Those that say something. `keep` picks lines in which a # starts no comment."""
    texts = text.split("\n")
    rows = {outline(line) for line in texts if line.lstrip()[:1] != "#"} if "#" in text else set()
    for number, line in enumerate(texts, 1):
        check_time()
        sign = "#" in line and NUMBER_SIGN.match(line)
        if comment := COMMENT.search(line, sign.end() if sign else 0):
            is_row = HASHED_ROW.fullmatch(line) or (outline(line) or ()) in rows
            line = (
                line if is_row or (keep and keep.match(folded(line))) else line[: comment.start()]
            )
        if not MARKUP.fullmatch(line):
            yield Line(number, line)


def outline(line: str) -> tuple[int, str] | None:
    """The width and the other symbol of what may be a grid's row with # for its balls."""
    symbols = set(marks := "".join(line.split())) - {"#"}
    return (len(marks), symbols.pop()) if len(symbols) == 1 and len(marks) > 2 else None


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
