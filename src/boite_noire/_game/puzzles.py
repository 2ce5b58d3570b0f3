"""Puzzles whose shots are given: one board fits, and the coach's techniques can find it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from enum import StrEnum, auto
from random import Random
from typing import NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots
from boite_noire._game.dealing import Rivals, every_shot
from boite_noire._reasons.chain import short_steps
from boite_noire._reasons.desk import SHORT_EFFORT, Desk
from boite_noire._reasons.known import Known
from boite_noire._reasons.phrases import listed
from boite_noire._reasons.steps import Level, Step, Technique, hardest_in
from boite_noire._reasons.ways import distinct

HARD_STEPS = 4
"""Beyond these, a puzzle is a chore."""
FEWEST_TRIES, MOST_TRIES, PATIENCE = 8, 120, 20_000
"""Boards that may fail in a row: the patience, divided by the cells and by the balls."""
WEEK = *[Level.EASY] * 2, *[Level.MEDIUM] * 3, *[Level.HARD] * 2
"""The level of the day's puzzle, from Monday."""


class Puzzle(NamedTuple):
    board: Board
    shots: Shots
    """In the order of their ports."""
    level: Level
    techniques: list[Technique]
    """Those that its solution uses, from the easiest."""


class Choice(NamedTuple):
    """The puzzle that a player asks for."""

    level: Level | None = None
    technique: Technique | None = None
    day: date | None = None

    def following(self, level: Level | None) -> "Choice":
        """What to offer once a puzzle of that level is solved."""
        return self if self.technique else Choice(level or Level.MEDIUM)


class Flaw(StrEnum):
    """Why a board gives no puzzle of the kind that is asked for."""

    TWINS = auto()
    TOO_HARD = auto()
    TOO_EASY = auto()
    OTHER = auto()
    USED = auto()


def solution(box: Box, board: Board, shots: Shots, hardest: Level) -> list[Step] | None:
    """The steps that settle every cell, if there are such. They prove that no other board fits."""
    whole = Known.of({i: cell in board for i, cell in enumerate(box.grid.cells)})
    desk, steps = Desk(box, shots, whole, most_effort=SHORT_EFFORT), list[Step]()
    for step in short_steps(desk, hardest):
        steps.append(step)
        if sum(step.technique.level is Level.HARD for step in steps) > HARD_STEPS:
            return None
    return None if desk.wanted.cells else steps


def level_of(box: Box, board: Board, shots: Shots) -> Level | None:
    """None if the techniques do not solve it, as with most games' shots."""
    steps = solution(box, board, shots, Level.HARD)
    return hardest_in(steps) if steps else None


def level_on(day: date) -> Level:
    return WEEK[day.weekday()]


def seed_on(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


class Setter:
    """Makes puzzles on boards that it has not used before."""

    def __init__(self, box: Box, seed: int) -> None:
        if box.boards == 1:
            raise bad_input("one_board", box=box.description)
        self.box, self._random = box, Random(seed)
        self._rivals = Rivals(box, few_shots=True)
        self._used: set[Board] = set()
        size = box.grid.area * max(1, box.counts[-1])
        self.tries = min(MOST_TRIES, max(FEWEST_TRIES, PATIENCE // size))

    def make(self, level: Level, technique: Technique | None = None) -> Puzzle:
        """Raises InputError, with the flaws found, if too many boards in a row give none."""
        flaws: dict[Board, Flaw] = {}
        for _ in range(self.tries):
            if (board := self.box.deal(self._random)[0]) in flaws:
                continue
            made = Flaw.USED if board in self._used else self._on(board, level)
            if isinstance(made, Puzzle) and technique and technique not in made.techniques:
                made = Flaw.OTHER
            if isinstance(made, Puzzle):
                self._used.add(board)
                return made
            flaws[board] = made
        causes = [Message(f"flaw.{flaw}", n=n) for flaw, n in Counter(flaws.values()).most_common()]
        facts = {"box": self.box.description, "tries": len(flaws), "causes": listed(causes)}
        if technique:
            raise bad_input("no_drill", technique=technique, **facts)
        raise bad_input("no_puzzle", level=Message(f"level.{level}"), **facts)

    def _on(self, board: Board, level: Level) -> Puzzle | Flaw:
        shots = self._all_shots(board)
        # Trying the cheap techniques first turns most hopeless boards away at once.
        steps = solution(self.box, board, shots, Level.MEDIUM if level is Level.HARD else level)
        if steps is None:
            return Flaw.TOO_HARD if self._rivals.one_of(board) is None else Flaw.TWINS
        if level is Level.HARD:
            shots = self._needed_to_be_unique(board, shots)
        else:
            shots = self._needed_to_be_solved(board, shots, level)
        # Graded as a player will meet it, since the order of the shots can change the steps.
        shots = tuple(sorted(shots, key=lambda shot: shot[0]))
        if (steps := solution(self.box, board, shots, level)) is None:
            return Flaw.TOO_HARD
        if hardest_in(steps) is not level:
            return Flaw.TOO_EASY
        used = {step.technique for step in steps}
        return Puzzle(board, shots, level, [each for each in Technique if each in used])

    def _all_shots(self, board: Board) -> Shots:
        """In random order."""
        shots = list(every_shot(self.box, board))
        self._random.shuffle(shots)
        return distinct(self.box, shots)

    def _needed_to_be_unique(self, board: Board, shots: Shots) -> Shots:
        """None of them can be left out."""
        needed: Shots = ()
        while (rival := self._rivals.one_of(board, needed)) is not None:
            needed += (next(s for s in shots if self.box.fire(rival, s[0]) != s[1]),)
        for shot in needed[:-1]:
            if self._rivals.one_of(board, rest := without(needed, shot)) is None:
                needed = rest
        return needed

    def _needed_to_be_solved(self, board: Board, shots: Shots, level: Level) -> Shots:
        """Most are not needed, so they go in batches. An easy puzzle keeps a few to spare."""
        for size in (8, 3) if level is Level.EASY else (8, 3, 1):
            for batch in list(batches(shots, size)):
                if solution(self.box, board, rest := without(shots, *batch), level):
                    shots = rest
        return shots


def without(shots: Shots, *others: object) -> Shots:
    return tuple(shot for shot in shots if shot not in others)


def batches(shots: Shots, size: int) -> Iterator[Shots]:
    return (shots[i : i + size] for i in range(0, len(shots), size))


def chosen_puzzle(box: Box, choice: Choice, seed: int) -> Puzzle:
    """The day's puzzle takes no notice of `seed`. Raises InputError if the box has none such."""
    level, technique, day = choice
    setter, levels = Setter(box, seed_on(day) if day else seed), list(Level)
    if technique:
        if level and levels.index(level) < levels.index(technique.level):
            raise bad_input("technique_level", technique=technique, level=Message(f"level.{level}"))
        return setter.make(level or technique.level, technique)
    if level is None and day:
        # A box that lacks the day's level still has a puzzle that day.
        for level in levels[levels.index(level_on(day)) : 0 : -1]:
            with suppress(InputError):
                return setter.make(level)
        level = Level.EASY
    return setter.make(level or Level.MEDIUM)


def puzzles_of(
    box: Box,
    level: Level | None,
    count: int,
    seed: int,
    left_out: Callable[[InputError], object] = id,
) -> Iterator[Puzzle]:
    """With no `level`, each in turn, leaving out any that the box turns out not to offer."""
    setter, levels, made = Setter(box, seed), [level] if level else list(Level), 0
    while made < count:
        try:
            yield setter.make(levels[0])
        except InputError as error:
            if not (levels := levels[1:]):
                raise
            left_out(error)
        else:
            levels, made = [*levels[1:], levels[0]], made + 1
