"""A file that is dropped on the page: a saved game to take up, or shots for Assist."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from boite_noire._base.errors import BoiteNoireError
from boite_noire._base.language import Language, Message
from boite_noire._formats.lines import parse_json
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._formats.shots import parse_shots
from boite_noire._game.saves import KIND, parse_game
from boite_noire._game.state import Game, new_name
from boite_noire._web.notes import Notes
from boite_noire._web.requests import Body, Scene, few_enough, in_each_language, on_page
from boite_noire._web.scenes import view_of
from boite_noire._web.store import Store

MOST_LINES = 10
"""Of those skipped, so many are quoted."""


def opened(body: Body, say: Language) -> Callable[[Store], Scene]:
    """Reads the file. What it returns stores the game, and says where the page is to go."""
    text = body.file_text
    if isinstance(data := parse_json(text), dict) and data.get("kind") == KIND:
        on_page((game := parse_game(text)).box)
        few_enough(game)
        return lambda store: taken_up(game, store)
    game, account = game_in(text, body.settings)
    notes = Notes(file=in_each_language(lambda say: "\n".join(map(say, account))))

    def keep(store: Store) -> Scene:
        store.add(game, notes)
        return {"view": "assist", "id": game.name}

    return keep


def taken_up(game: Game, store: Store) -> Scene:
    """A saved game takes the place of its stored self only if no move is lost by that."""
    with suppress(BoiteNoireError):
        if not game.continues(store.load(game.name)):
            game.name = new_name()
    store.add(game)
    return {"view": view_of(game, store.notes(game.name)), "id": game.name}


def game_in(text: str, usual: Settings) -> tuple[Game, list[Message]]:
    """`usual` stands in for whatever the text does not say of its box."""
    notes, grid = list[Message](), replace(usual.grid_or_default)
    shots, said = parse_shots(text, UNSAID, notes.append, Settings(grid=grid), titles=True)
    game = Game(on_page(said.filled_from(usual).box()), None)
    game.enter(shots)
    few_enough(game)

    account = [Message("file.read", n=len(game.shots))]
    # Reading needs a size, so only its identity tells ours from one that the text gives.
    given = {"rules": said.rules, "size": said.grid is not grid, "balls": said.counts}
    if unsaid := [Message(f"file.{name}") for name, value in given.items() if not value]:
        parts = [part for name in unsaid for part in (", ", name)][1:]
        account.append(Message("file.assumed", parts=parts, box=game.box.description))
    account += notes[:MOST_LINES]
    if len(notes) > MOST_LINES:
        account.append(Message("file.more", n=len(notes) - MOST_LINES))
    return game, account
