"""The game that a request starts."""

from dataclasses import replace

from boite_noire._game.dealing import hide
from boite_noire._game.saves import game_from
from boite_noire._game.state import Game
from boite_noire._web.moves import BOARD_KEYS, board_in
from boite_noire._web.notes import Notes
from boite_noire._web.requests import Body, on_page

NEW_GAME_KEYS = *BOARD_KEYS, "balls", "unique", "assist", "watch", "shown", "like"


def new_game(body: Body, like: Game | None) -> tuple[Game, Notes]:
    """With `like`, on that game's board."""
    notes = Notes(watched=body.flag("watch"))
    if like:
        game = Game(like.box, like.board)
        game.shots, game.given = like.given_shots, like.given
        return game, notes
    if "name" in body and not notes.watched:
        return game_from(body.named), replace(notes, shown=body.flag("shown"))
    if "name" in body or "cells" in body:
        return Game(*board_in(body)), replace(notes, shown=body.flag("shown"))
    box = on_page(body.settings.box())
    if body.flag("assist"):
        return Game(box, None), Notes()
    return Game(box, hide(box, None, unique=body.flag("unique"))), notes
