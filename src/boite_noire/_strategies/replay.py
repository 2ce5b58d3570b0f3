"""Play a tree, or entropy, on many boards at once with NumPy alone, one ray at a time.

`exits[board, port - 1]` is an outcome. Boards that have given the same answers form a group,
and each group's boards are kept side by side.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from boite_noire._deduction.candidates import TIE, Exits
from boite_noire._strategies.tree import OFF_TREE, Indexes, Tree

BOARDS_A_CHUNK = 1 << 13
TWINS = 0
"""In place of a port: none splits the group."""
COMPACTED_UP_TO = 200
"""Boards in a group. Larger subtrees hardly ever agree with entropy all the way."""


class Level(NamedTuple):
    """The groups that are about to get a ray, after as many rays as there were levels."""

    boards: Indexes
    sizes: Indexes
    nodes: Indexes
    ports: Indexes
    """TWINS where the game is over."""
    alone: int
    """How many boards the previous ray left on their own; these are in no group."""

    def members(self, group: int) -> Indexes:
        start = int(self.sizes[:group].sum())
        return self.boards[start : start + self.sizes[group]]


def entropy_ports(exits: Exits, boards: Indexes, sizes: Indexes) -> Indexes:
    """For each group, the port that `entropy` chooses, or TWINS."""
    ends = sizes.cumsum()
    cuts = np.unique([0, *ends.searchsorted(np.arange(0, len(boards), BOARDS_A_CHUNK)), len(sizes)])
    chosen = np.empty(len(sizes), np.intp)
    for low, high in pairwise(cuts):
        some = sizes[low:high]
        rows = exits.take(boards[ends[low] - some[0] : ends[high - 1]], axis=0)
        # Sorting each port's outcomes within each group turns its parts into runs.
        keys = np.ascontiguousarray(rows.T, np.uint32)
        keys |= np.repeat(np.arange(len(some), dtype=np.uint32) << 8, some)
        keys.sort()
        new = np.ones(keys.shape, np.bool_)
        new[:, 1:] = keys[:, 1:] != keys[:, :-1]
        starts = np.flatnonzero(new)
        runs = np.diff(starts, append=new.size)
        terms = np.zeros(keys.shape)
        terms.ravel()[starts] = runs * np.log2(runs)
        disorder = np.add.reduceat(terms, some.cumsum() - some, axis=1)
        least = disorder.min(axis=0) + TIE * some
        ports = (disorder <= least).argmax(axis=0) + 1
        chosen[low:high] = np.where(least < some * np.log2(some), ports, TWINS)
    return chosen


def replay(exits: Exits, tree: Tree) -> Iterator[Level]:
    """Follow the tree, and entropy wherever it ends."""
    boards, sizes = np.arange(len(exits)), np.array([len(exits)])
    nodes, alone = np.array([0 if len(tree) else OFF_TREE]), 0
    while True:
        ports, off = np.empty(len(sizes), np.intp), nodes == OFF_TREE
        ports[~off] = tree.port[nodes[~off]]
        ports[off] = entropy_ports(exits, boards[off.repeat(sizes)], sizes[off])
        yield Level(boards, sizes, nodes, ports, alone)
        going = ports != TWINS
        if not going.any():
            return
        boards, sizes, nodes = boards[going.repeat(sizes)], sizes[going], nodes[going]
        outcomes = exits[boards, ports[going].repeat(sizes) - 1]
        # One sort of packed words is several times faster than a stable argsort.
        packed = (np.arange(len(sizes)).repeat(sizes) << 8 | outcomes) << 28 | boards
        packed.sort()
        keys, boards = packed >> 28, packed & (1 << 28) - 1
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        sizes = np.diff(starts, append=len(keys))
        several = sizes > 1
        keys, boards = keys[starts[several]], boards[several.repeat(sizes)]
        sizes, alone = sizes[several], int(np.count_nonzero(~several))
        nodes = tree.follow(256 * nodes[keys >> 8] + (keys & 255))


def solved(level: Level, rays: int) -> Counter[int]:
    return +Counter({rays: level.alone + int(level.sizes[level.ports == TWINS].sum())})


def compacted(exits: Exits, tree: Tree) -> Tree:
    """The tree without the subtrees that entropy would play in just the same way."""
    spare = np.zeros(len(tree), np.bool_)
    for level in replay(exits, tree):
        small = (level.nodes != OFF_TREE) & (level.sizes <= COMPACTED_UP_TO)
        greedy = entropy_ports(exits, level.boards[small.repeat(level.sizes)], level.sizes[small])
        spare[level.nodes[small]] = greedy == level.ports[small]
    return tree.without(spare)
