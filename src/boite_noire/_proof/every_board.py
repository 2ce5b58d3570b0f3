"""Replay a strategy file on every board, with NumPy alone.

Boards come from `itertools` and rays from deduction's batches, which the kernels do not use.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from itertools import chain, combinations, islice

import numpy as np

from boite_noire._base.errors import CheckError, bad_input
from boite_noire._base.hardware import memory_bytes
from boite_noire._base.language import Amount, Message
from boite_noire._box.box import Box
from boite_noire._box.grid import cell_name
from boite_noire._deduction.batch import all_exits
from boite_noire._deduction.candidates import Exits
from boite_noire._strategies.replay import TWINS, Round, replay, solved
from boite_noire._strategies.tree import OFF_TREE, RatedTree

BOARDS_A_BATCH = 1 << 16
MOST_BOARDS = 1 << 28


def every_board(box: Box) -> Iterator[tuple[int, ...]]:
    return combinations(range(box.grid.area), box.counts[0])


def trace_all(box: Box) -> Exits:
    needed = box.boards * (len(box.grid.ports) + 100)
    if needed > memory_bytes() or box.boards > MOST_BOARDS:
        raise bad_input("verify_memory", box=box.description, needed=Amount(-(-needed // 10**9)))
    exits = np.empty((box.boards, len(box.grid.ports)), np.uint8)
    boards = every_board(box)
    for first in range(0, len(exits), BOARDS_A_BATCH):
        rows = exits[first : first + BOARDS_A_BATCH]
        cells = np.fromiter(chain.from_iterable(islice(boards, len(rows))), np.intp)
        flags = np.zeros((box.grid.area, len(rows)), np.bool_)
        flags[cells, np.arange(len(rows)).repeat(box.counts[0])] = True
        rows[:] = all_exits(box, flags)
    return exits


def board_name(box: Box, number: int) -> str:
    board = next(islice(every_board(box), number, None))
    return " ".join(cell_name(box.grid.cells[place]) for place in board)


def check_level(plan: RatedTree, exits: Exits, level: Round, rays: int) -> None:
    def name(board: int) -> str:
        return board_name(plan.box, board)

    on_tree = level.nodes != OFF_TREE
    if not plan.compact and len(early := np.flatnonzero(~on_tree & (level.ports != TWINS))):
        members, port = level.members(early[0]), int(level.ports[early[0]])
        other = members[(exits[members, port - 1] != exits[members[0], port - 1]).argmax()]
        raise CheckError(
            Message("check.early", board=name(members[0]), other=name(other), n=rays, port=port)
        )
    outcomes = exits[level.boards, level.ports.repeat(level.sizes) - 1]
    starts = level.sizes.cumsum() - level.sizes
    constant = np.minimum.reduceat(outcomes, starts) == np.maximum.reduceat(outcomes, starts)
    if len(idle := np.flatnonzero(on_tree & constant)):
        board, port = name(level.members(idle[0])[0]), int(level.ports[idle[0]])
        raise CheckError(Message("check.idle", board=board, ray=rays + 1, port=port))


def verified(plan: RatedTree, exits: Exits) -> Generator[Counter[int], None, None]:
    """Yield boards by number of rays. Raises CheckError if the tree or its figures are wrong."""
    histogram = Counter[int]()
    for rays, level in enumerate(replay(exits, plan.tree)):
        check_level(plan, exits, level, rays)
        finished = solved(level, rays)
        histogram += finished
        yield finished
    total, worst = sum(rays * boards for rays, boards in histogram.items()), max(histogram)
    if (total, worst) != (plan.total_rays, plan.worst):
        claimed = {"claimed_total": Amount(plan.total_rays), "claimed_worst": plan.worst}
        raise CheckError(Message("check.figures", total=Amount(total), worst=worst, **claimed))
