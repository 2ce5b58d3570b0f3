"""From partial boards to whole ones, as `flags[cell, board]`: all of them, or a random sample."""

from collections.abc import Iterator
from itertools import chain, combinations, compress
from math import comb

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Board
from boite_noire._deduction.partial import Partials, chance_table, unpack


def every_board(partials: Partials) -> NDArray[np.bool_]:
    area = partials.box.grid.area
    boards = np.empty((area, partials.count), np.bool_)
    filled = 0
    kinds = partials.kinds
    order = np.argsort(kinds, kind="stable")
    # Partial boards with as many balls placed and as many free cells fill in the same ways.
    for alike in filter(len, np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)):
        placed, free = divmod(int(kinds[alike[0]]), area + 1)
        group = partials.take(alike)
        for count in partials.box.counts:
            missing = count - placed
            if not 0 <= missing <= free:
                continue
            ways = comb(free, missing)
            block = boards[:, filled : filled + len(group) * ways]
            block[:] = np.repeat(unpack(group.balls, area), ways, axis=1)
            filled += block.shape[1]
            if missing:
                free_cells = np.nonzero(~unpack(group.known, area).T)[1].reshape(-1, free)
                picks = np.fromiter(
                    chain.from_iterable(combinations(range(free), missing)), np.int16
                )
                columns = np.arange(block.shape[1])
                for pick in picks.reshape(ways, missing).T:
                    block[free_cells[:, pick].ravel(), columns] = True
    return boards


def one_by_one(partials: Partials) -> Iterator[Board]:
    """As sets of cells, however many there are, the likeliest numbers of balls first."""
    grid, placed = partials.box.grid, partials.placed
    for count in sorted(partials.box.counts, key=lambda count: comb(grid.area, count)):
        for i in np.flatnonzero((placed <= count) & (count <= placed + partials.free)).tolist():
            check_time()
            words = np.column_stack([partials.balls[:, i], ~partials.known[:, i]])
            balls, free = (list(compress(grid.cells, row)) for row in unpack(words, grid.area).T)
            for more in combinations(free, count - len(balls)):
                yield frozenset((*balls, *more))


def sample_boards(partials: Partials, size: int, rng: "np.random.Generator") -> NDArray[np.bool_]:
    """Independent draws, each board as often as it is likely to be the hidden one."""
    area, table = partials.box.grid.area, chance_table(partials.box)
    drawn = partials.take(
        rng.choice(len(partials), size, p=partials.chances / partials.chances.sum())
    )
    boards, free = unpack(drawn.balls, area).copy(), ~unpack(drawn.known, area).copy()
    # `[placed, free]`: the chance that the next free cell holds a ball.
    odds = np.zeros_like(table)
    np.divide(table[1:, :-1], table[:-1, 1:], odds[:-1, 1:], where=table[:-1, 1:] > 0)
    kinds, odds = drawn.kinds, odds.astype(np.float32)
    for cell in np.flatnonzero(free.any(axis=1)):
        added = (rng.random(size, np.float32) < odds.take(kinds)) & free[cell]
        boards[cell] |= added
        kinds += added * np.int16(area + 1) - free[cell]
    return boards
