"""What the page can ask for that is quick: a move, or the rays through a known board."""

from collections.abc import Callable
from dataclasses import replace

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box, ball_counts
from boite_noire._box.grid import Board, Grid, Shot
from boite_noire._formats.files import tidy
from boite_noire._formats.shots import answered_shots
from boite_noire._game.state import Game, Mark
from boite_noire._web.notes import Notes, version_of
from boite_noire._web.requests import Body, few_enough, on_page, refuse
from boite_noire._web.scenes import disproof_of

MOVE_KEYS = (
    "do",
    "seen",
    "port",
    "cell",
    "mark",
    "shot",
    "text",
    "old",
    "rules",
    "balls",
    "ticks",
    "seconds",
)
BOARD_KEYS = "rules", "size", "cells", "name"
TICKS = "test", "map", "empty"
SAFE_UNSEEN = "fire", "mark", "tick"
"""These mean the same in a window that has missed some moves."""
LONGEST_TEXT = 5000
MOST_SECONDS = 10**6


def make_move(game: Game, notes: Notes, body: Body) -> None:
    def check() -> None:
        if disproof := game.check():
            notes.wrong, notes.hint = disproof.real[0], {}

    def apply() -> None:
        game.apply_hints()
        notes.hint = {}

    def fire() -> None:
        game.fire(body.get("port", int))
        notes.wrong = 0

    def change_box() -> None:
        game.move_to(body.settings.over(game.box).box())
        notes.file = {}

    def tick() -> None:
        notes.ticks = [name for name in TICKS if name in body.get("ticks", list)]

    def old() -> Shot:
        return grid.check_shot(body.get("old", list))

    grid = game.box.grid
    moves: dict[str, Callable[[], object]] = {
        "fire": fire,
        "mark": lambda: game.mark(
            Mark(body.choice("mark", list(Mark))), [tuple(body.get("cell", list))]
        ),
        "undo": game.undo,
        "redo": game.redo,
        "clear": lambda: game.mark(Mark.CLEAR, game.marks),
        "apply": apply,
        "check": check,
        "give_up": game.give_up,
        "tick": tick,
        "record": lambda: game.enter(shots_in(body, grid)),
        "correct": lambda: game.correct(old(), shots_in(body, grid)),
        "remove": lambda: game.correct(old(), []),
        "take_back": game.take_back,
        "change_box": change_box,
    }
    move = body.choice("do", moves)
    if move not in SAFE_UNSEEN and "seen" in body and body.get("seen", str) != version_of(game):
        raise refuse(412, "elsewhere")
    if "seconds" in body and notes.times(game) and not game.ending:
        notes.seconds = min(MOST_SECONDS, max(1, notes.seconds, body.get("seconds", int)))
    moves[move]()
    if move in ("record", "correct"):
        few_enough(game)
    if not disproof_of(game, notes.wrong):
        notes.wrong = 0


def shots_in(body: Body, grid: Grid) -> list[Shot]:
    """One that was clicked, or those that were typed."""
    if "shot" in body:
        return [grid.check_shot(body.get("shot", list))]
    if len(text := body.get("text", str)) > LONGEST_TEXT:
        raise bad_input("body_key", key="text")
    port = grid.check_port(body.get("port", int)) if "port" in body else None
    return answered_shots(tidy(text), port, grid)


def board_in(body: Body) -> tuple[Box, Board]:
    if "name" in body:
        return body.named[:2]
    settings = body.settings
    board = settings.grid_or_default.check_board(body.get("cells", list))
    return on_page(replace(settings, counts=ball_counts(len(board))).box()), board
