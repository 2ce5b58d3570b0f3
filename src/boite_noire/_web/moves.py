"""What the page can ask for that is quick: a move, or the rays through a known board."""

from collections.abc import Callable
from dataclasses import replace

from boite_noire._base.language import Language
from boite_noire._box.grid import Board
from boite_noire._box.puzzle import Puzzle, ball_counts
from boite_noire._game.state import Game, Mark
from boite_noire._views.ending import disproof_messages
from boite_noire._web.requests import Body, on_page
from boite_noire._web.scenes import Scene

MOVE_KEYS = "do", "port", "cell", "mark"
BOARD_KEYS = "rules", "size", "cells", "name"


def make_move(game: Game, body: Body, say: Language) -> Scene:
    """Returns what there is to say about it."""
    plain: dict[str, Callable[[], object]] = {
        "undo": game.undo,
        "redo": game.redo,
        "give_up": game.give_up,
        "take_back": game.take_back,
        "clear": lambda: game.mark(Mark.CLEAR, game.marks),
    }
    move = body.choice("do", [*plain, "fire", "mark", "check"])
    if move in plain:
        plain[move]()
    elif move == "fire":
        game.fire(body.get("port", int))
    elif move == "mark":
        game.mark(Mark(body.choice("mark", list(Mark))), [tuple(body.get("cell", list))])
    elif disproof := game.check():
        return {"wrong": list(map(say, disproof_messages(disproof))), "port": disproof.real[0]}
    return {}


def board_in(body: Body) -> tuple[Puzzle, Board]:
    if "name" in body:
        return body.named[:2]
    settings = body.settings
    board = settings.grid_or_default.check_board(body.get("cells", list))
    return on_page(replace(settings, counts=ball_counts(len(board))).puzzle()), board
