"""Play a built-in strategy on every row of the outcome table, on all cores."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from random import Random

import numpy as np

from boite_noire._box.box import Box
from boite_noire._deduction.candidates import TIE
from boite_noire._table.fill import fill_table
from boite_noire._table.walk_kernel import BY_ENTROPY, Ints, walk

ROWS_A_TASK = 1 << 16
"""A larger group is split first, which keeps the cores even and each kernel call short."""


def walk_table(box: Box, seed: int | None, pool: Executor) -> Iterator[Counter[int]]:
    """Yield boards by number of rays as they are solved: by entropy, or at random given a seed."""
    ports = len(box.grid.ports)
    copies = np.zeros((2, box.boards, box.row_bytes), np.uint8)
    fill_table(copies[0], box, pool)
    choice = BY_ENTROPY if seed is None else Random(seed).getrandbits(62)

    def play(group: Ints) -> tuple[Ints, Ints]:
        histogram = np.zeros(ports + 2, np.int64)
        whole = bool(group[1] - group[0] <= ROWS_A_TASK)
        return walk(copies, ports, group, whole, choice, TIE, histogram), histogram

    running = {pool.submit(play, np.array([0, box.boards, 0]))}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for task in done:
            groups, histogram = task.result()
            largest_first = sorted(groups, key=lambda group: group[0] - group[1])
            running |= {pool.submit(play, group) for group in largest_first}
            yield Counter({rays: n for rays, n in enumerate(histogram.tolist()) if n})
