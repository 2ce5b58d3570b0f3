"""A step of an explanation: its technique, its argument, and the cells that it settles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from math import sqrt
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, Shots
from boite_noire._reasons.known import Known, cells_of

SETTING_OUT = 6
"""The effort of any step, before its first case."""
BALL = 12
"""A ball is worth this many empty cells to the player."""
MOST_SETS = 8
"""The ways with several new balls that one list names. More are only summed up."""
MOST_TANGLED = 2
"""The ways with three new balls or more that a person can be expected to think of."""


class Level(StrEnum):
    EASY = auto()
    MEDIUM = auto()
    HARD = auto()

    @property
    def named(self) -> Message:
        return Message(f"level.{self}")


class Technique(StrEnum):
    """From the easiest. The manual teaches each under the same name."""

    ALL_PLACED = auto()
    LAST_CELLS = auto()
    WAY_IN = auto()
    ONE_WAY = auto()
    FEW_BALLS = auto()
    EVERY_WAY = auto()
    WRONG_TURN = auto()
    MANY_WAYS = auto()
    DEAD_END = auto()
    CROSS_CHECK = auto()
    TOGETHER = auto()
    SUPPOSE = auto()
    BOARDS_LEFT = auto()
    """No short argument was found."""

    @property
    def named(self) -> Message:
        return Message(f"technique.{self}")

    @property
    def level(self) -> Level:
        order = list(Technique).index
        if order(self) <= order(Technique.ONE_WAY):
            return Level.EASY
        return Level.MEDIUM if order(self) <= order(Technique.WRONG_TURN) else Level.HARD


class Case(NamedTuple):
    """A way of some ray, or a cell that is supposed to be otherwise than it is."""

    known: Known
    """All that holds in this case."""
    then: "Ways | None" = None
    """What becomes of another ray in this case."""


class Ways(NamedTuple):
    """Every way of a ray. If it has none it is blocked, which rules out the case that led here."""

    shot: Shot
    cases: tuple[Case, ...] = ()


def shots_in(cases: tuple[Case, ...]) -> Iterator[Shot]:
    for case in cases:
        if case.then:
            yield case.then.shot
            yield from shots_in(case.then.cases)


def left_standing(cases: tuple[Case, ...]) -> list[Known]:
    return [
        known
        for case in cases
        for known in (left_standing(case.then.cases) if case.then else [case.known])
    ]


def blocked_in(cases: tuple[Case, ...]) -> Iterator[tuple[Shot, Known]]:
    """Each ray that is left with no way, and the case that leaves it so."""
    for known, then in cases:
        if then:
            yield from blocked_in(then.cases) if then.cases else [(then.shot, known)]


def has_long_list(cases: tuple[Case, ...], known: Known) -> bool:
    """Whether some list of ways is past checking by eye, and must be taken on trust."""
    balls = [case.known.beyond(known).balls.bit_count() for case in cases]
    several, tangled = (sum(count > most for count in balls) for most in (1, 2))
    below = (has_long_list(case.then.cases, case.known) for case in cases if case.then)
    return several > MOST_SETS or tangled > MOST_TANGLED or any(below)


@dataclass(frozen=True)
class Step:
    box: Box
    technique: Technique
    before: Known
    """What the earlier steps have settled."""
    found: Known
    about: Shots = ()
    """The ray whose ways the cases are. With none, the cases are suppositions."""
    cases: tuple[Case, ...] = ()
    effort: int = 0
    """Roughly how many things a reader must check."""
    boards: tuple[Board, ...] = ()
    """Where there is no argument, every board that fits, if they are few."""

    @property
    def shots(self) -> Shots:
        return tuple(dict.fromkeys((*self.about, *shots_in(self.cases))))

    @property
    def balls(self) -> Board:
        return frozenset(cells_of(self.box.grid, self.found.balls))

    @property
    def empty(self) -> Board:
        return frozenset(cells_of(self.box.grid, self.found.empty))

    @property
    def cost(self) -> float:
        """The effort for what it gains, so that one longer step beats twenty that tell little."""
        return (SETTING_OUT + self.effort) / worth(self.found)


def hardest_in(steps: Iterable[Step]) -> Level:
    return max((step.technique.level for step in steps), key=list(Level).index)


def worth(found: Known) -> float:
    return sqrt(BALL * found.balls.bit_count() + found.empty.bit_count())
