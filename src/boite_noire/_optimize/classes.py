"""The outcome table with each set of twins merged into one weighted row."""

from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.hardware import usable_cores
from boite_noire._box.box import Box
from boite_noire._optimize.options import row_width
from boite_noire._optimize.tasks import CodedShots
from boite_noire._table.fill import fill_table
from boite_noire._table.jit import workers

LINE = 64
"""Bytes in a line of the processor's cache, which no vector or bucket should straddle."""


def aligned(kind: type[np.generic], *shape: int) -> NDArray[Any]:
    """Zeros. Pages that are never touched cost nothing."""
    length = prod(shape) * np.dtype(kind).itemsize
    raw = np.zeros(length + LINE, np.uint8)
    return raw[-raw.ctypes.data % LINE :][:length].view(kind).reshape(shape)


class Classes:
    def __init__(self, rows: NDArray[np.uint8], weight: NDArray[np.int32]) -> None:
        """`rows[class, port - 1]` is padded with zeros to whole vectors."""
        self.rows, self.weight = rows, weight
        self._recent = lru_cache(maxsize=12)(self._fitting)

    def exits(self, box: Box) -> NDArray[np.uint8]:
        """[board, port - 1]"""
        return np.repeat(self.rows[:, : len(box.grid.ports)], self.weight, axis=0)

    def fitting(self, path: CodedShots) -> NDArray[np.intp]:
        # Tasks come in the tree's order, so the groups on the way here will be wanted again.
        for shots in range(1, len(path)):
            self._recent(path[:shots])
        return self._recent(path)

    def _fitting(self, path: CodedShots) -> NDArray[np.intp]:
        if not path:
            return np.arange(len(self.rows))
        port, outcome = path[-1]
        if len(path) == 1:
            return np.flatnonzero(self.rows[:, port - 1] == outcome)
        parent = self._recent(path[:-1])
        return parent.compress(self.rows[parent, port - 1] == outcome)


@lru_cache(maxsize=1)
def classes_of(box: Box) -> Classes:
    table = np.zeros((box.boards, row_width(box)), np.uint8)
    with workers(usable_cores(), lambda: None) as pool:
        fill_table(table, box, pool)
    # Sorted rows put twins side by side, and keep the members of a group close in memory.
    words = table.view(">u8")
    table = table.take(np.lexsort(words.T[::-1].astype(np.uint64)), axis=0)
    words = table.view(np.uint64)
    firsts = np.flatnonzero(np.concatenate([[True], (words[1:] != words[:-1]).any(axis=1)]))
    rows = table.take(firsts, 0, aligned(np.uint8, len(firsts), table.shape[1]), "clip")
    return Classes(rows, np.diff(firsts, append=len(table)).astype(np.int32))
