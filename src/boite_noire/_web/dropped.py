"""A file that is dropped on the page: a saved game, a report, shots for Assist, or a board."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from boite_noire._base.errors import BoiteNoireError, InputError, message_of
from boite_noire._base.language import Message
from boite_noire._formats.boards import parse_board, settings_for
from boite_noire._formats.files import decode, tidy
from boite_noire._formats.lines import parse_json
from boite_noire._formats.markup import text_of_file
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.reports import parse_reports
from boite_noire._formats.settings import STAMP, UNSAID, Settings
from boite_noire._formats.sheets import Count, Shown, sheet_of
from boite_noire._formats.shots import parse_shots
from boite_noire._game.saves import KIND, parse_game
from boite_noire._game.state import Game, new_name
from boite_noire._web.notes import Notes
from boite_noire._web.requests import Body, Scene, few_enough, in_each_language, on_page
from boite_noire._web.scenes import view_of
from boite_noire._web.store import Store

MOST_LINES = 10
"""Of those skipped, so many are quoted."""


def opened(body: Body) -> Callable[[Store], Scene]:
    """Reads the file. What it returns stores the game, and says where the page is to go."""
    text = text_of_file(body.file_name, tidy(decode(body.file)))
    if isinstance(data := parse_json(text), dict) and data.get("kind") == KIND:
        on_page((game := parse_game(text)).box)
        few_enough(game)
        return lambda store: taken_up(game, store)
    if not body.flag("shots") and is_report(text, ours=bool(STAMP.search(text) or data)):
        return lambda _: {"view": "report"}
    try:
        game, account = game_in(text, body.settings)
    except InputError as error:
        if message_of(error).key != "error.board_as_shots":
            raise
        code = code_of_board(text)
        return lambda _: {"view": "sandbox", "id": code}
    notes = Notes(file=in_each_language(lambda say: "\n".join(map(say, account))))

    def keep(store: Store) -> Scene:
        store.add(game, notes)
        return {"view": "assist", "id": game.name}

    return keep


def is_report(text: str, ours: bool) -> bool:
    """It has two of the grids and the count, even damaged, so that a student is told what is amiss.

    Shots may come with one of the three. Our own text lacks the real grid only if the box was
    elsewhere.
    """
    written = next(parse_reports(text, UNSAID))
    if not isinstance(written, InputError):
        parts = written.real, written.guess, written.rays
        return parts.count(None) <= 1 and not (ours and written.real is None)
    with suppress(InputError):
        kinds = [type(part) for part in sheet_of(text, UNSAID).parts]
        return kinds.count(Shown) + (Count in kinds) > 1
    return False


def code_of_board(text: str) -> str:
    board, said, _ = parse_board(text, UNSAID)
    return write_any_code(on_page(settings_for(board, UNSAID, said).box()), board, ())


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
