"""The page's games, each an ordinary saved game with its notes beside it, on any shelf."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Protocol

from boite_noire._base.errors import BoiteNoireError, InputError
from boite_noire._formats.files import located
from boite_noire._game.coach import Coach, CoachFor
from boite_noire._game.saves import NAME, encode_game, parse_game
from boite_noire._game.state import Game
from boite_noire._web.notes import Notes
from boite_noire._web.requests import on_page, refuse

MOST_GAMES = 1000
MOST_BYTES = 1_000_000
GAME, NOTES = ".json", ".notes"


class Shelf(Protocol):
    """Named texts: the files of a folder, or what a browser keeps."""

    def read(self, file: str) -> str | None: ...

    def write(self, file: str, text: str | None) -> None:
        """None removes the file."""

    def changed(self) -> dict[str, float]:
        """Each file, with the time of its last change."""

    def turn(self) -> AbstractContextManager[object]:
        """Nobody else writes meanwhile."""


class Store:
    """The shelf is the only state, so a move that fails leaves no trace."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def __contains__(self, name: str) -> bool:
        return self.shelf.read(name + GAME) is not None

    def load(self, name: str, coach_for: CoachFor = Coach) -> Game:
        if not re.fullmatch(NAME, name) or (text := self.shelf.read(name + GAME)) is None:
            raise refuse(404, "no_game")
        with located(name + GAME):
            game = parse_game(text, coach_for)
        on_page(game.box)
        game.name = name
        return game

    def notes(self, name: str) -> Notes:
        with suppress(InputError):
            return Notes.parse(self.shelf.read(name + NOTES) or "")
        return Notes()

    def add(self, game: Game, notes: Notes | None = None) -> None:
        with self.shelf.turn():
            self._write(game)
            if notes and notes != Notes():
                self.shelf.write(game.name + NOTES, notes.encode())
            others = [name for _, name in self._newest_first() if name != game.name]
            for name in others[MOST_GAMES - 1 :]:
                self.shelf.write(name + GAME, None)
                self.shelf.write(name + NOTES, None)

    def recent(self) -> Iterator[tuple[Game, float]]:
        """The latest first, each with its time."""
        for changed, name in self._newest_first():
            with suppress(BoiteNoireError):
                yield self.load(name), changed

    @contextmanager
    def changing(self, name: str) -> Iterator[tuple[Game, Notes]]:
        """A terminal or another window may hold the same game."""
        with self.shelf.turn():
            game, notes = self.load(name), self.notes(name)
            before = notes.encode()
            yield game, notes
            self._write(game)
            if (text := notes.encode()) != before:
                self.shelf.write(name + NOTES, text)

    def _newest_first(self) -> list[tuple[float, str]]:
        found = (
            (changed, file.removesuffix(GAME))
            for file, changed in self.shelf.changed().items()
            if re.fullmatch(NAME + re.escape(GAME), file)
        )
        return sorted(found, reverse=True)

    def _write(self, game: Game) -> None:
        text = encode_game(game)
        if len(text) > MOST_BYTES:
            raise refuse(413, "game_large", most=MOST_BYTES // 10**6)
        self.shelf.write(game.name + GAME, text)
