"""What every reader starts from: numbered lines, or JSON."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._box.grid import Grid, Shot
from boite_noire._formats.files import line_name, located

# "#" also heads a column, numbers an item, and begins a spreadsheet's errors such as #N/A.
COMMENT = re.compile(r"""(?<!#)#(?!#*["']?[,;\t]|\d|\ \d+\ ?:|[A-Z/0]+[!?]|N/A|\ *\|)|(?<!:)//""")
NESTED = re.compile(r"(?=\[\[)|(?<=\]),|(?<=[:=])(?=[^a-z:=2-9]{60})")
"""Where to break a line that holds a whole matrix, or several lists."""

Noted: TypeAlias = Callable[[Message], object]
"""Is told of what was skipped or assumed, and yet may matter."""


class Line(NamedTuple):
    number: int
    text: str

    @property
    def data(self) -> str:
        """Without its comment."""
        return self.text[: found.start()] if (found := COMMENT.search(self.text)) else self.text

    @property
    def shown(self) -> str:
        """Short enough to quote in a message."""
        text = " ".join(self.text.split())
        return repr(text if len(text) <= 50 else f"{text[:47]}...")

    def note(self, name: str, **values: object) -> Message:
        return Message(f"note.{name}", line=self.number, text=self.shown, **values)

    def refused(self, error: InputError) -> InputError:
        """The error, at this line unless its number is 0."""
        place = line_name(self.number)
        return bad_input("located", place=place, cause=message_of(error)) if self.number else error


def lines_of(text: str, first: int = 1) -> list[Line]:
    return [
        Line(number, piece)
        for number, line in enumerate(text.split("\n"), first)
        for piece in ([line] if "#" in line or "//" in line else NESTED.split(line))
        if piece.strip() or piece == line
    ]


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


def json_shots(data: Any, grid: Grid) -> list[Shot]:
    shots = []
    for number, shot in enumerate(json_list(data, "shots"), 1):
        with located(Message("place.shot", number=number)):
            if isinstance(shot, list) and repr(shot[1:]) in ("[0]", "[-1]"):
                shot = shot[0], None
            shots.append(grid.check_shot(shot))
    return shots


def is_ours(data: Any, *keys: str) -> bool:
    """Whether JSON has our stamp, or our lists of pairs under these keys."""

    def is_pair(item: Any) -> bool:
        return isinstance(item, list) and len(item) < 3 and str not in map(type, item)

    if isinstance(data, dict) and data.keys() & {"format", "code"}:
        return True
    lists = [data.get(key) for key in keys] if isinstance(data, dict) else [data]
    return all(isinstance(items, list) and all(map(is_pair, items)) for items in lists)


def as_text(data: Any) -> str:
    """Another program's JSON, with a line for each key, to be read by its shape."""
    if isinstance(data, list) and data and all(isinstance(item, str) for item in data):
        return "\n".join(data)
    if isinstance(data, dict):
        return "\n".join(f"{key}:\n{as_text(value)}" for key, value in data.items())
    return json.dumps(data, ensure_ascii=False).replace("}, {", "}\n{")
