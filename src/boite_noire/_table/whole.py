"""The outcomes of every board at once, where they fit in memory. Asking loads no NumPy."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from boite_noire._box.puzzle import MOST_CELLS, Puzzle

if TYPE_CHECKING:
    from boite_noire._table.tabled import Tabled

TABLE_BYTES = 10**9
"""The most memory that the two copies of the outcome table may take."""


def table_bytes(puzzle: Puzzle) -> int:
    return 2 * puzzle.boards * puzzle.row_bytes


def has_table(puzzle: Puzzle) -> bool:
    small = puzzle.grid.area <= MOST_CELLS
    return small and len(puzzle.counts) == 1 and table_bytes(puzzle) <= TABLE_BYTES


def most_in_arrays(puzzle: Puzzle) -> int:
    """The boards that `Tabled.arrays` can give in as much memory."""
    return TABLE_BYTES // (2 * puzzle.row_bytes + 4 * puzzle.counts[0] + 8)


def whole_table(puzzle: Puzzle, jobs: int, compiling: Callable[[], None]) -> "Tabled":
    import numpy as np

    from boite_noire._table.fill import fill_table
    from boite_noire._table.jit import workers
    from boite_noire._table.tabled import Tabled

    table = np.zeros((puzzle.boards, puzzle.row_bytes), np.uint8)
    with workers(jobs, compiling) as pool:
        fill_table(table, puzzle, pool)
    return Tabled(puzzle, (), table, np.arange(len(table)))
