"""Cells that are known, or supposed, to hold a ball or to be empty."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_
from typing import NamedTuple

from boite_noire._box.grid import Cell, Grid


class Known(NamedTuple):
    """Two sets of cells, with one bit for each cell in reading order."""

    balls: int = 0
    empty: int = 0

    @classmethod
    def of(cls, certain: dict[int, bool]) -> "Known":
        balls = sum(1 << place for place, ball in certain.items() if ball)
        return cls(balls, sum(1 << place for place in certain) - balls)

    @property
    def cells(self) -> int:
        return self.balls | self.empty

    def plus(self, other: "Known") -> "Known":
        return Known(self.balls | other.balls, self.empty | other.empty)

    def beyond(self, other: "Known") -> "Known":
        return Known(self.balls & ~other.balls, self.empty & ~other.empty)

    def among(self, cells: int) -> "Known":
        return Known(self.balls & cells, self.empty & cells)

    @property
    def opposite(self) -> "Known":
        return Known(self.empty, self.balls)

    def one_by_one(self) -> list["Known"]:
        """The balls come first."""
        return [self.among(bit) for cells in self for bit in bits_of(cells)]


NOTHING = Known()


def shared(several: Iterable[Known]) -> Known:
    """What they all say. There must be at least one."""
    return Known(*(reduce(and_, sets) for sets in zip(*several, strict=True)))


def bits_of(cells: int) -> Iterator[int]:
    while cells:
        yield (lowest := cells & -cells)
        cells ^= lowest


def cells_of(grid: Grid, cells: int) -> list[Cell]:
    return [grid.cells[bit.bit_length() - 1] for bit in bits_of(cells)]


def bits_for(grid: Grid, cells: Iterable[Cell]) -> int:
    return sum({1 << grid.place(cell) for cell in cells})


def every_cell(grid: Grid) -> int:
    return (1 << grid.area) - 1
