"""Puzzles at the terminal: the one in hand, and the next, which is made while the player thinks."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import NamedTuple

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.time_limit import TimeLimit, check_time, time_limit
from boite_noire._box.box import Box, span_name
from boite_noire._formats.settings import Settings
from boite_noire._game.feats import Feat
from boite_noire._game.puzzles import Choice, Puzzle, level_of
from boite_noire._game.state import Game

GRADING = 3
"""Seconds. A puzzle that takes longer to grade is played without its level."""
PULSE = 0.1
"""Seconds between two signs of life, while the player waits."""


class Sitting(NamedTuple):
    """What a puzzle's saved game does not hold."""

    choice: Choice
    """With the level that the puzzle has."""
    began: float | None
    """None if moves were made before, in a time that is unknown."""

    @classmethod
    def at(cls, game: Game, choice: Choice | None = None) -> "Sitting":
        """With no `choice`, the puzzle comes from a code or a file."""
        if choice is None:
            choice = Choice()
            with suppress(UnfinishedError), time_limit(TimeLimit(GRADING)):
                choice = Choice(level_of(game.box, game.board, game.given_shots))
        is_new = not (game.edits or game.undone or game.events or game.fired or game.ending)
        return cls(choice, time.monotonic() if is_new else None)

    def feat(self, game: Game) -> Feat:
        seconds = None if self.began is None else max(1, round(time.monotonic() - self.began))
        return Feat.of(game, self.choice.level, seconds, self.choice.day)


class Supply:
    """Makes a puzzle in the background on request. Closing it abandons that puzzle."""

    def __init__(self, puzzles: Iterator[Puzzle]) -> None:
        self._puzzles, self._limit = puzzles, TimeLimit()
        self._worker = ThreadPoolExecutor(1)
        self._coming: Future[Puzzle] | None = None

    def prepare(self) -> None:
        def make() -> Puzzle:
            with time_limit(self._limit):
                return next(self._puzzles)

        self._coming = self._worker.submit(make)

    def take(self) -> Puzzle:
        coming, self._coming = self._coming, None
        if coming is None:
            return next(self._puzzles)
        while not wait([coming], PULSE).done:
            check_time()
        return coming.result()

    def close(self) -> None:
        self._limit.stopped = True
        self._worker.shutdown(wait=False)


def command_for(box: Box, choice: Choice) -> str:
    """The one that plays such a puzzle. It names only the settings that are not the usual ones."""
    usual = Settings().box()
    options = {
        "level": choice.level,
        "technique": choice.technique,
        "rules": box.rules != usual.rules and box.rules.name,
        "size": box.grid != usual.grid and box.grid,
        "balls": box.counts != usual.counts and span_name(box.counts),
    }
    named = (f"--{name} {value}" for name, value in options.items() if value)
    return " ".join(["boite-noire play", *named])
