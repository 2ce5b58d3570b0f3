"""The outcomes of every board at once, where they fit in memory. Asking loads no NumPy."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from boite_noire._box.box import MOST_CELLS, Box

if TYPE_CHECKING:
    from boite_noire._table.tabled import Tabled

TABLE_BYTES = 10**9
"""The most memory that the two copies of the outcome table may take."""


def table_bytes(box: Box) -> int:
    return 2 * box.boards * box.row_bytes


def has_table(box: Box) -> bool:
    small = box.grid.area <= MOST_CELLS
    return small and len(box.counts) == 1 and table_bytes(box) <= TABLE_BYTES


def most_in_arrays(box: Box) -> int:
    """The boards that `Tabled.arrays` can give in as much memory."""
    return TABLE_BYTES // (2 * box.row_bytes + 4 * box.counts[0] + 8)


def whole_table(box: Box, jobs: int, compiling: Callable[[], None]) -> "Tabled":
    import numpy as np

    from boite_noire._table.fill import fill_table
    from boite_noire._table.jit import workers
    from boite_noire._table.tabled import Tabled

    table = np.zeros((box.boards, box.row_bytes), np.uint8)
    with workers(jobs, compiling) as pool:
        fill_table(table, box, pool)
    return Tabled(box, (), table, np.arange(len(table)))
