"""The outcome table: one row a board, one byte a port, 0 for an absorbed ray."""

from concurrent.futures import Executor
from functools import lru_cache
from itertools import product
from math import comb

import numpy as np

from boite_noire._box.box import Box
from boite_noire._box.grid import HEADINGS, Cell, Grid, code_of
from boite_noire._box.rules import Action, Rule, RuleNode, RuleSet, Spot, at_port, decision_tree
from boite_noire._deduction.candidates import Exits
from boite_noire._table.fill_kernel import ENDS, REFLECTED, Ints, Layout, fill

ROWS_A_TASK = 1 << 15
AROUND = list(product((-1, 0, 1), repeat=2))
ACTIONS = list(Action)


def fill_table(exits: Exits, box: Box, pool: Executor) -> None:
    """`exits` starts as zeros, `boards` by `row_bytes`. The number of balls must be fixed."""
    ports = box.grid.ports
    if box.counts[0] == 0:
        exits[0, : len(ports)] = [code_of(box.fire(frozenset(), port)) for port in ports]
        return
    layout = lay_out(box.rules, box.grid)
    firsts = np.arange(0, len(exits), ROWS_A_TASK)
    boards = np.column_stack([balls_of(box, firsts), np.full(len(firsts), box.grid.area)])
    tasks = [
        pool.submit(fill, exits[first : first + ROWS_A_TASK], balls, layout)
        for first, balls in zip(firsts, boards, strict=True)
    ]
    for task in tasks:
        task.result()


@lru_cache(maxsize=2)
def binomials(box: Box) -> Ints:
    """[n, cell]: the rows before the first whose n lowest balls reach this cell."""
    rows = box.boards
    cells = range(box.grid.area)
    return np.array([[min(comb(c, n), rows) for c in cells] for n in range(box.counts[0] + 1)])


def balls_of(box: Box, rows: Ints) -> Ints:
    """[i, ball]: the cells of the boards in these rows of the table, rising."""
    balls = np.empty((len(rows), box.counts[0]), np.int64)
    for n, before in reversed(list(enumerate(binomials(box)))[1:]):
        balls[:, n - 1] = before.searchsorted(rows, side="right") - 1
        rows = rows - before[balls[:, n - 1]]
    return balls


def actions_by_view(rule: Rule, heading: Cell) -> Ints:
    views = np.arange(1 << len(AROUND))

    def decide(tree: RuleNode | Action) -> Ints:
        if isinstance(tree, Action):
            return np.full(len(views), ACTIONS.index(tree))
        bit = AROUND.index(tree.spot.seen_from((0, 0), heading))
        return np.where(views >> bit & 1, decide(tree.if_ball), decide(tree.if_empty))

    return decide(decision_tree(rule))


def lay_out(rules: RuleSet, grid: Grid) -> Layout:
    width = grid.columns + 4
    squares = width * (grid.rows + 4)

    def square(cell: Cell) -> int:
        return (cell[0] + 1) * width + cell[1] + 1

    def state(cell: Cell, heading: Cell) -> int:
        return 4 * square(cell) + HEADINGS.index(heading)

    by_view = [
        actions_by_view(r, heading) for r in (rules.in_cell, at_port) for heading in HEADINGS
    ]
    action = np.concatenate(by_view)
    matters = action[np.arange(len(action))[:, None] | 1 << np.arange(9)] != action[:, None]
    decisive = np.column_stack([matters.sum(axis=1), np.argsort(~matters, axis=1, kind="stable")])

    starts = [grid.start(port) for port in grid.ports]
    rule, move = np.zeros(4 * squares, np.uint32), np.zeros((4 * squares, 8), np.uint32)
    for cell, heading in [*starts, *product(grid.cells, HEADINGS)]:
        here = state(cell, heading)
        rule[here] = len(by_view[0]) * (HEADINGS.index(heading) + 4 * (cell not in grid))
        move[here, ACTIONS.index(Action.REFLECT)] = REFLECTED
        for act in (Action.STRAIGHT, Action.LEFT, Action.RIGHT):
            onward = act.steer(heading)
            ahead = Spot.AHEAD.seen_from(cell, onward)
            move[here, ACTIONS.index(act)] = grid.port_at.get(ahead) or ENDS + state(ahead, onward)

    of_cell = np.array([square(cell) for cell in grid.cells], np.uint32)
    of_square = np.full(squares, grid.area)
    of_square[of_cell] = np.arange(grid.area)
    return Layout(
        square=of_cell,
        cell=of_square,
        offset=np.array([rows * width + columns for rows, columns in AROUND]),
        start=np.array([state(*start) for start in starts], np.uint32),
        rule=rule,
        action=action.astype(np.uint32),
        decisive=decisive.astype(np.uint8),
        move=move.ravel(),
    )
