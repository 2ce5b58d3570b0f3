"""A report that is checked by itself also gets the review that a game of `play` ends with."""

from functools import lru_cache
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._game.coach import Coach
from boite_noire._game.review import Review, review_of
from boite_noire._judge.reports import CheckedReport, check_data
from boite_noire._judge.verdicts import attempt

MOST_GAMES, MOST_RAYS = 5, 100
"""Of one file, so many games are reviewed, if they have no more rays than that."""

coach_for = lru_cache(maxsize=2)(Coach)


class Marked(NamedTuple):
    report: CheckedReport
    review: Review | None


def mark_file(
    name: str, data: bytes, asked: Settings = UNSAID, seconds: float = 60
) -> list[Marked]:
    """One for each game in a file, and at least one. Bad input gives the verdict `unreadable`."""
    return reviewed(check_data(name, data, asked, seconds), seconds)


def reviewed(report: CheckedReport, seconds: float) -> list[Marked]:
    games = enumerate(report.each_game)
    return [Marked(game, review(game, seconds) if i < MOST_GAMES else None) for i, game in games]


def review(game: CheckedReport, seconds: float) -> Review | None:
    box, real = game.box, game.real
    if box and game.shots_true and len(game.shots) > MOST_RAYS:
        game.notes.append(Message("judge.long_game", most=MOST_RAYS))
    elif box and game.shots_true:
        with attempt(seconds, "review", game.notes):
            return review_of(coach_for(box), game.shots, 0, lambda port: box.fire(real, port))
    return None
