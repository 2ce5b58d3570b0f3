"""A report that is checked by itself also gets the review that a game of `play` ends with."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._game.coach import Coach
from boite_noire._game.review import Review, review_of
from boite_noire._judge.reports import CheckedReport, check_data
from boite_noire._judge.verdicts import attempt
from boite_noire._strategies.lookahead import cheapest

MOST_GAMES, MOST_RAYS = 5, 100
"""Of one file, so many games are reviewed, if they have no more rays than that."""


@lru_cache(maxsize=2)
def coach_for(box: Box, brisk: bool) -> Coach:
    coach = Coach(box)
    if brisk:
        coach.player = replace(coach.player, strategy=partial(cheapest, "mean", brisk=True))
    return coach


class Marked(NamedTuple):
    report: CheckedReport
    review: Review | None


def mark_file(
    name: str, data: bytes, asked: Settings = UNSAID, seconds: float = 60
) -> list[Marked]:
    """One for each game in a file, and at least one. Bad input gives the verdict `unreadable`."""
    return reviewed(check_data(name, data, asked, seconds), seconds)


def reviewed(report: CheckedReport, seconds: float, brisk: bool = False) -> list[Marked]:
    """A `brisk` review takes its estimates from fewer boards."""
    games = enumerate(report.each_game)
    return [
        Marked(game, review(game, seconds, brisk) if i < MOST_GAMES else None) for i, game in games
    ]


def review(game: CheckedReport, seconds: float, brisk: bool) -> Review | None:
    box, real = game.box, game.real
    if box and game.shots_true and len(game.shots) > MOST_RAYS:
        game.notes.append(Message("judge.long_game", most=MOST_RAYS))
    elif box and game.shots_true:
        with attempt(seconds, "review", game.notes):
            return review_of(coach_for(box, brisk), game.shots, 0, partial(box.fire, real), brisk)
    return None
