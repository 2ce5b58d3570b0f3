"""From shots to the boards that fit: exactly while that is cheap, else by thinning and proofs."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.language import Message
from boite_noire._base.time_limit import seconds_allowed
from boite_noire._box.grid import Shot, Shots
from boite_noire._box.puzzle import Puzzle
from boite_noire._deduction.partial import Partials
from boite_noire._deduction.split import Cap, TooManyError, narrow_all

if TYPE_CHECKING:
    from boite_noire._deduction.prover import Prover


BUDGET = 2_000_000
"""Partial boards held for an exact figure, on a grid of up to 64 cells; fewer on a larger one."""
ESTIMATING = 100_000
"""Partial boards held for a figure that the budget cannot make exact."""
CHOOSING = 12_000
"""Partial boards held between two rays, where only the choice of a port depends on them."""
MOST_BOARDS = 10**290
"""Beyond this, the chance of one board is too small for a float."""
PROVEN_IN_FULL = 64
"""Cells. On a larger grid, a proof that the game can do without is given up when it is hard."""


class ProofLimit(NamedTuple):
    conflicts: int
    """What the prover may spend on one question..."""
    failures: int
    """...and how many it may leave open before the rest are not asked."""


QUICK = ProofLimit(100, 8)
THOROUGH = ProofLimit(1000, 12)


class Knowledge(NamedTuple):
    shots: Shots
    partials: Partials
    certain: dict[int, bool]
    """The cells proven so far."""


class Deducer:
    """What all the positions of one game share."""

    def __init__(self, puzzle: Puzzle, seed: int) -> None:
        if puzzle.boards > MOST_BOARDS:
            raise UnfinishedError(Message("error.too_many_boards", puzzle=puzzle.description))
        self.puzzle, self._seed = puzzle, seed
        # By the time allowed and not by the clock, so that a seed still repeats the game.
        comfortable = 1 + puzzle.grid.area * puzzle.counts[-1] / 30
        self._haste = min(8, max(1, comfortable / max(seconds_allowed(), 0.001)))

    @cached_property
    def prover(self) -> "Prover":
        # Loaded here because the default game never needs it.
        from boite_noire._deduction.prover import Prover

        return Prover(self.puzzle)

    def rng(self, purpose: str, shots: Shots) -> "np.random.Generator":
        return np.random.default_rng(Random(f"{self._seed} {purpose} {shots}").getrandbits(64))

    def limit(self, limit: ProofLimit) -> ProofLimit | None:
        return limit if self.puzzle.grid.area > PROVEN_IN_FULL else None

    def nothing_known(self) -> Knowledge:
        return Knowledge((), Partials.given(self.puzzle, {}), {})

    def extend(self, before: Knowledge, new: Iterable[Shot]) -> Knowledge:
        """Apply the `new` shots to what fits the others, and start afresh if that is not exact."""
        new = tuple(new)
        shots = before.shots + new
        if before.partials.exact:
            with suppress(TooManyError):
                return Knowledge(
                    shots, narrow_all(before.partials, new, Cap(CHOOSING)), before.certain
                )
        # Too thin to keep, but each cell on which it varies needs no proof.
        rough = narrow_all(
            before.partials, new, Cap(self._room(CHOOSING), self.rng("rough", shots))
        )
        if not len(rough) and not rough.exact:
            # Thinning may have lost every board that fits. Then the prover supplies one.
            example = self.prover.find(self.prover.fits(shots))
            if example is None:
                return Knowledge(shots, replace(rough, exact=True), before.certain)
            cells = {place: cell in example for place, cell in enumerate(self.puzzle.grid.cells)}
            rough = replace(Partials.given(self.puzzle, cells), exact=False)
        if rough.exact:
            return Knowledge(shots, rough, before.certain)
        knowledge = self.proven(Knowledge(shots, rough, before.certain), self.limit(QUICK))
        return self.estimated(knowledge, CHOOSING)

    def proven(self, knowledge: Knowledge, limit: ProofLimit | None) -> Knowledge:
        """With more certain cells; all of them, if there is no limit to the effort."""
        shots, partials, certain = knowledge
        agreed = partials.agreed()
        if not partials.exact and (doubted := {c: agreed[c] for c in agreed if c not in certain}):
            limits = limit or (None, len(doubted))
            agreed = certain | self.prover.certain(self.prover.fits(shots), doubted, *limits)
        return Knowledge(shots, partials, agreed)

    def estimated(self, knowledge: Knowledge, most: int) -> Knowledge:
        """Exact, if `most` partial boards hold all the boards that fit."""
        shots, partials, certain = knowledge
        rng, most = self.rng("thin", shots), self._room(most)
        # Starting from the certain cells spares most splits, and makes thinning far more accurate.
        start = Partials.given(self.puzzle, certain)
        for room in (most, 4 * most):
            if len(found := narrow_all(start, shots, Cap(room, rng))):
                return Knowledge(shots, found, certain)
        return Knowledge(shots, partials, certain)

    def counted(self, knowledge: Knowledge) -> Knowledge:
        """Exact, if the whole memory budget can make it so."""
        # The copies add up to an estimate of the partial boards needed, seldom too high.
        if knowledge.partials.copies.sum() > 2 * self._budget:
            return knowledge
        shots, _, certain = knowledge = self.proven(knowledge, self.limit(THOROUGH))
        try:
            start = Partials.given(self.puzzle, certain)
            return Knowledge(shots, narrow_all(start, shots, Cap(self._budget)), certain)
        except TooManyError:
            return knowledge

    def _room(self, most: int) -> int:
        return max(2, int(min(most, self._budget // 4) / self._haste))

    @property
    def _budget(self) -> int:
        return BUDGET // -(-self.puzzle.grid.area // 64)
