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
from boite_noire._deduction.split import Cap, TooManyError, narrow_all

if TYPE_CHECKING:
    from boite_noire._deduction.prover import Prover


BUDGET = 2_000_000
"""Partial boards held for an exact figure, on a grid of up to 64 cells; fewer on a larger one."""
ESTIMATING = 100_000
"""Partial boards held for a figure of a report that the budget cannot make exact."""
SHOWING = 12_000
"""The same for someone who waits. As many are held between two rays while they are exact."""
CHOOSING = 4_000
"""Partial boards held between two rays, where only the choice of a port depends on them."""
STALE = 100
"""Thinning starts afresh once the boards have become this many times fewer."""
LISTED_CELLS = 1 << 24
"""Boards are listed once their cells number this many in all: 262,144 boards on 8x8..."""
SMALL_BOX, LISTED_IF_LARGE = 10**8, 60_000
"""...but no more than so many on a box with more boards, where an exact count is slow."""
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


def most_listed(box: Box) -> int:
    most = LISTED_CELLS // box.grid.area
    return most if box.boards <= SMALL_BOX else min(most, LISTED_IF_LARGE)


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
    fresh: float = 1.0
    """The chance of the shots when thinning last started, or was last not needed."""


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
        self.course: dict[Shots, int] = {}
        """The port of highest entropy, at each position met where only such ports were fired."""
        # By the time allowed and not by the clock, so that a seed still repeats the game.
        comfortable = 1 + box.grid.area * box.counts[-1] / 30
        self._haste = min(8, max(1, comfortable / max(seconds_allowed(), 0.001)))

    def __getstate__(self) -> dict[str, object]:
        """The prover cannot be copied, and another is made when it is needed."""
        return {name: value for name, value in vars(self).items() if name != "prover"}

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
        """Apply the `new` shots to the partial boards at hand, and start afresh if they wear thin.

        `whole` spends the whole memory budget on staying exact.
        """
        new = tuple(new)
        shots, partials = before.shots + new, before.partials
        room, fresh = self._room(CHOOSING), before.fresh
        if partials.exact:
            room = self._budget if whole else max(SHOWING, 2 * len(partials) * self._near(before))
            fresh = partials.chance
        found = narrow_all(partials, new, Cap(room, generator("carried", in_order(shots))))
        knowledge = Knowledge(shots, found, before.certain, fresh)
        if found.exact:
            return knowledge
        if not len(found):
            # Thinning may have lost every board that fits. Then the prover supplies one.
            example = self.prover.find(self.prover.fits(shots))
            if example is None:
                return knowledge._replace(partials=replace(found, exact=True))
            cells = {place: cell in example for place, cell in enumerate(self.box.grid.cells)}
            found = replace(Partials.given(self.box, cells), exact=False)
            knowledge = knowledge._replace(partials=found)
        if len(found) < self._room(CHOOSING) / 10 or found.chance * STALE < fresh:
            knowledge = self.restarted(knowledge)
        if not knowledge.partials.exact and self._near(knowledge):
            # Otherwise the order of the shots would decide whether the boards are listed.
            return self.counted(self.proven(knowledge, None))
        return knowledge

    def _near(self, knowledge: Knowledge) -> bool:
        return is_history_free(self.box) and knowledge.partials.count <= 2 * most_listed(self.box)

    def restarted(self, knowledge: Knowledge) -> Knowledge:
        """Where the box is history-free, the same partial boards however the shots were reached."""
        if self.box.grid.area > PROVEN_IN_FULL and is_history_free(self.box):
            unaided = self._estimated(knowledge._replace(certain={}), CHOOSING)
            return unaided._replace(certain=knowledge.certain)
        return self._estimated(self.proven(knowledge, self.limit(QUICK)), CHOOSING)

    def proven(self, knowledge: Knowledge, limit: ProofLimit | None) -> Knowledge:
        """With more certain cells; all of them, if there is no limit to the effort."""
        shots, partials, certain, _ = knowledge
        agreed = partials.agreed()
        if not partials.exact and (doubted := {c: agreed[c] for c in agreed if c not in certain}):
            limits = limit or (None, len(doubted))
            agreed = certain | self.prover.certain(self.prover.fits(shots), doubted, *limits)
        return knowledge._replace(certain=agreed)

    def for_figures(self, knowledge: Knowledge, *, fine: bool) -> Knowledge:
        """Exact if it can be, and else a better estimate than the choice of a port needs."""
        knowledge = self.counted(self.proven(knowledge, self.limit(QUICK)))
        if knowledge.partials.exact:
            return knowledge
        return self._estimated(knowledge, *((ESTIMATING, self._seed) if fine else (SHOWING,)))

    def _estimated(self, knowledge: Knowledge, most: int, seed: int = 0) -> Knowledge:
        """Exact, if `most` partial boards hold all the boards that fit."""
        shots, _, certain, _ = knowledge
        found = afresh(
            self.box, in_order(shots), frozenset(certain.items()), self._room(most), seed
        )
        return Knowledge(shots, found, certain, found.chance) if len(found) else knowledge

    def counted(self, knowledge: Knowledge) -> Knowledge:
        """Exact, if the whole memory budget can make it so."""
        # The copies add up to an estimate of the partial boards needed, seldom too high.
        if knowledge.partials.copies.sum() > 2 * self._budget:
            return knowledge
        shots, _, certain, _ = knowledge = self.proven(knowledge, self.limit(THOROUGH))
        with suppress(TooManyError):
            start = Partials.given(self.box, certain)
            return Knowledge(shots, narrow_all(start, in_order(shots), Cap(self._budget)), certain)
        return knowledge

    def _room(self, most: int) -> int:
        return max(2, int(min(most, self._budget // 4) / self._haste))

    @property
    def _budget(self) -> int:
        return BUDGET // -(-self.box.grid.area // 64)
