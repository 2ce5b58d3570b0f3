"""The page's games, each an ordinary saved game in one folder, with its notes beside it."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from boite_noire._base.errors import BoiteNoireError, bad_input
from boite_noire._formats.files import reason, write_file
from boite_noire._formats.locks import turn_at
from boite_noire._game.coach import Coach, CoachFor
from boite_noire._game.saves import NAME, encode_game, read_game
from boite_noire._game.state import Game
from boite_noire._web.notes import Notes
from boite_noire._web.requests import on_page, refuse

MOST_GAMES = 1000
MOST_BYTES = 1_000_000
NOTES = ".notes"


def default_folder() -> Path:
    base = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_STATE_HOME")
    return Path(base or Path.home() / ".local" / "state") / "boite-noire" / "games"


class Store:
    """The files are the only state, so a move that fails leaves no trace."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise bad_input("unwritable", file=folder, reason=reason(error)) from None
        self.folder, self._lock = folder, threading.Lock()

    def load(self, name: str, coach_for: CoachFor = Coach) -> Game:
        if not self._path(name).is_file():
            raise refuse(404, "no_game")
        game = read_game(str(self._path(name)), coach_for)
        on_page(game.box)
        game.name = name
        return game

    def notes(self, name: str) -> Notes:
        with suppress(OSError), self._path(name).with_suffix(NOTES).open("rb") as file:
            return Notes.parse(file.read(MOST_BYTES))
        return Notes()

    def add(self, game: Game, notes: Notes | None = None) -> None:
        with self._lock:
            self._write(game)
            if notes and notes != Notes():
                write_file(str(self._path(game.name).with_suffix(NOTES)), notes.encode())
            others = [path for _, path in self._newest_first() if path.stem != game.name]
            with suppress(OSError):
                for path in others[MOST_GAMES - 1 :]:
                    path.unlink()
                    path.with_suffix(NOTES).unlink(missing_ok=True)

    def recent(self) -> Iterator[tuple[Game, float]]:
        """The games in which something was done, the latest first, each with its time."""
        for changed, path in self._newest_first():
            with suppress(BoiteNoireError):
                if (game := self.load(path.stem)).fired or game.edits:
                    yield game, changed

    @contextmanager
    def changing(self, name: str) -> Iterator[Game]:
        """A terminal or another server may hold the same game."""
        with self._lock, turn_at(str(self._path(name))):
            yield (game := self.load(name))
            self._write(game)

    @contextmanager
    def noting(self, name: str) -> Iterator[Notes]:
        """Within `changing`, whose turn this shares."""
        before = (notes := self.notes(name)).encode()
        yield notes
        if (data := notes.encode()) != before:
            write_file(str(self._path(name).with_suffix(NOTES)), data)

    def _newest_first(self) -> list[tuple[float, Path]]:
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError):
                if re.fullmatch(NAME, path.stem):
                    found.append((path.stat().st_mtime, path))
        return sorted(found, reverse=True)

    def _path(self, name: str) -> Path:
        if not re.fullmatch(NAME, name):
            raise refuse(404, "no_game")
        return self.folder / f"{name}.json"

    def _write(self, game: Game) -> None:
        data = encode_game(game).encode()
        if len(data) > MOST_BYTES:
            raise refuse(413, "game_large", most=MOST_BYTES // 10**6)
        write_file(str(self._path(game.name)), data)
