"""Every port of many whole boards traced at once, one bit a board.

We work backwards from the exits: a ray ends where it would end from its next square. An end is a
number held as one row of bits for each binary digit, and is 0 until it is known. Each heading has
its own copy of the grid, turned so that its rays run down the rows from the ports in row 0.
"""

from collections import defaultdict
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._box.box import Box
from boite_noire._box.rules import Action, RuleNode, at_port, decision_tree
from boite_noire._deduction.candidates import Exits

Flags: TypeAlias = NDArray[np.bool_]
"""`[cell, board]`: whether it has a ball there."""
Bits: TypeAlias = NDArray[np.uint64]

CELLS_A_CHUNK = 1 << 19
"""So that the work stays in the processor's cache."""
ALL = ~np.uint64(0)


def all_exits(box: Box, boards: Flags) -> Exits:
    ports, size = box.grid.ports, boards.shape[1]
    # Only on 64x64 does the last port need a second byte.
    exits = np.empty((size, len(ports)), np.min_scalar_type(ports[-1]))
    step = max(1, CELLS_A_CHUNK // box.grid.area // 64) * 64
    # Set aside once, since touching new memory costs as much as the tracing.
    squares, digits = (box.grid.rows + 2) * (box.grid.columns + 2), (len(ports) + 2).bit_length()
    room = np.empty((4, squares * digits * -(-min(step, size) // 64)), np.uint64)
    for first in range(0, size, step):
        exits[first : first + step] = traced(box, boards[:, first : first + step], room).T
    return exits


def actions(box: Box, balls: Bits) -> dict[Action, Bits]:
    """For each action, `[row, column, 0]`: the boards on which a ray that runs down does it."""
    rows, columns, words = len(balls) - 2, balls.shape[1] - 2, balls.shape[2]
    doing = defaultdict[Action, Bits](lambda: np.zeros((rows + 1, columns, 1, words), np.uint64))
    for rule, low, high in ((at_port, 0, 1), (box.rules.in_cell, 1, rows + 1)):
        waiting: list[tuple[RuleNode | Action, Bits]] = [(decision_tree(rule), np.array(ALL))]
        while waiting:
            node, boards = waiting.pop()
            if isinstance(node, Action):
                doing[node][low:high, :, 0] |= boards
                continue
            ahead, left = node.spot.ahead, node.spot.left + 1
            with_ball = boards & balls[low + ahead : high + ahead, left : left + columns]
            waiting += [(node.if_ball, with_ball), (node.if_empty, boards ^ with_ball)]
    return doing


def traced(box: Box, boards: Flags, room: Bits) -> NDArray[np.unsignedinteger]:
    """`[port - 1, board]`."""
    grid, size = box.grid, boards.shape[1]
    absorbed, reflected = len(grid.ports) + 1, len(grid.ports) + 2
    digits = (np.arange(reflected + 1)[:, None] >> np.arange(reflected.bit_length())) & 1
    spelt = np.where(digits, ALL, np.uint64(0))[..., None]
    rim = np.zeros((grid.rows + 2, grid.columns + 2), np.intp)
    rim[tuple(zip(*grid.port_at, strict=True))] = grid.ports
    octets = np.zeros((*rim.shape, -(-size // 64) * 8), np.uint8)
    octets[1:-1, 1:-1, : -(-size // 8)] = np.packbits(boards, axis=1).reshape(*box.size, -1)

    rims = [np.rot90(rim, turns) for turns in range(4)]
    doing = [actions(box, np.rot90(octets.view(np.uint64), turns)) for turns in range(4)]
    room = room[:, : octets.size // 8 * digits.shape[1]]
    room[:] = 0
    ends = [
        r.reshape(*ports.shape, digits.shape[1], -1) for r, ports in zip(room, rims, strict=True)
    ]
    for end, done, ports in zip(ends, doing, rims, strict=True):
        end[-1] = spelt[ports[-1]]
        for action, number in ((Action.ABSORB, absorbed), (Action.REFLECT, reflected)):
            for digit in np.flatnonzero(digits[number]).tolist():
                end[:-1, 1:-1, digit] |= done[action][:, :, 0]
    sides = [
        {
            Action.LEFT: np.rot90(ends[turns - 1], 1)[:-1, 2:],
            Action.RIGHT: np.rot90(ends[turns - 3], -1)[:-1, :-2],
        }
        for turns in range(4)
    ]
    while any((np.bitwise_or.reduce(end[0, 1:-1], axis=1) != ALL).any() for end in ends):
        check_time()
        for end, done, side in zip(ends, doing, sides, strict=True):
            inside, straight = end[:, 1:-1], done[Action.STRAIGHT]
            for turn in side.keys() & done.keys():
                inside[:-1] |= side[turn] & done[turn]
            for row in reversed(range(len(straight))):
                inside[row] |= inside[row + 1] & straight[row]

    entries = np.concatenate([ports[0, 1:-1] for ports in rims])
    found = np.concatenate([end[0, 1:-1] for end in ends])[entries.argsort()]
    exits = np.zeros((len(entries), size), np.min_scalar_type(reflected))
    for digit in reversed(range(digits.shape[1])):
        exits += exits
        exits += np.unpackbits(found[:, digit].view(np.uint8), axis=1, count=size)
    own = np.array(grid.ports, exits.dtype)[:, None]
    numbered: NDArray[np.unsignedinteger] = exits * (exits < absorbed).view(np.uint8)
    numbered += own * (exits == reflected).view(np.uint8)
    return numbered
