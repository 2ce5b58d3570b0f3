"""How each puzzle ended, kept on the player's own shelf, and what that adds up to.

The record has one JSON object a line. A line that is damaged, or of a later format, is passed over
and left as it is.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from boite_noire._box.box import Box, span_name
from boite_noire._game.feats import Feat
from boite_noire._game.state import Ending, Game
from boite_noire._reasons.steps import Level
from boite_noire._web.notes import Notes
from boite_noire._web.store import Shelf

FILE, FORMAT = "puzzles.record", 1
MOST_ATTEMPTS = 2000


class Attempt(NamedTuple):
    game: str
    box: str
    code: str
    level: str
    day: str
    """That of a day's puzzle. Like the level, it may be empty."""
    solved: bool
    seconds: int
    """0 if it was not timed."""
    help: int
    """Hints, wrong answers and rays of the player's own."""

    @property
    def unaided(self) -> bool:
        return self.solved and not self.help


class Tally(NamedTuple):
    tried: int
    solved: int
    unaided: int
    best: Attempt | None
    """The quickest of the unaided."""


def box_name(box: Box) -> str:
    return f"{box.rules.name}/{box.grid}/{span_name(box.counts)}"


def attempts_in(line: str) -> Iterator[Attempt]:
    """One, or none."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        values = json.loads(line)
        version, attempt = values.pop("format"), Attempt(**values)
        if version == FORMAT and list(map(type, attempt)) == [*Attempt.__annotations__.values()]:
            yield attempt


def lines_on(shelf: Shelf) -> list[str]:
    return (shelf.read(FILE) or "").splitlines()


def enter(shelf: Shelf, game: Game, notes: Notes) -> None:
    """A puzzle that has ended, in the place of its earlier entry. The caller has the turn."""
    feat = Feat.of(game, None, notes.seconds)
    won, helped = game.ending is Ending.WON, feat.hints + feat.wrong + feat.rays
    facts = game.name, box_name(game.box), game.code, notes.level, notes.day
    line = json.dumps({"format": FORMAT} | Attempt(*facts, won, notes.seconds, helped)._asdict())
    lines = lines_on(shelf)
    place = next((i for i, old in enumerate(lines) if f'"{game.name}"' in old), len(lines))
    lines[place : place + 1] = [line]
    shelf.write(FILE, "\n".join(lines[-MOST_ATTEMPTS:]) + "\n")


class PlayerRecord:
    """That of one box. Only a puzzle's first try counts, since it ends by showing the answer."""

    def __init__(self, shelf: Shelf, box: Box) -> None:
        attempts = (attempt for line in lines_on(shelf) for attempt in attempts_in(line))
        self._attempts = [attempt for attempt in attempts if attempt.box == box_name(box)]
        self._first = {attempt.code: attempt for attempt in reversed(self._attempts)}.values()

    def at(self, level: Level) -> Tally:
        tried = [attempt for attempt in self._first if attempt.level == level]
        unaided = [attempt for attempt in tried if attempt.unaided]
        timed = (attempt for attempt in reversed(unaided) if attempt.seconds)
        best = min(timed, key=lambda attempt: attempt.seconds, default=None)
        return Tally(len(tried), sum(attempt.solved for attempt in tried), len(unaided), best)

    def on(self, day: date) -> Attempt | None:
        return next((attempt for attempt in self._attempts if attempt.day == str(day)), None)

    def streak(self, today: date) -> int:
        """Days in a row whose puzzle was solved. Today's may still be to come."""
        solved = {attempt.day for attempt in self._attempts if attempt.solved}
        last = day = today.toordinal() - (str(today) not in solved)
        while day > 0 and str(date.fromordinal(day)) in solved:
            day -= 1
        return last - day

    def missed(self) -> list[Attempt]:
        """The last try of each that was never solved unaided, from the one tried longest ago."""
        mastered = {attempt.code for attempt in self._attempts if attempt.unaided}
        last: dict[str, Attempt] = {}
        for attempt in reversed(self._attempts):
            last.setdefault(attempt.code, attempt)
        return [attempt for attempt in reversed(last.values()) if attempt.code not in mastered]
