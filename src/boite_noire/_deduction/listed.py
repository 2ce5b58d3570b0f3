"""The candidates, once they are few enough to be listed one by one."""

from abc import abstractmethod
from functools import cached_property
from itertools import compress
from math import comb
from typing import Self

import numpy as np

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Outcome, Shot, Shots, code_of, outcome_of
from boite_noire._deduction.batch import Flags, all_exits
from boite_noire._deduction.candidates import Candidates, Deduced, Exits, Weights
from boite_noire._deduction.listing import every_board
from boite_noire._deduction.partial import Indexes, Partials, pack
from boite_noire._deduction.split import Cap, narrow_all

FEW = 128
"""Below this many boards, methods of `bytes` beat the fixed cost of a NumPy call."""
TRACED_AT_ONCE = 10_000
"""Boards. A shot is applied to more by splitting partial boards, if they are not traced yet."""


class Rows(Candidates):
    """Candidates with a row of outcomes for each board."""

    is_listed = True
    _weights: "Weights | None" = None

    def __init__(self, box: Box, shots: Shots) -> None:
        self.box, self.shots = box, shots
        self._chances: dict[int, dict[Outcome, float]] = {}

    @property
    @abstractmethod
    def exits(self) -> Exits: ...

    @cached_property
    def open_ports(self) -> tuple[int, ...]:
        if self.count <= 1:
            return ()
        return tuple(((self.exits != self.exits[0]).any(axis=0).nonzero()[0] + 1).tolist())

    def chances(self, port: int) -> dict[Outcome, float]:
        if port not in self._chances:
            shares = self.tally(port, self._weights)
            total = sum(shares.values())
            self._chances[port] = {outcome: share / total for outcome, share in shares.items()}
        return self._chances[port]

    def tally(self, port: int, weights: "Weights | None") -> dict[Outcome, float]:
        column = self.exits[:, port - 1]
        if weights is None and column.nbytes == len(column) < FEW:
            codes = column.tobytes()
            return {outcome_of(code): codes.count(code) for code in sorted(set(codes))}
        return {outcome_of(i): n for i, n in enumerate(np.bincount(column, weights).tolist()) if n}

    def sample(self) -> "tuple[Exits, Weights | None]":
        return self.exits, self._weights

    def _giving(self, shot: Shot) -> Indexes:
        rows: Indexes = (self.exits[:, shot[0] - 1] == code_of(shot[1])).nonzero()[0]
        return rows


class Listed(Rows, Deduced):
    """Boards are written out and traced only when a question needs it."""

    def __init__(
        self, box: Box, shots: Shots, boards: Partials | Flags, exits: "Exits | None" = None
    ) -> None:
        super().__init__(box, shots)
        self._boards_held, self._traced = boards, exits

    @property
    def count(self) -> int:
        boards = self._boards_held
        return boards.count if isinstance(boards, Partials) else int(boards.shape[1])

    @property
    def exits(self) -> Exits:
        if self._traced is None:
            self._traced = all_exits(self.box, self.flags)
        return self._traced

    @cached_property
    def flags(self) -> Flags:
        boards = self._boards_held
        return every_board(boards) if isinstance(boards, Partials) else boards

    @cached_property
    def rarity(self) -> "Weights | None":
        """For each board, how many have its number of balls. None if all have the same."""
        if len(self.box.counts) == 1:
            return None
        area, most = self.box.grid.area, self.box.counts[-1]
        boards = np.array([comb(area, n) * (n in self.box.counts) for n in range(most + 1)], float)
        each: Weights = boards[self.flags.sum(axis=0, dtype=np.uint16)]
        return each if len(each) and each.min() < each.max() else None

    @cached_property
    def _weights(self) -> "Weights | None":  # type: ignore[override]
        return None if self.rarity is None else self.rarity.max() / self.rarity

    def probabilities(self) -> list[float]:
        if (weights := self._weights) is None:
            return [np.count_nonzero(row) / self.count for row in self.flags]
        # Summed alike, so that a certain ball gets exactly 1.
        return [float((weights * row).sum() / weights.sum()) for row in self.flags]

    def counts(self, port: int) -> dict[Outcome, float]:
        return self.tally(port, None)

    def _boards(self, most: int) -> list[Board]:
        """The likeliest first, and then in the order of the outcome table."""
        order = np.lexsort((*pack(self.flags), *([] if self.rarity is None else [self.rarity])))
        return list(map(self._board, order[:most]))

    def _board(self, number: int) -> Board:
        return frozenset(compress(self.box.grid.cells, self.flags[:, number].tolist()))

    def after(self, shot: Shot) -> Self:
        shots, boards = (*self.shots, shot), self._boards_held
        if isinstance(boards, Partials) and self._traced is None and self.count > TRACED_AT_ONCE:
            return type(self)(self.box, shots, narrow_all(boards, [shot], Cap(self.count)))
        rows = self._giving(shot)
        return type(self)(
            self.box, shots, self.flags.take(rows, axis=1), self.exits.take(rows, axis=0)
        )

    def lean(self) -> Self:
        return type(self)(self.box, self.shots, self._boards_held)

    def certain(self) -> dict[int, bool]:
        balls = enumerate(map(np.count_nonzero, self.flags))
        return {cell: bool(n) for cell, n in balls if n in (0, self.count)}

    def guess(self) -> Board:
        return self.likeliest(self.probabilities())

    def likeliest(self, probabilities: list[float]) -> Board:
        """Of the likeliest boards here, the one that is expected to have the most cells right."""
        scores = np.zeros(self.count)
        for row, probability in zip(self.flags, probabilities, strict=True):
            scores += row * (probability - 0.5)
        if self.rarity is not None:
            scores[self.rarity > self.rarity.min()] = -np.inf
        # Rounded, since the last bits of a sum differ from one machine to another.
        return self._board(int(scores.round(9).argmax()))


class Drawn(Listed):
    """A sample, which has each board as often as it is likely."""

    _weights = None

    def joined(self, more: Flags) -> "Drawn":
        exits = np.concatenate([self.exits, all_exits(self.box, more)])
        return Drawn(self.box, self.shots, np.concatenate([self.flags, more], axis=1), exits)
