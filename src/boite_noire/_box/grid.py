"""Cells, ports and headings.

Cells are (row, column) from 1. Ports run counter-clockwise from the top of the left side,
and each stands on a square just outside the grid:

        10  9  8
     1   .  .  .   7
     2   .  .  .   6
         3  4  5
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import index
from typing import Any, TypeAlias, TypeVar

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message

T = TypeVar("T")

Cell: TypeAlias = tuple[int, int]
Heading: TypeAlias = tuple[int, int]
Board: TypeAlias = frozenset[Cell]
Outcome: TypeAlias = int | None
"""The exit port, or None for an absorbed ray."""
Shot: TypeAlias = tuple[int, Outcome]
Shots: TypeAlias = tuple[Shot, ...]

EAST, WEST, NORTH, SOUTH = HEADINGS = (0, 1), (0, -1), (-1, 0), (1, 0)
LONGEST_SIDE = 64


def code_of(outcome: Outcome) -> int:
    """An outcome as arrays, trees and other programs hold it: 0 for an absorbed ray."""
    return outcome or 0


def outcome_of(code: int) -> Outcome:
    return code or None


def left_of(heading: Heading) -> Heading:
    return -heading[1], heading[0]


def right_of(heading: Heading) -> Heading:
    return heading[1], -heading[0]


def whole(value: Any) -> int:
    """`value` as a plain int. Raises TypeError for a float, a string or a bool."""
    if isinstance(value, bool):
        raise TypeError(value)
    return index(value)


def cell_name(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"


def shot_message(shot: Shot) -> Message:
    entry, outcome = shot
    if outcome is None:
        return Message("shot.absorbed", entry=entry)
    return Message("shot.exit", entry=entry, exit=outcome)


def outcome_message(shot: Shot) -> Message:
    entry, outcome = shot
    if outcome is None or outcome == entry:
        return Message("outcome.reflected" if outcome else "outcome.absorbed")
    return Message("outcome.exit", exit=outcome)


@dataclass(frozen=True)
class Grid:
    rows: int
    columns: int

    @classmethod
    def of(cls, size: Any) -> "Grid":
        """The grid for a (rows, columns) pair that comes from a user."""
        try:
            rows, columns = map(whole, size)
        except (TypeError, ValueError):
            raise bad_input("size_pair", value=repr(size)) from None
        if not (1 <= rows <= LONGEST_SIDE and 1 <= columns <= LONGEST_SIDE):
            raise bad_input("size_range", size=f"{rows}x{columns}", most=LONGEST_SIDE)
        return cls(rows, columns)

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}"

    def __contains__(self, cell: Cell) -> bool:
        return 1 <= cell[0] <= self.rows and 1 <= cell[1] <= self.columns

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """In reading order. The fast code calls a cell by its place in this tuple."""
        return tuple((r, c) for r in range(1, self.rows + 1) for c in range(1, self.columns + 1))

    def place(self, cell: Cell) -> int:
        return (cell[0] - 1) * self.columns + cell[1] - 1

    def in_rows(self, values: Sequence[T]) -> tuple[tuple[T, ...], ...]:
        """One value a cell, from reading order to rows of columns."""
        return tuple(tuple(values[i : i + self.columns]) for i in range(0, self.area, self.columns))

    @cached_property
    def ports(self) -> range:
        return range(1, 2 * (self.rows + self.columns) + 1)

    def start(self, port: int) -> tuple[Cell, Heading]:
        """The square where a port stands, and the way it fires."""
        rows, columns = self.rows, self.columns
        if port <= rows:
            return (port, 0), EAST
        if port <= rows + columns:
            return (rows + 1, port - rows), NORTH
        if port <= 2 * rows + columns:
            return (2 * rows + columns + 1 - port, columns + 1), WEST
        return (0, 2 * (rows + columns) + 1 - port), SOUTH

    @cached_property
    def port_at(self) -> dict[Cell, int]:
        return {self.start(port)[0]: port for port in self.ports}

    @property
    def rotation(self) -> int:
        """How far port numbers move in the smallest turn that lays the grid on itself."""
        return self.rows if self.rows == self.columns else self.rows + self.columns

    def check_port(self, port: Any) -> int:
        try:
            if whole(port) in self.ports:
                return whole(port)
        except TypeError:
            pass
        raise bad_input("port", port=repr(port), size=self, last=self.ports[-1])

    def check_shot(self, shot: Any) -> Shot:
        try:
            entry, outcome = shot
        except (TypeError, ValueError):
            raise bad_input("shot_pair", value=repr(shot)) from None
        return self.check_port(entry), None if outcome is None else self.check_port(outcome)

    def check_board(self, cells: Iterable[Any]) -> Board:
        board: set[Cell] = set()
        for value in cells:
            board.add(self.check_new_cell(value, board))
        return frozenset(board)

    def check_new_cell(self, value: Any, taken: set[Cell]) -> Cell:
        try:
            row, column = map(whole, value)
        except (TypeError, ValueError):
            raise bad_input("cell_pair", value=repr(value)) from None
        cell = row, column
        if cell not in self:
            raise bad_input("cell", cell=cell_name(cell), rows=self.rows, columns=self.columns)
        if cell in taken:
            raise bad_input("cell_twice", cell=cell_name(cell))
        return cell
