"""One picture of an argument, for the terminal, the page and the manual alike."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

from boite_noire._box.grid import Cell, Grid, Shots
from boite_noire._box.tracer import Ray
from boite_noire._reasons.known import NOTHING, Known, cells_of, shared


class Sign(StrEnum):
    """What a cell shows."""

    BALL = auto()
    EMPTY = auto()
    NEW_BALL = auto()
    NEW_EMPTY = auto()
    SUPPOSED_BALL = auto()
    SUPPOSED_EMPTY = auto()
    KEPT_CLEAR = auto()
    """The case's ways need it empty."""
    MAYBE = auto()
    """Some of the ways that are drawn have a ball there."""


class Role(StrEnum):
    """What a path stands for. Later ones are drawn on top."""

    EARLIER = auto()
    """A way that the case takes for granted."""
    DETOUR = auto()
    """Where further balls could send the failing ray."""
    WAY = auto()
    FAILING = auto()


class Sketch(NamedTuple):
    grid: Grid
    known: Known
    """What was settled before the step."""
    shots: Shots = ()
    """Those to point out."""
    supposed: Known = NOTHING
    tried: int = 0
    """The cell about which the argument makes its supposition."""
    settled: Known = NOTHING
    watched: int = 0
    """The cells on which the cases will turn out to agree."""
    maybe: int = 0
    paths: tuple[tuple[Ray, Role], ...] = ()

    @property
    def ports(self) -> set[int]:
        return {port for shot in self.shots for port in shot if port}

    @property
    def signs(self) -> dict[Cell, Sign]:
        layers = {
            Sign.MAYBE: self.maybe,
            Sign.KEPT_CLEAR: self.supposed.empty,
            Sign.SUPPOSED_EMPTY: self.supposed.empty & self.tried,
            Sign.SUPPOSED_BALL: self.supposed.balls,
            Sign.BALL: self.known.balls,
            Sign.EMPTY: self.known.empty,
            Sign.NEW_BALL: self.settled.balls,
            Sign.NEW_EMPTY: self.settled.empty,
        }
        return {cell: sign for sign, bits in layers.items() for cell in cells_of(self.grid, bits)}

    def rays(self, role: Role) -> list[Ray]:
        return [ray for ray, its_role in self.paths if its_role is role]

    def drawing(self, role: Role, rays: Iterable[Ray]) -> "Sketch":
        """With these rays too. A new way or a failing ray puts the ways so far behind it."""
        kept = [(ray, Role.EARLIER if old is Role.WAY else old) for ray, old in self.paths]
        paths = dict.fromkeys([*kept, *((ray, role) for ray in rays)])
        return self._replace(paths=tuple(sorted(paths, key=lambda path: list(Role).index(path[1]))))


def either(sketches: Sequence[Sketch]) -> Sketch:
    """One picture for cases that have the same paths, and differ in a ball that causes them."""
    maybe = reduce(or_, (sketch.maybe | sketch.supposed.balls for sketch in sketches))
    return sketches[0]._replace(supposed=shared(each.supposed for each in sketches), maybe=maybe)
