"""What a request holds, checked; and the answer to one that is wrong."""

import json
from base64 import b64decode
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from boite_noire._base.errors import (
    BoiteNoireError,
    ContradictionError,
    UnfinishedError,
    bad_input,
    message_of,
)
from boite_noire._base.language import LANGUAGES, Language, Message
from boite_noire._box.box import Box
from boite_noire._formats.files import decode, tidy
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import SharedPuzzle, name_in, read_name
from boite_noire._game.state import Game

T = TypeVar("T")

MOST_BODY = 1_000_000
LONGEST_SIDE = 32
MOST_SHOTS = 256
LONGEST_NAME = 5000
LONGEST_MESSAGE = 4000


class RefusalError(BoiteNoireError):
    def __init__(self, message: Message, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def refuse(status: int, key: str, /, **values: object) -> RefusalError:
    return RefusalError(Message(f"error.{key}", **values), status)


class PageLanguage(Language):
    def number(self, value: float, decimals: int = 0) -> str:
        """A browser would break a line between the groups of digits."""
        return super().number(value, decimals).replace(" ", "\xa0")


def in_each_language(told: Callable[[Language], T]) -> dict[str, T]:
    return {code: told(PageLanguage(code)) for code in LANGUAGES}


def language_of(request: Request) -> Language:
    code = request.query_params.get("lang", "")
    return PageLanguage(code if code in LANGUAGES else "en")


def answer(data: object, status: int = 200) -> Response:
    # In ASCII, since a user's text that is quoted back may hold half a character.
    return Response(json.dumps(data, separators=(",", ":")), status, media_type="application/json")


def refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = refuse(error.status_code, "no_route")
    elif not isinstance(error, BoiteNoireError):
        error = refuse(507, "memory") if isinstance(error, MemoryError) else refuse(400, "body")
    status = 422 if isinstance(error, ContradictionError | UnfinishedError) else 400
    text = language_of(request)(message_of(error))[:LONGEST_MESSAGE]
    return answer({"error": text}, error.status if isinstance(error, RefusalError) else status)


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
    async def of(cls, request: Request, keys: Collection[str]) -> "Body":
        if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            raise refuse(415, "body")
        raw = bytearray()
        async for chunk in request.stream():
            raw += chunk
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
        """The puzzle that a game code or an ID of Tatham's stands for."""
        text = self.get("name", str)
        if len(text) > LONGEST_NAME or not (name := name_in(text)):
            raise bad_input("code", text=repr(text[:60]))
        hidden = read_name(name)
        on_page(hidden.box)
        return hidden

    @property
    def file_text(self) -> str:
        """A file comes as its bytes, in base 64, so that its encoding is found as on disk."""
        text = self.get("file", str)
        try:
            data = b64decode(text, validate=True)
        except ValueError:
            raise bad_input("body_key", key="file") from None
        return tidy(decode(data))
