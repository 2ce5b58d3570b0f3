"""The kernel that fills the outcome table.

Boards come in colexicographic order, so a run of them differs only in its lowest ball. Each ray
is traced once without that ball, and again only from the step that the ball would change.

Squares are the cells of the grid with a margin around it. A ray's state is `4 * square + heading`.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from boite_noire._deduction.candidates import Exits
from boite_noire._table.jit import inlined, kernel

Ints: TypeAlias = NDArray[np.int64]
Indexes: TypeAlias = NDArray[np.uint32]

ENDS = 256
"""Values of `Layout.move` below this are outcomes; the others are states plus this."""
REFLECTED = ENDS - 1


class Layout(NamedTuple):
    """A rule set and a grid. A view is the 3x3 squares around a ray, one bit each."""

    square: Indexes
    """[cell]"""
    cell: Ints
    """[square], or the number of cells for a square in the margin."""
    offset: Ints
    """[bit]: from the ray's square to the one that this bit of its view stands for."""
    start: Indexes
    """[port - 1]: a state."""
    rule: Indexes
    """[state]: where its rule and heading begin in `action` and `decisive`."""
    action: Indexes
    """[rule + view]: a number below 8."""
    decisive: Exits
    """[rule + view, i]: how many empty squares would change the action, then their bits."""
    move: Indexes
    """[8 * state + action]"""


@inlined
def toggle(views: Indexes, offset: Ints, square: int) -> None:
    for bit in range(9):
        views[np.uint32(square - offset[bit])] ^= 1 << bit


@inlined
def advance(balls: Ints) -> None:
    """Move the balls above the lowest to their next placement. `balls[-1]` is a sentinel."""
    i = 1
    while i < len(balls) - 2 and balls[i] + 1 == balls[i + 1]:
        balls[i] = i
        i += 1
    balls[i] += 1


@kernel
def fill(exits: Exits, balls: Ints, layout: Layout) -> None:
    """Fill these rows, from the board `balls` on: its rising cells, then the number of cells."""
    square, cell, offset, start, rule, action, decisive, move = layout
    views = np.zeros(len(cell), np.uint32)
    # What one more ball on each cell adds to each square's view.
    extra = np.zeros((len(square), len(cell)), np.uint32)
    for ball in range(len(square)):
        toggle(extra[ball], offset, square[ball])
    seen_by = np.zeros(len(square) + 1, np.int64)
    changed = np.empty((len(square) + 1, 2), np.uint32)
    row = ray = 0
    while row < len(exits):
        low = balls[0]
        high = min(balls[1], low + len(exits) - row)
        for ball in balls[1:-1]:
            toggle(views, offset, square[ball])
        for port in range(len(start)):
            ray += 1
            found = 0
            step = start[port] + np.uint32(ENDS)
            while step >= ENDS:
                state = np.uint32(step - ENDS)
                situation = np.uint32(rule[state] + views[state >> 2])
                for i in range(decisive[situation, 0]):
                    place = np.uint32(
                        cell[np.uint32((state >> 2) + offset[decisive[situation, i + 1]])]
                    )
                    changed[np.uint32(found), 0], changed[np.uint32(found), 1] = place, state
                    found += (seen_by[place] != ray) & (low <= place) & (place < high)
                    seen_by[place] = ray
                step = move[np.uint32(8 * state + action[situation])]
            outcome = port + 1 if step == REFLECTED else step
            for board in range(row, row + high - low):
                exits[np.uint32(board), np.uint32(port)] = outcome
            for i in range(found):
                place = changed[i, 0]
                step = changed[i, 1] + np.uint32(ENDS)
                while step >= ENDS:
                    state = np.uint32(step - ENDS)
                    view = views[state >> 2] | extra[place, state >> 2]
                    step = move[np.uint32(8 * state + action[np.uint32(rule[state] + view)])]
                exits[np.uint32(row + place - low), np.uint32(port)] = (
                    port + 1 if step == REFLECTED else step
                )
        for ball in balls[1:-1]:
            toggle(views, offset, square[ball])
        row += high - low
        balls[0] = 0
        advance(balls)
