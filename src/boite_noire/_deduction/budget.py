"""From shots to the boards that fit: exactly while that is cheap, else by thinning and proofs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.language import Message
from boite_noire._base.time_limit import seconds_allowed
from boite_noire._box.box import Box
from boite_noire._box.grid import Shot, Shots, code_of
from boite_noire._deduction.partial import Floats, Partials
from boite_noire._deduction.split import Cap, TooManyError, narrow_all

if TYPE_CHECKING:
    from boite_noire._deduction.prover import Prover


BUDGET = 2_000_000
"""Partial boards held for an exact figure, on a grid of up to 64 cells; fewer on a larger one."""
ESTIMATING = 100_000
"""Partial boards held for a figure of a report that the budget cannot make exact."""
SHOWING = 12_000
"""The same for someone who waits. As many are held between two rays while they are exact."""
CHOOSING = 3_000
"""Partial boards held between two rays, where only the choice of a port depends on them."""
WORN_CHANCE, WORN_SIZE = 100, 10
"""Thinning starts afresh once the boards, or the partial boards, are so many times fewer."""
SCANT, SOUND = 10, 0.02
"""It tries again, patiently, if it fills only one part in so many and has a larger error."""
DOUBT = 0.05
"""The share of its usual chance that thinning leaves to what it has not seen in a cell."""
LISTED_CELLS = 1 << 24
"""Boards are listed once their cells number this many in all: 262,144 boards on 8x8..."""
SMALL_BOX, LISTED_IF_LARGE = 10**8, 60_000
"""...but no more than so many on a box with more boards, where an exact count is slow."""
MOST_BOARDS = 10**290
"""Beyond this, the chance of one board is too small for a float."""
PROVEN_IN_FULL = 64
"""Cells. On a larger grid, a proof that the game can do without is given up when it is hard."""
COUNTED_EARLY = 10**13
"""Boards, as on 12x12 with 8 balls. With more, an exact count is slow until the game is over."""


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
    """Whether the boards sampled or listed at a position depend on its shots alone.

    Elsewhere a count needs certain cells, and which are proven depends on earlier proofs.
    """
    return box.grid.area <= PROVEN_IN_FULL or box.boards <= COUNTED_EARLY


class Knowledge(NamedTuple):
    shots: Shots
    partials: Partials
    certain: dict[int, bool]
    """The cells proven so far."""
    worn: tuple[float, float] = 0, 0
    """Below this chance, or this many partial boards, thinning starts afresh."""


def wear_of(fresh: Partials) -> tuple[float, float]:
    return fresh.chance / WORN_CHANCE, min(len(fresh), CHOOSING) / WORN_SIZE


def is_sound(partials: Partials) -> bool:
    return len(partials) > 0 and partials.error < SOUND


def generator(*names: object) -> "np.random.Generator":
    return np.random.default_rng(Random(" ".join(map(str, names))).getrandbits(64))


def in_order(shots: Shots) -> Shots:
    """The same for any order of firing."""
    return tuple(sorted(set(shots), key=lambda shot: (shot[0], code_of(shot[1]))))


def tilt_towards(guides: Sequence[Partials], certain: dict[int, bool]) -> Floats:
    """`[ball, cell]`: how much thinning should favour each state of each cell.

    Without it, the first shots keep what is likely to them, and the last find that none of it fits.
    """
    shares = np.mean([guide.probabilities() for guide in guides], axis=0).clip(0, 1)
    usual = min(max(float(shares.mean()), 1e-6), 1 - 1e-6)
    gains = np.array([(1 - shares) / (1 - usual), shares / usual])
    # The root halves the evidence, since the shots that are applied already count for themselves.
    tilt: Floats = np.sqrt(DOUBT + (1 - DOUBT) * gains)
    tilt[:, list(certain)] = 1
    return tilt


class Deducer:
    """What all the positions of one game share."""

    def __init__(self, box: Box, seed: int) -> None:
        if box.boards > MOST_BOARDS:
            raise UnfinishedError(Message("error.too_many_boards", box=box.description))
        self.box, self._seed = box, seed
        self._prover: Prover | None = None
        self.course: dict[Shots, int] = {}
        """The port of highest entropy, at each position met where only such ports were fired."""
        # By the time allowed and not by the clock, so that a seed still repeats the game.
        comfortable = 1 + box.grid.area * box.counts[-1] / 30
        self._haste = min(8, max(1, comfortable / max(seconds_allowed(), 0.001)))

    def __getstate__(self) -> dict[str, object]:
        """The prover cannot be copied, and another is made when it is needed."""
        return vars(self) | {"_prover": None}

    def prover(self, knowledge: Knowledge) -> "Prover":
        """For the boards that fit. It keeps what it has learnt while shots are only added."""
        # Loaded here because the default game never needs it.
        from boite_noire._deduction.prover import Prover

        if self._prover is None or not self._prover.settled.issubset(knowledge.shots):
            self._prover = Prover(self.box)
        return self._prover.settle(in_order(knowledge.shots), knowledge.certain)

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
        room, worn = self._room(CHOOSING), before.worn
        if partials.exact and (whole or not new or self.box.boards <= self._budget):
            with suppress(TooManyError):
                return Knowledge(
                    shots, narrow_all(partials, new, Cap(self._budget)), before.certain
                )
        if partials.exact:
            room = max(SHOWING, 2 * len(partials) * self._near(before))
            worn = wear_of(partials)
        found = narrow_all(partials, in_order(new), Cap(room, generator("on", in_order(shots))))
        knowledge = Knowledge(shots, found, before.certain, worn)
        if found.exact:
            return knowledge
        if found.chance < worn[0] or len(found) < worn[1]:
            knowledge = self._afresh(knowledge, CHOOSING, guides=[partials] * (len(new) == 1))
        if not (len(knowledge.partials) or knowledge.partials.exact):
            knowledge = self._rescued(knowledge)
        if not knowledge.partials.exact and self._near(knowledge):
            # Otherwise the order of the shots would decide whether the boards are listed.
            return self.counted(knowledge)
        return knowledge

    def _rescued(self, knowledge: Knowledge) -> Knowledge:
        """Thinning has lost every board. If any fits, the prover supplies one."""
        # A new one, so that which board it finds depends on the shots alone.
        self._prover = None
        if (example := self.prover(knowledge._replace(certain={})).find([])) is None:
            return knowledge._replace(partials=replace(knowledge.partials, exact=True))
        cells = {place: cell in example for place, cell in enumerate(self.box.grid.cells)}
        found = replace(Partials.given(self.box, cells), exact=False)
        return self._afresh(knowledge._replace(partials=found), CHOOSING)

    def _near(self, knowledge: Knowledge) -> bool:
        return is_history_free(self.box) and knowledge.partials.count <= 2 * most_listed(self.box)

    def proven(self, knowledge: Knowledge, limit: ProofLimit | None) -> Knowledge:
        """With more certain cells; all of them, if there is no limit to the effort."""
        _, partials, certain, _ = knowledge
        agreed = partials.agreed()
        if not partials.exact and (doubted := {c: agreed[c] for c in agreed if c not in certain}):
            limits = limit or (None, len(doubted))
            agreed = certain | self.prover(knowledge).certain(doubted, *limits)
        return knowledge._replace(certain=agreed)

    def for_figures(self, knowledge: Knowledge, *, fine: bool) -> Knowledge:
        """Exact if it can be, and else a better estimate than the choice of a port needs."""
        knowledge = self.counted(self.proven(knowledge, self.limit(QUICK)))
        if knowledge.partials.exact:
            return knowledge
        return self._afresh(knowledge, *((ESTIMATING, self._seed) if fine else (SHOWING,)))

    def _afresh(
        self, knowledge: Knowledge, most: int, seed: int = 0, guides: Sequence[Partials] = ()
    ) -> Knowledge:
        """Thinned anew, guided by what it found before. Exact, if `most` partial boards suffice."""
        shots, partials, certain, _ = knowledge
        start = Partials.given(self.box, certain)
        # With no board at all to go by, every board is the guide.
        guides = [guide for guide in (partials, *guides) if len(guide)] or [start]
        tilt, ordered = tilt_towards(guides, certain), in_order(shots)
        cap = Cap(self._room(most), generator(seed, "thin", ordered), tilt)
        found = narrow_all(start, ordered, cap).untilted(tilt)
        if not found.exact and len(found) * SCANT < cap.most and not is_sound(found):
            # A late shot has ruled out the likely paths of an early one.
            found = narrow_all(start, ordered, cap._replace(patient=True)).untilted(tilt)
        if len(found) or found.exact:
            return Knowledge(shots, found, certain, wear_of(found))
        return knowledge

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
