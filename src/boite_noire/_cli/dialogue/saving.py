"""Where a dialogue keeps its game: never over another file."""

import os
import shlex
import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from boite_noire._base.errors import InputError, bad_input
from boite_noire._box.puzzle import Puzzle
from boite_noire._formats.files import write_file
from boite_noire._game.saves import encode_game, parse_game, read_game
from boite_noire._game.state import Game


def file_name(typed: str) -> str:
    name = os.path.expanduser(typed.strip("\"'"))  # noqa: PTH111
    if "\0" in name or name == "-":
        raise bad_input("game_file", file=repr(name))
    return name


def quoted(file: str) -> str:
    return shlex.quote(file) if os.name == "posix" else f'"{file}"'


def is_free_for(game: Game, file: str) -> bool:
    if not os.path.lexists(file):
        return True
    with suppress(InputError):
        return os.path.isfile(file) and read_game(file).name == game.name  # noqa: PTH113
    return False


def own_file(file: str, puzzle: Puzzle, read: Callable[[str], str]) -> str | None:
    """The name of the game in a file, if it is a save of `assist` for this puzzle."""
    with suppress(InputError):
        if os.path.isfile(file) and (game := parse_game(read(file))).hidden is None:  # noqa: PTH113
            return game.name if game.puzzle == puzzle else None
    return None


def save_as(game: Game, file: str) -> str:
    if not is_free_for(game, file):
        raise bad_input("game_in_the_way", file=file)
    write_file(file, encode_game(game).encode())
    return file


def save_anywhere(game: Game, last_file: str | None) -> str:
    """In its own file, else a new one here, else at home, else with the temporary files."""
    if last_file:
        with suppress(InputError):
            return save_as(game, last_file)

    def save_in(folder: str) -> str:
        names = (str(Path(folder, f"boite-noire-{number}.json")) for number in count(1))
        return save_as(game, next(name for name in names if is_free_for(game, name)))

    for folder in ("", file_name("~")):
        with suppress(InputError):
            return save_in(folder)
    return save_in(tempfile.gettempdir())
