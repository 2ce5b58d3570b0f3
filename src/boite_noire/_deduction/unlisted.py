"""The candidates while they are too many to list: partial boards count, the prover decides."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from boite_noire._candidates import Deduced
from boite_noire._deduction.batch import Batch
from boite_noire._deduction.listed import Listed
from boite_noire._deduction.listing import sample_boards
from boite_noire._deduction.maze import maze_of
from boite_noire._deduction.partial import Partials
from boite_noire._deduction.split import Cap, TooManyError, narrow, outcome_chances
from boite_noire._grid import Board, Shot
from boite_noire._puzzle import Puzzle

if TYPE_CHECKING:
    from boite_noire._deduction.prover import Prover

BUDGET = 2_000_000
"""Partial boards held for an exact figure, on a grid of up to 64 cells; fewer on a larger one."""
ESTIMATING = 100_000
"""Partial boards held for a figure that the budget cannot make exact."""
CHOOSING = 12_000
"""Partial boards held between two rays, where only the choice of a port depends on them."""
LISTED_CELLS = 1 << 24
"""Boards are listed once their cells number this many in all: 262,144 boards on 8x8."""
SAMPLE = 8_000
"""Boards drawn to estimate the chances of a port's outcomes."""


class Inquiry:
    """What all the positions of one game share."""

    def __init__(self, puzzle: Puzzle, seed: int) -> None:
        self.puzzle, self._seed = puzzle, seed

    @cached_property
    def prover(self) -> "Prover":
        # Loaded here because the default game never needs it.
        from boite_noire._deduction.prover import Prover

        return Prover(self.puzzle)

    def dice(self, purpose: str, shots: tuple[Shot, ...]) -> "np.random.Generator":
        return np.random.default_rng(Random(f"{self._seed} {purpose} {shots}").getrandbits(64))

    def start(self, shots: tuple[Shot, ...]) -> Deduced:
        return self.extend(Partials.given(self.puzzle, {}), shots, shots, frozenset())

    def extend(
        self,
        partials: Partials,
        new: Iterable[Shot],
        shots: tuple[Shot, ...],
        closed: frozenset[int],
    ) -> Deduced:
        """Apply the `new` shots to what fits the others, or start afresh if that is not exact."""
        if partials.exact:
            try:
                return self.hold(narrow_all(partials, new, Cap(CHOOSING)), shots, closed)
            except TooManyError:
                pass
        example = self.prover.find(self.prover.fits(shots))
        if example is None:
            return self.hold(replace(partials.take(np.arange(0)), exact=True), shots, closed)
        certain = self.prover.certain(self.prover.fits(shots), example)
        return self.hold(self.estimate(shots, certain, CHOOSING), shots, closed, certain)

    def estimate(self, shots: tuple[Shot, ...], certain: dict[int, bool], most: int) -> Partials:
        """At least one of the boards that fit, and all of them if `most` partial boards do."""
        dice = self.dice("thin", shots)
        # Starting from the certain cells spares most splits, and makes thinning far more accurate.
        start = Partials.given(self.puzzle, certain)
        for room in (most, 4 * most):
            if len(partials := narrow_all(start, shots, Cap(room, dice))):
                return partials
        # Thinning lost every board that fits, so the prover supplies one.
        example = self.prover.find(self.prover.fits(shots)) or frozenset()
        cells = {place: cell in example for place, cell in enumerate(self.puzzle.grid.cells)}
        return replace(Partials.given(self.puzzle, cells), exact=False)

    def hold(
        self,
        partials: Partials,
        shots: tuple[Shot, ...],
        closed: frozenset[int],
        certain: dict[int, bool] | None = None,
    ) -> Deduced:
        if partials.exact and partials.count * self.puzzle.grid.area <= LISTED_CELLS:
            return Listed.of(partials, shots)
        return Unlisted(self, partials, shots, closed, certain)


def narrow_all(partials: Partials, shots: Iterable[Shot], cap: Cap) -> Partials:
    # Exits say the most and split the least; absorptions are the opposite.
    for port, outcome in sorted(shots, key=lambda shot: (shot[1] is None, shot[1] == shot[0])):
        partials = narrow(partials, port, outcome or 0, cap)
    return partials


class Unlisted(Deduced):
    def __init__(
        self,
        inquiry: Inquiry,
        partials: Partials,
        shots: tuple[Shot, ...],
        closed: frozenset[int],
        certain: dict[int, bool] | None,
    ) -> None:
        """`closed` are ports already proven to have one outcome."""
        self.puzzle, self.shots = inquiry.puzzle, shots
        self._inquiry, self._partials, self._certain = inquiry, partials, certain
        self._closed = closed | {port for port, _ in shots}

    @property
    def count(self) -> int:
        return self._partials.count

    @property
    def exact(self) -> bool:
        return self._partials.exact

    @property
    def has_exact_chances(self) -> bool:
        return bool(self._opening)

    @cached_property
    def open_ports(self) -> tuple[int, ...]:
        unproven = (port for port in self.puzzle.grid.ports if port not in self._closed)
        ports = tuple(filter(self._is_open, unproven))
        self._closed = frozenset(self.puzzle.grid.ports).difference(ports)
        return ports

    def chances(self, port: int) -> dict[int, float]:
        return self._opening.get(port) or self._sample.chances(port)

    def probabilities(self) -> list[float]:
        certain = self.certain()
        shares = self._partials.probabilities().tolist()
        # Only a proof may give 0 or 1, not rounding, nor a board that thinning dropped.
        return [
            float(certain[cell]) if cell in certain else min(max(share, 1e-300), 1 - 1e-15)
            for cell, share in enumerate(shares)
        ]

    def exits(self, most: int) -> NDArray[np.uint8]:
        return self._sample.exits(most)

    def after(self, shot: Shot) -> Deduced:
        return self._inquiry.extend(self._partials, [shot], (*self.shots, shot), self._closed)

    def certain(self) -> dict[int, bool]:
        if self._certain is None:
            prover = self._inquiry.prover
            example = self._sample.guess()
            self._certain = prover.certain(prover.fits(self.shots), example)
        return self._certain

    def guess(self) -> Board:
        return self._sample.likeliest(self.probabilities())

    def refined(self) -> Deduced:
        if self.exact:
            return self
        inquiry, certain = self._inquiry, self.certain()
        budget = BUDGET // len(self._partials.known)
        # The copies add up to an estimate of the partial boards needed, seldom too high.
        if self._partials.copies.sum() <= 2 * budget:
            try:
                partials = narrow_all(Partials.given(self.puzzle, certain), self.shots, Cap(budget))
                return inquiry.hold(partials, self.shots, self._closed, certain)
            except TooManyError:
                pass
        partials = inquiry.estimate(self.shots, certain, ESTIMATING)
        return inquiry.hold(partials, self.shots, self._closed, certain)

    def _is_open(self, port: int) -> bool:
        outcome, *others = self.chances(port)
        if others:
            return True
        prover = self._inquiry.prover
        return (
            prover.find(prover.fits(self.shots) + prover.avoids((port, outcome or None)))
            is not None
        )

    @cached_property
    def _sample(self) -> Listed:
        boards = sample_boards(self._partials, SAMPLE, self._inquiry.dice("sample", self.shots))
        batch = Batch(maze_of(self.puzzle.rules, self.puzzle.grid), boards)
        return Listed(self.puzzle, self.shots, batch, [(batch.everything, 1)])

    @cached_property
    def _opening(self) -> dict[int, dict[int, float]]:
        """Exact chances for the first ray if they are cheap: ports a rotation apart are alike."""
        if self.shots:
            return {}
        step, last = self.puzzle.grid.rotation, self.puzzle.grid.ports[-1]
        try:
            side = [outcome_chances(self._partials, p, Cap(CHOOSING)) for p in range(1, step + 1)]
        except TooManyError:
            return {}
        return {
            port + turn: {o and (o - 1 + turn) % last + 1: share for o, share in chances.items()}
            for turn in range(0, last, step)
            for port, chances in enumerate(side, 1)
        }
