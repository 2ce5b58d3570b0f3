"""Saved games: one JSON object, in which the hidden board stands only as its code."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._box.grid import Grid, shot_message, whole
from boite_noire._formats.files import located, read_text, source_name
from boite_noire._formats.lines import json_list, parse_json
from boite_noire._formats.puzzle_codes import read_any_code
from boite_noire._formats.settings import Settings, json_stamp
from boite_noire._formats.shared_puzzles import SharedPuzzle, parse_hidden
from boite_noire._game.coach import Coach, CoachFor
from boite_noire._game.state import Edit, Ending, Event, Game, Help, Mark

T = TypeVar("T")

KIND = "boite-noire game"
NAME = "[0-9a-f]{16}"


def event_json(event: Event) -> dict[str, object]:
    return event._asdict() | {"cells": sorted(event.cells)}


def encode_game(game: Game) -> str:
    data = {"kind": KIND} | json_stamp(game.box)
    data |= {
        "name": game.name,
        "code": None if game.hidden is None else game.code,
        "shots": game.shots,
        "edits": [(mark, sorted(cells)) for mark, cells in game.edits],
        "undone": [(mark, sorted(cells)) for mark, cells in game.undone],
        "help": list(map(event_json, game.events)),
        "ending": game.ending,
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_game(source: str, coach_for: CoachFor = Coach) -> Game:
    text = read_text(source)
    with located(source_name(source)):
        return parse_game(text, coach_for)


def parse_game(text: str, coach_for: CoachFor = Coach) -> Game:
    """One of ours, or one of Tatham's."""
    data = parse_json(text)
    if isinstance(data, dict) and data.get("kind") == KIND:
        return game_of(data, coach_for)
    if data is None and (hidden := parse_hidden(text)):
        return game_from(hidden, coach_for)
    raise bad_input("not_a_game")


def game_from(hidden: SharedPuzzle, coach_for: CoachFor = Coach) -> Game:
    game = Game(hidden.box, hidden.board, coach_for=coach_for)
    game.shots, game.given = hidden.shots, hidden.given
    game.mark(Mark.BALL, hidden.guess)
    if hidden.revealed:
        game.ending = Ending.WON if game.is_right(game.guess) else Ending.GAVE_UP
    return game


def game_of(data: dict[str, Any], coach_for: CoachFor) -> Game:
    def field(key: str, read: Callable[[Any], T]) -> T:
        try:
            return read(data[key])
        except InputError as error:
            place = Message("place.key", key=key)
            raise bad_input("located", place=place, cause=message_of(error)) from None
        except (LookupError, TypeError, ValueError, AttributeError):
            raise bad_input("game_field", key=key) from None

    def each(key: str, read: Callable[[Any], T]) -> list[T]:
        return field(key, lambda _: list(map(read, json_list(data, key))))

    for key in ("format", "rules", "size", "balls"):
        field(key, id)
    box = Settings.from_json(data).box()
    elsewhere = box, None, ()
    coded, board, given = field("code", lambda c: elsewhere if c is None else read_any_code(c))
    if coded != box:
        raise bad_input("game_field", key="code")
    game, grid = Game(box, board, field("name", checked_name), coach_for), box.grid
    game.shots, game.given = tuple(each("shots", grid.check_shot)), len(given)
    if game.given_shots != given:
        raise bad_input("game_field", key="shots")
    for shot in game.shots:
        if board is not None and box.fire(board, shot[0]) != shot[1]:
            raise bad_input("game_shot", shot=shot_message(shot))
    game.edits = each("edits", lambda edit: Edit(Mark(edit[0]), grid.check_board(edit[1])))
    game.undone = each("undone", lambda edit: Edit(Mark(edit[0]), grid.check_board(edit[1])))
    game.events = each("help", lambda event: event_of(event, grid))
    game.ending = field("ending", lambda ending: None if ending is None else Ending(ending))
    if game.ending and (
        board is None or (game.ending is Ending.WON and not game.is_right(game.guess))
    ):
        raise bad_input("game_field", key="ending")
    return game


def checked_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(name)
    return name


def event_of(data: dict[str, Any], grid: Grid) -> Event:
    port = None if data["port"] is None else grid.check_port(data["port"])
    return Event(Help(data["kind"]), whole(data["rays"]), grid.check_board(data["cells"]), port)
