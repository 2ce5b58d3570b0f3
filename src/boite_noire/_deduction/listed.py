"""The candidates, once they are few enough to be listed one by one."""

from functools import cached_property
from itertools import compress
from math import comb

import numpy as np

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Outcome, Shot, Shots
from boite_noire._deduction.batch import Batch, as_set
from boite_noire._deduction.candidates import Deduced, Exits, Weights
from boite_noire._deduction.listing import every_board
from boite_noire._deduction.maze import maze_of
from boite_noire._deduction.partial import Indexes, Partials, pack


class Listed(Deduced):
    def __init__(
        self, box: Box, shots: Shots, batch: Batch, tiers: list[tuple[int, float]]
    ) -> None:
        """`tiers` holds the fitting boards by number of balls: a set, and the weight of each."""
        self.box, self.shots = box, shots
        self._batch = batch
        self._tiers = [(boards, weight) for boards, weight in tiers if boards]
        self._chances: dict[int, dict[Outcome, float]] = {}

    @classmethod
    def of(cls, partials: Partials, shots: Shots) -> "Listed":
        box, boards = partials.box, every_board(partials)
        batch = Batch(maze_of(box.rules, box.grid), boards)
        if len(box.counts) == 1:
            return cls(box, shots, batch, [(batch.everything, 1)])
        balls = boards.sum(axis=0)
        tiers = [(as_set(balls == n), 1 / comb(box.grid.area, n)) for n in box.counts]
        return cls(box, shots, batch, tiers)

    @cached_property
    def count(self) -> int:
        return self._fitting.bit_count()

    @cached_property
    def open_ports(self) -> tuple[int, ...]:
        fired = {port for port, _ in self.shots}
        unfired = (port for port in self.box.grid.ports if port not in fired)
        return tuple(port for port in unfired if self.count > 1 and self._splits(port))

    def _splits(self, port: int) -> bool:
        parts = (boards & self._fitting for boards in self._batch.outcomes(port).values())
        return next(filter(None, parts)) != self._fitting

    def chances(self, port: int) -> dict[Outcome, float]:
        if port not in self._chances:
            shares = ((o, self._share(boards)) for o, boards in self._batch.outcomes(port).items())
            self._chances[port] = {outcome: share for outcome, share in shares if share}
        return self._chances[port]

    def probabilities(self) -> list[float]:
        return [self._share(boards) for boards in self._batch.with_ball]

    def counts(self, port: int) -> dict[Outcome, float]:
        outcomes = self._batch.outcomes(port)
        return {o: (outcomes[o] & self._fitting).bit_count() for o in self.chances(port)}

    def _boards(self, most: int) -> list[Board]:
        """The likeliest first, and then in the order of the outcome table."""
        if not self.count:
            return []
        batch, cells = self._batch, self.box.grid.cells
        members = np.flatnonzero(batch.as_flags(self._fitting))
        flags = np.array([batch.as_flags(boards)[members] for boards in batch.with_ball])
        order = np.lexsort((*pack(flags), -self._weights(members)))[:most]
        return [frozenset(compress(cells, flags[:, i].tolist())) for i in order]

    def exits(self, most: int) -> Exits:
        members = np.flatnonzero(self._batch.as_flags(self._fitting))
        if len(self._tiers) > 1:
            weights = self._weights(members)
            members = np.random.default_rng(0).choice(members, most, p=weights / weights.sum())
        elif len(members) > most:
            members = np.random.default_rng(0).choice(members, most, replace=False)
        return self._batch.exits(members)

    def listed(self, most: int) -> tuple[Exits, Weights] | None:
        if self.count > most:
            return None
        members = np.flatnonzero(self._batch.as_flags(self._fitting))
        return self._batch.exits(members), self._weights(members)

    def after(self, shot: Shot) -> "Listed":
        fitting = self._batch.outcomes(shot[0]).get(shot[1], 0)
        tiers = [(boards & fitting, weight) for boards, weight in self._tiers]
        return Listed(self.box, (*self.shots, shot), self._batch, tiers)

    def certain(self) -> dict[int, bool]:
        fitting = self._fitting
        with_ball = (fitting & boards for boards in self._batch.with_ball)
        return {
            cell: bool(boards) for cell, boards in enumerate(with_ball) if boards in (0, fitting)
        }

    def guess(self) -> Board:
        return self.likeliest(self.probabilities())

    def likeliest(self, probabilities: list[float]) -> Board:
        """Of the likeliest boards here, the one that is expected to have the most cells right."""
        batch, grid = self._batch, self.box.grid
        members = np.flatnonzero(batch.as_flags(self._fitting))
        balls, scores = np.zeros(len(members), np.intp), np.zeros(len(members))
        for boards, probability in zip(batch.with_ball, probabilities, strict=True):
            here = batch.as_flags(boards)[members]
            balls += here
            scores += here * (probability - 0.5)
        # Each number of balls is as likely, so the further from half full, the likelier one board.
        best = 1 << int(members[np.lexsort((scores, abs(2 * balls - grid.area)))[-1]])
        return frozenset(
            c for c, boards in zip(grid.cells, batch.with_ball, strict=True) if boards & best
        )

    @cached_property
    def _fitting(self) -> int:
        return sum(boards for boards, _ in self._tiers)

    @cached_property
    def _total(self) -> float:
        return self._weigh(self._batch.everything)

    def _weights(self, members: Indexes) -> Weights:
        weights, least = np.ones(len(members)), min(weight for _, weight in self._tiers)
        for boards, weight in self._tiers:
            weights[self._batch.as_flags(boards)[members]] = weight / least
        return weights

    def _weigh(self, among: int) -> float:
        return sum((boards & among).bit_count() * weight for boards, weight in self._tiers)

    def _share(self, among: int) -> float:
        return self._weigh(among) / self._total
