"""Candidates that are rows of the outcome table, for strategies written in Python."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, Shots
from boite_noire._deduction.budget import most_listed
from boite_noire._deduction.candidates import Candidates, Exits
from boite_noire._deduction.deduce import deduce
from boite_noire._deduction.listed import Rows
from boite_noire._table.fill import ROWS_A_TASK, balls_of
from boite_noire._table.fill_kernel import Ints


class Tabled(Rows):
    def __init__(self, box: Box, shots: Shots, table: Exits, rows: Ints) -> None:
        super().__init__(box, shots)
        self._table, self.rows = table, rows

    @property
    def count(self) -> int:
        return len(self.rows)

    @cached_property
    def exits(self) -> Exits:
        rows = self._table.take(self.rows, axis=0) if self.shots else self._table
        return rows[:, : len(self.box.grid.ports)]

    def in_a_game(self) -> Candidates:
        return self if self.count <= most_listed(self.box) else deduce(self.box, self.shots, 0)

    def probabilities(self) -> list[float]:
        balls = balls_of(self.box, self.rows).ravel()
        return [n / self.count for n in np.bincount(balls, minlength=self.box.grid.area).tolist()]

    def _boards(self, most: int) -> list[Board]:
        cell = self.box.grid.cells.__getitem__
        return [frozenset(map(cell, row)) for row in balls_of(self.box, self.rows[:most]).tolist()]

    def arrays(self) -> tuple[NDArray[np.int16], Exits]:
        """`[board, ball, (row, column)]`, and the outcomes."""
        cells = np.array(self.box.grid.cells, np.int16)
        boards = np.empty((self.count, self.box.counts[0], 2), np.int16)
        for first in range(0, self.count, ROWS_A_TASK):
            some = slice(first, first + ROWS_A_TASK)
            boards[some] = cells[balls_of(self.box, self.rows[some])]
        return boards, np.ascontiguousarray(self.exits)

    def after(self, shot: Shot) -> "Tabled":
        return Tabled(self.box, (*self.shots, shot), self._table, self.rows[self._giving(shot)])
