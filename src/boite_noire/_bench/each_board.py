"""The rays of a strategy on each board of a table, where their histogram is not enough."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from boite_noire._box.grid import Cell
from boite_noire._strategies.player import Player
from boite_noire._strategies.replay import TWINS, replay, solved
from boite_noire._strategies.strategy import entropy
from boite_noire._strategies.tree import Tree

if TYPE_CHECKING:
    from boite_noire._table.tabled import Tabled


def every_board(table: "Tabled") -> Iterator[tuple[Cell, ...]]:
    cells = {cell: cell for cell in table.box.grid.cells}  # One object a cell saves much memory.
    for board in table.arrays()[0]:
        yield tuple(cells[row, column] for row, column in board.tolist())


def rays_by_board(
    table: "Tabled", player: Player, seed: int, advance: Callable[[int], object]
) -> list[int]:
    rays = np.zeros(table.count, np.intp)
    if player.plan or player.strategy is entropy:
        tree = player.plan.tree if player.plan else Tree.from_preorder(b"")
        for level in replay(table.exits, tree):
            rays[level.boards[(level.ports != TWINS).repeat(level.sizes)]] += 1
            advance(solved(level, 0).total())
    else:
        waiting = [table]
        while waiting:
            group = waiting.pop()
            if group.count > 1 and (port := player.port(group, seed)):
                rays[group.rows] += 1
                waiting += [group.after((port, outcome)) for outcome in group.chances(port)]
            else:
                advance(group.count)
    return [int(fired) for fired in rays]
