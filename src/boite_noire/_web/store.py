"""The page's games, each an ordinary saved game in one folder."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from boite_noire._base.errors import bad_input
from boite_noire._formats.files import reason, write_file
from boite_noire._formats.locks import turn_at
from boite_noire._game.coach import Coach, CoachFor
from boite_noire._game.saves import NAME, encode_game, read_game
from boite_noire._game.state import Game
from boite_noire._web.requests import on_page, refuse

MOST_GAMES = 1000
MOST_BYTES = 1_000_000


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
        on_page(game.puzzle)
        game.name = name
        return game

    def add(self, game: Game) -> None:
        with self._lock:
            self._write(game)
            ours = [path for path in self.folder.glob("*.json") if re.fullmatch(NAME, path.stem)]
            if len(ours) > MOST_GAMES:
                with suppress(OSError):
                    ours.sort(key=lambda path: (path.stem == game.name, path.stat().st_mtime_ns))
                    for path in ours[:-MOST_GAMES]:
                        path.unlink()

    @contextmanager
    def changing(self, name: str) -> Iterator[Game]:
        """A terminal or another server may hold the same game."""
        with self._lock, turn_at(str(self._path(name))):
            yield (game := self.load(name))
            self._write(game)

    def _path(self, name: str) -> Path:
        if not re.fullmatch(NAME, name):
            raise refuse(404, "no_game")
        return self.folder / f"{name}.json"

    def _write(self, game: Game) -> None:
        data = encode_game(game).encode()
        if len(data) > MOST_BYTES:
            raise refuse(413, "game_large", most=MOST_BYTES // 10**6)
        write_file(str(self._path(game.name)), data)
