"""A file that is dropped on the page: its game, and an account of how it was read."""

from dataclasses import replace
from itertools import islice

from boite_noire._base.language import Message
from boite_noire._formats.lines import Line, lines_of
from boite_noire._formats.prose import is_prose
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._formats.sheets import understood
from boite_noire._formats.shots import header_in, parse_shots
from boite_noire._game.state import Game
from boite_noire._web.requests import few_enough, on_page

MOST_LINES = 10
"""Of those skipped, so many are quoted."""


def title_of(text: str) -> list[Line]:
    """A first line of plain words. The reader passes over it, but it may name the box's kind."""
    first, below = islice([*islice(lines_of(text, None), 2), Line(0, ""), Line(0, "")], 2)
    wordy = first.text.strip()[:1].isalpha() and is_prose(first.text)
    return [first] if wordy and not (understood(first) or header_in(first, below.text)) else []


def game_in(text: str, usual: Settings) -> tuple[Game, list[Message]]:
    """`usual` stands in for whatever the text does not say of its box."""
    skipped, grid = set[Line](), replace(usual.grid_or_default)
    shots, said = parse_shots(text, UNSAID, skipped.add, Settings(grid=grid))
    game = Game(on_page(said.filled_from(usual).box()), None)
    game.enter(shots)
    few_enough(game)

    account = [Message("file.read", n=len(game.shots))]
    # Reading needs a size, so only its identity tells ours from one that the text gives.
    given = {"rules": said.rules, "size": said.grid is not grid, "balls": said.counts}
    if unsaid := [Message(f"file.{name}") for name, value in given.items() if not value]:
        parts = [part for name in unsaid for part in (", ", name)][1:]
        account.append(Message("file.assumed", parts=parts, box=game.box.description))
    lines = {line.number: line for line in [*title_of(text), *skipped]}
    account += [line.skipped for line in sorted(lines.values())[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        account.append(Message("file.more", n=len(lines) - MOST_LINES))
    return game, account
