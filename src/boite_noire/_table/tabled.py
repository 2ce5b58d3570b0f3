"""Candidates that are rows of the outcome table, for strategies written in Python."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Outcome, Shot, Shots, code_of, outcome_of
from boite_noire._deduction.candidates import Candidates, Exits
from boite_noire._table.fill import ROWS_A_TASK, balls_of
from boite_noire._table.fill_kernel import Ints

FEW = 128
"""Below this many rows, methods of `bytes` beat the fixed cost of a NumPy call."""


class Tabled(Candidates):
    def __init__(self, box: Box, shots: Shots, table: Exits, rows: Ints) -> None:
        self.box, self.shots = box, shots
        self._table, self._rows = table, rows
        self._chances: dict[int, dict[Outcome, float]] = {}

    @property
    def count(self) -> int:
        return len(self._rows)

    @cached_property
    def open_ports(self) -> tuple[int, ...]:
        if self.count <= 1:
            return ()
        return tuple(((self._exits != self._exits[0]).any(axis=0).nonzero()[0] + 1).tolist())

    def chances(self, port: int) -> dict[Outcome, float]:
        if port not in self._chances:
            column, count = self._exits[:, port - 1], self.count
            if count < FEW:
                outcomes = column.tobytes()
                chances = {outcome_of(o): outcomes.count(o) / count for o in sorted(set(outcomes))}
            else:
                sizes = np.bincount(column).tolist()
                chances = {outcome_of(o): n / count for o, n in enumerate(sizes) if n}
            self._chances[port] = chances
        return self._chances[port]

    def probabilities(self) -> list[float]:
        balls = balls_of(self.box, self._rows).ravel()
        return [n / self.count for n in np.bincount(balls, minlength=self.box.grid.area).tolist()]

    def exits(self, most: int) -> Exits:
        exits = self._exits[:, : len(self.box.grid.ports)]
        if self.count <= most:
            return exits
        return exits[np.random.default_rng(0).choice(self.count, most, replace=False)]

    def _boards(self, most: int) -> list[Board]:
        cell = self.box.grid.cells.__getitem__
        return [frozenset(map(cell, row)) for row in balls_of(self.box, self._rows[:most]).tolist()]

    def arrays(self) -> tuple[NDArray[np.int16], Exits]:
        """`[board, ball, (row, column)]`, and the outcomes."""
        cells = np.array(self.box.grid.cells, np.int16)
        boards = np.empty((self.count, self.box.counts[0], 2), np.int16)
        for first in range(0, self.count, ROWS_A_TASK):
            some = slice(first, first + ROWS_A_TASK)
            boards[some] = cells[balls_of(self.box, self._rows[some])]
        return boards, np.ascontiguousarray(self.exits(self.count))

    def after(self, shot: Shot) -> "Tabled":
        rows = self._rows[self._exits[:, shot[0] - 1] == code_of(shot[1])]
        return Tabled(self.box, (*self.shots, shot), self._table, rows)

    @cached_property
    def _exits(self) -> Exits:
        return self._table.take(self._rows, axis=0) if self.shots else self._table
