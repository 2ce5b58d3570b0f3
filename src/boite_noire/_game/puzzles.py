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
from boite_noire._reasons.one_ray import FEW_PLACES
from boite_noire._reasons.phrases import listed
from boite_noire._reasons.steps import Level, Step, Technique, hardest_in
from boite_noire._reasons.ways import distinct

HARD_STEPS = 4
"""Beyond these, a puzzle is a chore."""
FEWEST_TRIES, MOST_TRIES, PATIENCE = 8, 120, 20_000
"""Boards that may fail in a row: the patience, divided by the cells and by the balls."""
TRIES_A_LEVEL = 16
"""Before a technique is looked for in harder puzzles."""
NEAR_MISS = 0.25
"""What a hard puzzle counts for if it only lacks the technique, which the next may well have."""
WEEK = *[Level.EASY] * 2, *[Level.MEDIUM] * 3, *[Level.HARD] * 2
"""The level of the day's puzzle, from Monday."""


class Puzzle(NamedTuple):
    board: Board
    shots: Shots
    """In the order of their ports."""
    level: Level
    techniques: list[Technique]
    """Those that its solution uses, from the easiest."""
    day: date | None = None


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

    def make(self, level: Level | None, technique: Technique | None = None) -> Puzzle:
        """With no `level`, the technique's own is tried first, and then the harder ones.

        Raises InputError, with the flaws found, if too many boards in a row give none.
        """
        levels, flaws = levels_for(self.box, level, technique), dict[Board, Flaw]()
        tried, failures = set[tuple[Board, Level]](), 0.0
        while failures < self.tries:
            level = levels[min(int(failures) // TRIES_A_LEVEL, len(levels) - 1)]
            board = self.box.deal(self._random)[0]
            is_new = board not in self._used and (board, level) not in tried
            made = self._on(board, level, technique) if is_new else Flaw.USED
            if isinstance(made, Puzzle):
                self._used.add(board)
                return made
            failures += NEAR_MISS if made is Flaw.OTHER and level is Level.HARD else 1
            flaws.setdefault(board, made)
            tried.add((board, level))
        causes = [Message(f"flaw.{flaw}", n=n) for flaw, n in Counter(flaws.values()).most_common()]
        facts = {"box": self.box.description, "tries": len(flaws), "causes": listed(causes)}
        if technique:
            raise bad_input("no_drill", technique=technique.named, **facts)
        raise bad_input("no_puzzle", level=levels[0].named, **facts)

    def _on(self, board: Board, level: Level, technique: Technique | None) -> Puzzle | Flaw:
        shots = self._all_shots(board)
        if technique is Technique.LAST_CELLS and board:
            shots = self._blind_to_a_ball(board, shots)
        # Trying the cheap techniques first turns most hopeless boards away at once.
        steps = solution(self.box, board, shots, Level.MEDIUM if level is Level.HARD else level)
        if steps is None:
            return Flaw.TOO_HARD if self._rivals.one_of(board) is None else Flaw.TWINS
        if level is Level.HARD:
            shots = self._needed_to_be_unique(board, shots)
        else:
            shots = self._needed_to_be_solved(board, shots, level, technique)
        # Graded as a player will meet it, since the order of the shots can change the steps.
        shots = tuple(sorted(shots, key=lambda shot: shot[0]))
        if (steps := solution(self.box, board, shots, level)) is None:
            return Flaw.TOO_HARD
        if hardest_in(steps) is not level:
            return Flaw.TOO_EASY
        used = techniques_in(steps)
        return (
            Flaw.OTHER if technique and technique not in used else Puzzle(board, shots, level, used)
        )

    def _blind_to_a_ball(self, board: Board, shots: Shots) -> Shots:
        """Those that the least seen ball does not change, so that only counting can find it."""
        unchanged = (
            tuple(shot for shot in shots if self.box.fire(board - {ball}, shot[0]) == shot[1])
            for ball in sorted(board)
        )
        return max(unchanged, key=len)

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

    def _needed_to_be_solved(
        self, board: Board, shots: Shots, level: Level, technique: Technique | None
    ) -> Shots:
        """Most are not needed, so they go in batches. An easy puzzle keeps a few to spare.

        Once the solution uses the technique, no shot goes that would end this.
        """
        used = False
        for size in (8, 3) if level is Level.EASY else (8, 3, 1):
            for batch in list(batches(shots, size)):
                steps = solution(self.box, board, rest := without(shots, *batch), level)
                if steps and (uses := technique in techniques_in(steps)) >= used:
                    shots, used = rest, uses
        return shots


def techniques_in(steps: list[Step]) -> list[Technique]:
    return [each for each in Technique if any(step.technique is each for step in steps)]


def levels_for(box: Box, level: Level | None, technique: Technique | None) -> list[Level]:
    """Those to try. Raises InputError for what is known to be impossible without a search."""
    if technique is None:
        return [level or Level.MEDIUM]
    levels = list(Level)[list(Level).index(technique.level) :]
    if level and level not in levels:
        raise bad_input("technique_level", technique=technique.named, level=level.named)
    # A way that takes the only ball is a whole board, so listing each ray's ways tells all.
    listing = Technique.EVERY_WAY if max(box.size) <= FEW_PLACES else Technique.MANY_WAYS
    beyond = list(Technique).index(technique) > list(Technique).index(Technique.EVERY_WAY)
    if box.counts[-1] == 1 and beyond and technique is not listing:
        raise bad_input("one_ball", technique=technique.named)
    return [level] if level else levels


def without(shots: Shots, *others: object) -> Shots:
    return tuple(shot for shot in shots if shot not in others)


def batches(shots: Shots, size: int) -> Iterator[Shots]:
    return (shots[i : i + size] for i in range(0, len(shots), size))


def puzzle_on(box: Box, day: date) -> Puzzle:
    """The same for everyone. A box that lacks the day's level has an easier puzzle that day."""
    setter, levels = Setter(box, seed_on(day)), list(Level)
    for level in levels[levels.index(WEEK[day.weekday()]) : 0 : -1]:
        with suppress(InputError):
            return setter.make(level)._replace(day=day)
    return setter.make(Level.EASY)._replace(day=day)


def chosen_puzzles(box: Box, choice: Choice, seed: int) -> Iterator[Puzzle]:
    """The one that is asked for, and those that follow it. Raises InputError if there is none."""
    setter = Setter(box, seed)
    while True:
        level, technique, day = choice
        yield (puzzle := puzzle_on(box, day) if day else setter.make(level, technique))
        choice = choice.following(puzzle.level)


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
