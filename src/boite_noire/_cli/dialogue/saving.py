"""Where a dialogue keeps its game: never over another file, nor over moves it has not seen."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from boite_noire._base.errors import InputError, bad_input
from boite_noire._box.box import Box
from boite_noire._formats.files import write_file
from boite_noire._formats.locks import turn_at
from boite_noire._game.saves import encode_game, parse_game, read_game
from boite_noire._game.state import Game

AUTOMATIC = re.compile(r"boite-noire-\d+\.json")
"""The names that the program chooses."""


def file_name(typed: str) -> str:
    name = typed.strip("\"'")
    if "\0" in name or name == "-":
        raise bad_input("game_file", file=repr(name))
    try:
        # U+FFFD stands for keys that the locale could not read.
        os.fsencode(name.replace("\ufffd", "\ud800") if os.name == "posix" else name)
    except UnicodeEncodeError:
        raise bad_input("game_file_letters", file=name) from None
    return os.path.expanduser(name)  # noqa: PTH111


def quoted(file: str) -> str:
    return shlex.quote(file) if os.name == "posix" else f'"{file}"'


def stored_in(file: str) -> Game | None:
    with suppress(InputError):
        return read_game(file) if os.path.isfile(file) else None  # noqa: PTH113
    return None


def holds(file: str, *texts: str) -> bool:
    """Whether a file is one of these saves, even if it is laid out in another way."""
    if not os.path.isfile(file):  # noqa: PTH113
        return False
    with suppress(OSError), Path(file).open("rb") as opened:
        if opened.read(max(map(len, texts)) + 1) in map(str.encode, texts):
            return True
    return (stored := stored_in(file)) is not None and encode_game(stored) in texts


def own_save(file: str, box: Box, read: Callable[[str], str]) -> Game | None:
    """The game in a file, if it is a save of `assist` for this box."""
    with suppress(InputError):
        if os.path.isfile(file) and (game := parse_game(read(file))).hidden is None:  # noqa: PTH113
            return game if game.box == box else None
    return None


def folders() -> Iterator[str]:
    """For a game that has no file yet: here, else at home, else with the temporary files."""
    yield ""
    yield file_name("~")
    with suppress(OSError):
        yield tempfile.gettempdir()


def unfinished_game(*, assisted: bool) -> str | None:
    """The latest one that was left where a new game would be saved."""
    found = []
    for folder in folders():
        for path in Path(folder).glob("boite-noire-*.json"):
            with suppress(OSError):
                found.append((path.stat().st_mtime_ns, str(path)))
        if os.access(Path(folder), os.W_OK):
            break
    for _, file in sorted(found, reverse=True):
        if (game := stored_in(file)) and not game.ending and (game.hidden is None) == assisted:
            return file
    return None


class SaveFile:
    """A game and the file that follows it, move by move."""

    def __init__(self, game: Game, file: str | None = None, stored: Game | None = None) -> None:
        """`file` is where the game was read, and `stored` what it held, if not the same."""
        self.game, self._seen = game, encode_game(stored or game)
        # A pipe or a save of Tatham's is not ours to write.
        self.file = file if file and file != "-" and self._is_ours(file) else None
        named = self.file and not AUTOMATIC.fullmatch(Path(self.file).name)
        self._wanted = bool(named or game.ending)
        """Someone asked for this file, so it outlives the game."""
        self.point = self._seen if self.file else None
        """The game as it was at the last `save` or `resume`, which `resume` goes back to."""

    @property
    def is_behind(self) -> bool:
        return encode_game(self.game) != self._seen

    def keep(self) -> InputError | None:
        """Save in the game's file. If a new one has to take its place, return the reason."""
        if self.file is None:
            self._save_anywhere()
            return None
        if not self.is_behind and self._is_ours(self.file):
            return None
        try:
            self._write(self.file, self._is_as_seen)
        except InputError as error:
            self._save_anywhere()
            return error
        return None

    def save(self, file: str | None) -> InputError | None:
        """As a person asks, in the game's file or in another."""
        moved = None
        if file is None or self.is_in(file):
            moved = self.keep()
        else:
            left = self.file, self._seen, self.point
            self._write(file, self._is_earlier)
            hand_back(*left)
        self._wanted, self.point = True, self._seen
        return moved

    def go_back(self) -> "SaveFile":
        """The game at its last `save` or `resume`, in this file. This one moves to a new file."""
        file, seen, point = self.file, self._seen, self.point
        assert point is not None
        wanted = self._wanted
        self._save_anywhere()
        hand_back(file, seen, point)
        earlier = SaveFile(parse_game(point, lambda _: self.game.coach), file)
        earlier._wanted = wanted
        return earlier

    def finish(self) -> None:
        """The game is over and reported."""
        if not self._wanted:
            hand_back(self.file, self._seen, None)

    def is_in(self, file: str) -> bool:
        return self.file is not None and os.path.realpath(file) == os.path.realpath(self.file)

    def _is_ours(self, file: str) -> bool:
        return (stored := stored_in(file)) is not None and stored.name == self.game.name

    def _is_as_seen(self, file: str) -> bool:
        # Ctrl-C may have come between a write and our note of it.
        return holds(file, self._seen, encode_game(self.game))

    def _is_earlier(self, file: str) -> bool:
        return (stored := stored_in(file)) is not None and self.game.continues(stored)

    def _write(self, file: str, may_replace: Callable[[str], bool]) -> None:
        text = encode_game(self.game)
        with turn_at(file):
            if os.path.lexists(file) and not may_replace(file):
                if self._is_ours(file):
                    raise bad_input("game_changed", file=file)
                raise bad_input("game_in_the_way", file=file)
            write_file(file, text.encode())
        self.file, self._seen = file, text

    def _save_anywhere(self) -> None:
        failures = []
        for folder in folders():
            names = (str(Path(folder, f"boite-noire-{number}.json")) for number in count(1))
            for name in (name for name in names if not os.path.lexists(name)):
                try:
                    self._write(name, lambda _: False)
                except InputError as error:
                    # Another game may just have taken the name.
                    if os.path.lexists(name):
                        continue
                    failures.append(error)
                    break
                self._wanted, self.point = False, None
                return
        raise failures[0]


def hand_back(file: str | None, seen: str, point: str | None) -> None:
    """Leave a file that a game no longer needs: as it was last asked for, or else not at all."""
    if file is not None:
        with suppress(InputError, OSError), turn_at(file):
            if not holds(file, seen):
                return
            if point is None:
                Path(file).unlink()
            else:
                write_file(file, point.encode())
