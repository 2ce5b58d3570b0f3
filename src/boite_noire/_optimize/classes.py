"""The outcome table with each set of twins merged into one weighted row."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.hardware import usable_cores
from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.kernels.intrinsics import LANES
from boite_noire._optimize.tasks import CodedShots
from boite_noire._table.fill import fill_table
from boite_noire._table.jit import workers


class Classes(NamedTuple):
    rows: NDArray[np.uint8]
    """[class, port - 1], padded with zeros to whole vectors."""
    weight: NDArray[np.int32]

    def fitting(self, path: CodedShots) -> NDArray[np.intp]:
        keep = np.ones(len(self.rows), np.bool_)
        for port, outcome in path:
            keep &= self.rows[:, port - 1] == outcome
        return np.flatnonzero(keep)


def row_width(puzzle: Puzzle) -> int:
    return -(-len(puzzle.grid.ports) // LANES) * LANES


@lru_cache(maxsize=1)
def classes_of(puzzle: Puzzle) -> Classes:
    table = np.zeros((puzzle.boards, row_width(puzzle)), np.uint8)
    with workers(usable_cores(), lambda: None) as pool:
        fill_table(table, puzzle, pool)
    # Sorted rows put twins side by side, and keep the members of a group close in memory.
    words = table.view(">u8")
    table = table.take(np.lexsort(words.T[::-1].astype(np.uint64)), axis=0)
    words = table.view(np.uint64)
    firsts = np.flatnonzero(np.concatenate([[True], (words[1:] != words[:-1]).any(axis=1)]))
    return Classes(table.take(firsts, axis=0), np.diff(firsts, append=len(table)).astype(np.int32))
