"""From shots to the boards that fit: exactly while that is cheap, else by thinning and proofs."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.language import Message
from boite_noire._base.time_limit import seconds_allowed
from boite_noire._box.box import Box
from boite_noire._box.grid import Shot, Shots, code_of
from boite_noire._deduction.partial import Partials
from boite_noire._deduction.split import Cap, TooManyError, narrow_all, rank

if TYPE_CHECKING:
    from boite_noire._deduction.prover import Prover


BUDGET = 2_000_000
"""Partial boards held for an exact figure, on a grid of up to 64 cells; fewer on a larger one."""
ESTIMATING = 100_000
"""Partial boards held for a figure that the budget cannot make exact."""
CHOOSING = 12_000
"""Partial boards held between two rays, where only the choice of a port depends on them."""
LARGE, FAR_FROM_THE_END = 192, 10**7
"""With more cells and more boards left, a third as many are held, since rays are so much longer."""
MOST_BOARDS = 10**290
"""Beyond this, the chance of one board is too small for a float."""
PROVEN_IN_FULL = 64
"""Cells. On a larger grid, a proof that the game can do without is given up when it is hard."""
SAMPLED_UNAIDED = 10**13
"""Boards, as on 12x12 with 8 balls. With more, thinning is too coarse without certain cells."""


class ProofLimit(NamedTuple):
    conflicts: int
    """What the prover may spend on one question..."""
    failures: int
    """...and how many it may leave open before the rest are not asked."""


QUICK = ProofLimit(100, 8)
THOROUGH = ProofLimit(1000, 12)


def is_history_free(box: Box) -> bool:
    """Whether the boards sampled at a position depend on its shots alone.

    Elsewhere a good sample needs certain cells, and which are proven depends on earlier proofs.
    """
    return box.grid.area <= PROVEN_IN_FULL or box.boards <= SAMPLED_UNAIDED


class Knowledge(NamedTuple):
    shots: Shots
    partials: Partials
    certain: dict[int, bool]
    """The cells proven so far."""


def generator(*names: object) -> "np.random.Generator":
    return np.random.default_rng(Random(" ".join(map(str, names))).getrandbits(64))


def in_order(shots: Shots) -> Shots:
    """The same for any order of firing."""
    return tuple(sorted(set(shots), key=lambda shot: (shot[0], code_of(shot[1]))))


@lru_cache(maxsize=1)
def afresh(
    box: Box, shots: Shots, certain: frozenset[tuple[int, bool]], most: int, seed: int
) -> Partials:
    """What fits the shots, thinned if need be. Empty if thinning loses it all, twice."""
    # Starting from the certain cells spares most splits, and makes thinning far more accurate.
    start, rng = Partials.given(box, dict(certain)), generator(seed, "thin", shots)
    found = narrow_all(start, shots, Cap(most, rng))
    return found if len(found) else narrow_all(start, shots, Cap(4 * most, rng))


class Deducer:
    """What all the positions of one game share."""

    def __init__(self, box: Box, seed: int) -> None:
        if box.boards > MOST_BOARDS:
            raise UnfinishedError(Message("error.too_many_boards", box=box.description))
        self.box, self._seed = box, seed
        # By the time allowed and not by the clock, so that a seed still repeats the game.
        comfortable = 1 + box.grid.area * box.counts[-1] / 30
        self._haste = min(8, max(1, comfortable / max(seconds_allowed(), 0.001)))

    @cached_property
    def prover(self) -> "Prover":
        # Loaded here because the default game never needs it.
        from boite_noire._deduction.prover import Prover

        return Prover(self.box)

    def limit(self, limit: ProofLimit) -> ProofLimit | None:
        return limit if self.box.grid.area > PROVEN_IN_FULL else None

    def nothing_known(self) -> Knowledge:
        return Knowledge((), Partials.given(self.box, {}), {})

    def extend(self, before: Knowledge, new: Iterable[Shot], *, whole: bool = False) -> Knowledge:
        """Apply the `new` shots to what fits the others, and start afresh if that is not exact.

        `whole` spends the whole memory budget on staying exact.
        """
        new = tuple(new)
        shots = before.shots + new
        if before.partials.exact:
            with suppress(TooManyError):
                cap = Cap(self._budget if whole else CHOOSING)
                return Knowledge(shots, narrow_all(before.partials, new, cap), before.certain)
        # Mostly too thin to keep, but each cell on which it varies needs no proof.
        most = self._choosing(before.partials)
        room = self._room(most)
        rough = narrow_all(before.partials, new, Cap(room, generator("rough", shots)))
        if not len(rough) and not rough.exact:
            # Thinning may have lost every board that fits. Then the prover supplies one.
            example = self.prover.find(self.prover.fits(shots))
            if example is None:
                return Knowledge(shots, replace(rough, exact=True), before.certain)
            cells = {place: cell in example for place, cell in enumerate(self.box.grid.cells)}
            rough = replace(Partials.given(self.box, cells), exact=False)
        if rough.exact:
            return Knowledge(shots, rough, before.certain)
        knowledge = Knowledge(shots, rough, before.certain)
        # A fresh start would apply absorptions last as well, so it gains little far from the end.
        last = before.shots and all(rank(shot) == 2 for shot in new)
        ample = len(rough) > room / 4 and rough.copies.sum() > 20 * room
        if last and ample and not is_history_free(self.box):
            return knowledge
        return self._estimated(self.proven(knowledge, self.limit(QUICK)), most, 0)

    def proven(self, knowledge: Knowledge, limit: ProofLimit | None) -> Knowledge:
        """With more certain cells; all of them, if there is no limit to the effort."""
        shots, partials, certain = knowledge
        agreed = partials.agreed()
        if not partials.exact and (doubted := {c: agreed[c] for c in agreed if c not in certain}):
            limits = limit or (None, len(doubted))
            agreed = certain | self.prover.certain(self.prover.fits(shots), doubted, *limits)
        return Knowledge(shots, partials, agreed)

    def refined(self, knowledge: Knowledge) -> Knowledge:
        return self._estimated(knowledge, ESTIMATING, self._seed)

    def to_sample(self, knowledge: Knowledge) -> Partials:
        """Where it can be done, the same partial boards however these shots were reached."""
        shots, partials, certain = knowledge
        if not is_history_free(self.box):
            return partials
        if self.box.grid.area > PROVEN_IN_FULL:
            certain = {}
        elif partials.exact:
            certain = partials.agreed()
        return self._estimated(Knowledge(shots, partials, certain), CHOOSING, 0).partials

    def _estimated(self, knowledge: Knowledge, most: int, seed: int) -> Knowledge:
        """Exact, if `most` partial boards hold all the boards that fit."""
        shots, partials, certain = knowledge
        cells = frozenset(certain.items())
        found = afresh(self.box, in_order(shots), cells, self._room(most), seed)
        return Knowledge(shots, found if len(found) else partials, certain)

    def counted(self, knowledge: Knowledge) -> Knowledge:
        """Exact, if the whole memory budget can make it so."""
        # The copies add up to an estimate of the partial boards needed, seldom too high.
        if knowledge.partials.copies.sum() > 2 * self._budget:
            return knowledge
        shots, _, certain = knowledge = self.proven(knowledge, self.limit(THOROUGH))
        try:
            start = Partials.given(self.box, certain)
            return Knowledge(shots, narrow_all(start, shots, Cap(self._budget)), certain)
        except TooManyError:
            return knowledge

    def _room(self, most: int) -> int:
        return max(2, int(min(most, self._budget // 4) / self._haste))

    def _choosing(self, before: Partials) -> int:
        slow = self.box.grid.area > LARGE and not is_history_free(self.box)
        return CHOOSING // 3 if slow and before.count > FAR_FROM_THE_END else CHOOSING

    @property
    def _budget(self) -> int:
        return BUDGET // -(-self.box.grid.area // 64)
