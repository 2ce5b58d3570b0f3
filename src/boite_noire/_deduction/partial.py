"""Sets of boards held as disjoint partial boards: some cells known, the others free.

A ray splits a partial board only where it asks about a free cell, and a partial board stands for
a binomial number of boards, so counts and probabilities are exact without listing any board.
Past a cap the set is thinned at random, and each survivor stands in for those dropped.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._box.box import Box

Words: TypeAlias = NDArray[np.uint64]
"""Sets of cells, one a column: cell c is bit c % 64 of row c // 64."""
Indexes: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]


def pack(flags: NDArray[np.bool_]) -> Words:
    """From `flags[cell, i]` to words."""
    octets = np.zeros((flags.shape[1], -(-len(flags) // 64) * 8), np.uint8)
    octets[:, : -(-len(flags) // 8)] = np.packbits(flags.T, axis=1, bitorder="little")
    return np.ascontiguousarray(octets.view("<u8").T)


def unpack(words: Words, area: int) -> NDArray[np.bool_]:
    """From words to `flags[cell, i]`."""
    octets = np.ascontiguousarray(words.T, "<u8").view(np.uint8)
    return np.unpackbits(octets, axis=1, count=area, bitorder="little").view(np.bool_).T


def cells_in(words: Words) -> Indexes:
    counts: Indexes = np.bitwise_count(words).sum(axis=0, dtype=np.intp)
    return counts


@lru_cache(maxsize=8)
def chance_table(box: Box) -> Floats:
    """`[placed, free]`: the chance, before any ray, that the hidden board fits a partial board."""
    area = box.grid.area
    table = np.zeros((box.counts[-1] + 2, area + 1))
    for count in box.counts:
        table[count, 0] = 1 / (comb(area, count) * len(box.counts))
    for free in range(1, area + 1):
        table[:-1, free] = table[:-1, free - 1] + table[1:, free - 1]
    return table


def water_mark(chances: Floats, keep: int) -> float:
    """The chance m for which keeping each with odds min(1, its chance / m) keeps about so many."""
    ranked = np.sort(chances)
    lighter = np.cumsum(ranked)
    slots = keep - np.arange(len(ranked))[::-1]
    last = np.flatnonzero(ranked * slots <= lighter)[-1]
    return float(lighter[last] / max(slots[last], 1))


@dataclass(frozen=True, eq=False)
class Partials:
    box: Box
    balls: Words
    known: Words
    copies: Floats
    """How many times each one counts: 1, until thinning makes it stand in for others."""
    exact: bool

    @classmethod
    def given(cls, box: Box, certain: dict[int, bool]) -> "Partials":
        """Every board that has a ball, or none, in these cells."""
        balls, known = np.zeros((2, box.grid.area, 1), np.bool_)
        for cell, ball in certain.items():
            balls[cell], known[cell] = ball, True
        return cls(box, pack(balls), pack(known), np.ones(1), exact=True)

    def __len__(self) -> int:
        return len(self.copies)

    def take(self, chosen: Indexes) -> "Partials":
        return replace(
            self,
            balls=self.balls.take(chosen, axis=1),
            known=self.known.take(chosen, axis=1),
            copies=self.copies.take(chosen),
        )

    @staticmethod
    def join(parts: "list[Partials]") -> "Partials":
        return Partials(
            parts[0].box,
            np.concatenate([part.balls for part in parts], axis=1),
            np.concatenate([part.known for part in parts], axis=1),
            np.concatenate([part.copies for part in parts]),
            all(part.exact for part in parts),
        )

    @cached_property
    def placed(self) -> Indexes:
        return cells_in(self.balls)

    @cached_property
    def free(self) -> Indexes:
        return self.box.grid.area - cells_in(self.known)

    @property
    def kinds(self) -> Indexes:
        """Places in the flattened `chance_table`. Those of one kind stand for as many boards."""
        return self.placed * (self.box.grid.area + 1) + self.free

    @cached_property
    def chances(self) -> Floats:
        return chance_table(self.box)[self.placed, self.free] * self.copies

    @property
    def chance(self) -> float:
        return float(self.chances.sum())

    @cached_property
    def count(self) -> int:
        """The number of boards; once thinned, an unbiased estimate of it."""
        stride = self.box.grid.area + 1
        kinds = np.bincount(self.kinds, self.copies)
        total = 0
        for kind in np.flatnonzero(kinds).tolist():
            placed, free = divmod(kind, stride)
            boards = sum(comb(free, n - placed) for n in self.box.counts if n >= placed)
            top, bottom = kinds[kind].as_integer_ratio()
            total += (boards * top + bottom // 2) // bottom
        return total

    @property
    def error(self) -> float:
        """The relative standard error of the last thinning. Earlier ones add about as much."""
        shares = self.chances / self.chance
        return float(np.sqrt((shares**2 * (1 - 1 / self.copies)).clip(0).sum()))

    def agreed(self) -> dict[int, bool]:
        """For each cell on which all these boards agree, whether it holds a ball."""
        area, counts = self.box.grid.area, self.box.counts

        def in_any(words: Words) -> NDArray[np.bool_]:
            return unpack(np.bitwise_or.reduce(words, axis=1, keepdims=True), area)[:, 0]

        free = ~self.known
        ball = in_any(self.balls) | in_any(free[:, self.placed < counts[-1]])
        empty = in_any(self.known & ~self.balls) | in_any(
            free[:, self.placed + self.free > counts[0]]
        )
        return {cell: bool(ball[cell]) for cell in np.flatnonzero(ball != empty).tolist()}

    def thinned(self, keep: int, random: "np.random.Generator") -> "Partials":
        """About `keep` of these.

        Likely ones are kept as they are and the others in proportion to their chance, which is
        the resampling of Fearnhead and Clifford (2003): unbiased, and with no duplicates.
        """
        odds = np.minimum(1, self.chances / water_mark(self.chances, keep))
        kept = np.flatnonzero(random.random(len(odds)) < odds)
        survivors = self.take(kept)
        return replace(survivors, copies=survivors.copies / odds[kept], exact=False)

    def probabilities(self) -> Floats:
        """Each cell's chance of holding a ball."""
        table = chance_table(self.box)
        if_free = table[self.placed + 1, np.maximum(self.free - 1, 0)] * self.copies
        sums = np.empty(self.box.grid.area)
        for cell in range(len(sums)):
            check_time()
            word, bit = cell // 64, np.uint64(1 << cell % 64)
            sums[cell] = self.chances.sum(where=self.balls[word] & bit != 0)
            sums[cell] += if_free.sum(where=self.known[word] & bit == 0)
        shares: Floats = sums / self.chances.sum()
        return shares

    def untilted(self, tilt: Floats) -> "Partials":
        """With their true copies, where splitting has multiplied those by `tilt[ball, cell]`."""
        copies = np.ones(len(self)) if self.exact else self.copies.copy()
        for cell, factors in enumerate(() if self.exact else tilt.T):
            word, bit = cell // 64, np.uint64(1 << cell % 64)
            each = factors.take(self.balls[word] & bit != 0)
            np.divide(copies, each, copies, where=self.known[word] & bit != 0)
        return replace(self, copies=copies)
