"""Which classes are hard to tell from others. A depth that they refute is refuted for all."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boite_noire._box.box import Box
from boite_noire._box.symmetry import symmetries

TRIALS = 32
PORTS_FIRED = 3 / 8
"""The share of the ports in one trial."""
FEWEST = 1000
"""Classes in the smallest subset. Each next one has twice as many."""


def trials(box: Box, rows: NDArray[np.uint8]) -> Iterator[NDArray[np.int32]]:
    """[class]: after some ports drawn at random, the sixteenths of a bit still to be learnt.

    Their sum is the hardness. Each draw is tried under every symmetry, and counted in whole
    numbers, so a subset by hardness is symmetric and the cache serves all its rotations.
    """
    random, moves = np.random.default_rng(0), np.array(symmetries(box))
    words, ports = rows.view(np.uint64), len(box.grid.ports)
    for _ in range(TRIALS // len(moves)):
        for fired in moves[:, random.permutation(ports)[: round(PORTS_FIRED * ports)] + 1]:
            mask, answers = np.zeros(rows.shape[1], np.uint8), np.zeros(len(rows), np.uint64)
            mask[fired - 1] = 255
            for column, bits in zip(words.T, mask.view(np.uint64), strict=True):
                answers ^= column & bits
                answers *= np.uint64(0x9E3779B97F4A7C15)
                answers ^= answers >> np.uint64(29)
            _, part, sizes = np.unique(answers, return_inverse=True, return_counts=True)
            yield np.rint(16 * np.log2(sizes)).astype(np.int32)[part]


def tiers(hardness: NDArray[np.int32]) -> NDArray[np.uint8]:
    """[class]: 0 for the hardest, 1 for as many again, 2 for twice as many, and so on."""
    harder = np.searchsorted(np.sort(-hardness), -hardness)
    return np.ceil(np.log2(1 + harder // FEWEST)).astype(np.uint8)
