"""What a request holds, checked; and the answer to one that is wrong."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Collection
from copy import copy
from typing import Any, NamedTuple, Self, TypeVar

from boite_noire._base.errors import (
    BoiteNoireError,
    ContradictionError,
    UnfinishedError,
    bad_input,
    message_of,
)
from boite_noire._base.language import LANGUAGES, Language, Message
from boite_noire._box.box import Box
from boite_noire._formats.puzzle_codes import LIKE_ANY_CODE
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import SharedPuzzle, name_in, read_name
from boite_noire._game.state import Game

T = TypeVar("T")
Scene = dict[str, object]

MOST_BODY = 1_000_000
LONGEST_SIDE = 32
MOST_SHOTS = 256
LONGEST_NAME = 5000
LONGEST_MESSAGE = 4000
SHORT_COUNT = 10**6
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Keep = Callable[[], Scene]
"""Stores what slow work found, and gives the answer. It may be called again after a lost race."""


class Slow(NamedTuple):
    """Work that a shell must run aside, and be able to stop. It leaves the store alone."""

    work: Callable[[], Keep]
    game: str | None = None


class RefusalError(BoiteNoireError):
    def __init__(self, message: Message, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def refuse(status: int, key: str, /, **values: object) -> RefusalError:
    return RefusalError(Message(f"error.{key}", **values), status)


class PageLanguage(Language):
    @classmethod
    def named(cls, code: str) -> Self:
        return cls(code if code in LANGUAGES else "en")

    def __call__(self, key: str | Message, /, **values: object) -> str:
        return self.unbroken(super().__call__(key, **values))

    def unbroken(self, text: str) -> str:
        """A browser would start a line with the colon that French sets after a space."""
        return re.sub(" (?=[:;?!»])|(?<=«) ", "\xa0", text) if self.code == "fr" else text

    def number(self, value: float, decimals: int = 0) -> str:
        """A browser would break a line between the groups of digits."""
        return super().number(value, decimals).replace(" ", "\xa0")

    def power(self, value: int) -> str:
        figures, _, exponent = super().power(value).partition("e+")
        return f"{figures}\xa0×\xa010{exponent.lstrip('0').translate(RAISED)}"

    def counting(self, boards: int) -> Self:
        """For a game with so many boards. If its counts start as powers, the large ones all are."""
        alike = copy(self)
        if boards >= self.in_full:
            alike.in_full = SHORT_COUNT
        return alike


def in_each_language(told: Callable[[PageLanguage], T]) -> dict[str, T]:
    return {code: told(PageLanguage(code)) for code in LANGUAGES}


def as_json(data: object) -> str:
    # In ASCII, since a user's text that is quoted back may hold half a character.
    return json.dumps(data, separators=(",", ":"))


def refusal(error: BoiteNoireError | MemoryError, say: Language) -> tuple[int, Scene]:
    """The status, as in HTTP, and the answer."""
    if isinstance(error, MemoryError):
        error = refuse(507, "memory")
    status = 422 if isinstance(error, ContradictionError | UnfinishedError) else 400
    text = say(message_of(error))[:LONGEST_MESSAGE]
    return error.status if isinstance(error, RefusalError) else status, {"error": text}


def names_in(text: str) -> set[str]:
    """The codes and IDs in a text, which may be a whole message from a friend."""
    if name := name_in(text):
        return {name}
    codes = re.findall(rf"(?i)(?<![\w–-])(?={LIKE_ANY_CODE.pattern})[\w×–-]+", text)
    return {name.upper() for name in map(name_in, codes) if name} or {
        name for name in map(name_in, text.split()) if name
    }


def on_page(box: Box) -> Box:
    if max(box.size) > LONGEST_SIDE:
        raise bad_input("size_range", size=box.grid, most=LONGEST_SIDE)
    return box


def few_enough(game: Game) -> None:
    """Answers that conflict are kept, so the ports do not limit their number."""
    if len(game.shots) > MOST_SHOTS:
        raise bad_input("shots_many", most=MOST_SHOTS)


class Body:
    """No value in it is ever taken for a path or a strategy."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    @classmethod
    def parse(cls, raw: bytes, keys: Collection[str]) -> "Body":
        if len(raw) > MOST_BODY:
            raise refuse(413, "too_large", most=MOST_BODY // 10**6)
        try:
            data = json.loads(raw)
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise bad_input("body")
        for key in data:
            if key not in keys:
                raise bad_input("body_key", key=key[:40])
        return cls(data)

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def get(self, key: str, kind: type[T]) -> T:
        if type(value := self._data.get(key)) is not kind:
            raise bad_input("body_key", key=key)
        return value

    def flag(self, key: str) -> bool:
        return key in self and self.get(key, bool)

    def choice(self, key: str, choices: Collection[str]) -> str:
        if (value := self.get(key, str)) not in choices:
            raise bad_input("body_key", key=key)
        return value

    @property
    def settings(self) -> Settings:
        keys = "rules", "size", "balls"
        return Settings.parse({key: self.get(key, str) for key in keys if key in self})

    @property
    def named(self) -> SharedPuzzle:
        """The board that a game code or an ID of Tatham's stands for."""
        text = self.get("name", str)
        if len(text) > LONGEST_NAME or not (names := names_in(text)):
            raise bad_input("code", text=repr(text[:60]))
        if len(names) > 1:
            raise bad_input("codes_many", n=len(names))
        hidden = read_name(*names)
        on_page(hidden.box)
        return hidden

    @property
    def file(self) -> bytes:
        """A file comes as its bytes, in base 64, so that its encoding is found as on disk."""
        text = self.get("file", str)
        try:
            return b64decode(text, validate=True)
        except ValueError:
            raise bad_input("body_key", key="file") from None

    @property
    def file_name(self) -> str:
        """Only its ending counts, which tells a web page from plain text."""
        return self.get("file_name", str) if "file_name" in self else ""
