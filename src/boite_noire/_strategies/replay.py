"""Play a tree, or entropy, on many boards at once with NumPy alone, one ray at a time.

`exits[board, port - 1]` is an outcome. Boards that have given the same answers form a group,
and each group's boards are kept side by side.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from boite_noire._deduction.candidates import Exits
from boite_noire._strategies.disorder import TWINS as TWINS
from boite_noire._strategies.disorder import entropy_ports
from boite_noire._strategies.tree import OFF_TREE, Indexes, Tree

COMPACTED_UP_TO = 200
"""Boards in a group. Larger subtrees hardly ever agree with entropy all the way."""


class Round(NamedTuple):
    """The groups that are about to get a ray, after as many rays as there were levels."""

    boards: Indexes
    sizes: Indexes
    nodes: Indexes
    ports: Indexes
    """TWINS where the game is over."""
    alone: int
    """How many boards the previous ray left on their own; these are in no group."""
    parents: Indexes
    """The group that each was part of, in the previous level..."""
    outcomes: Indexes
    """...and the outcome that set it apart."""

    def members(self, group: int) -> Indexes:
        start = int(self.sizes[:group].sum())
        return self.boards[start : start + self.sizes[group]]


def split(
    exits: Exits, boards: Indexes, sizes: Indexes, ports: Indexes
) -> tuple[Indexes, Indexes, Indexes, Indexes]:
    """Fire at each group. Of the parts with several boards: boards, sizes, groups and outcomes."""
    outcomes = exits[boards, ports.repeat(sizes) - 1]
    # One sort of packed words is several times faster than a stable argsort.
    packed = (np.arange(len(sizes), dtype=np.int64).repeat(sizes) << 9 | outcomes) << 28 | boards
    packed.sort()
    keys, boards = packed >> 28, (packed & (1 << 28) - 1).astype(np.intp, copy=False)
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    sizes = np.diff(starts, append=len(keys))
    several = sizes > 1
    keys = keys[starts[several]]
    groups, ends = (keys >> 9).astype(np.intp), (keys & 511).astype(np.intp)
    return boards[several.repeat(sizes)], sizes[several], groups, ends


def replay(exits: Exits, tree: Tree) -> Iterator[Round]:
    """Follow the tree, and entropy wherever it ends."""
    boards, sizes = np.arange(len(exits)), np.array([len(exits)])
    nodes, alone = np.array([0 if len(tree) else OFF_TREE]), 0
    parents = outcomes = np.zeros(1, np.intp)
    while True:
        ports, off = np.empty(len(sizes), np.intp), nodes == OFF_TREE
        ports[~off] = tree.port[nodes[~off]]
        ports[off] = entropy_ports(exits, boards[off.repeat(sizes)], sizes[off])
        yield Round(boards, sizes, nodes, ports, alone, parents, outcomes)
        going = ports != TWINS
        if not going.any():
            return
        fired_at = boards[going.repeat(sizes)]
        boards, sizes, parents, outcomes = split(exits, fired_at, sizes[going], ports[going])
        alone, parents = len(fired_at) - len(boards), np.flatnonzero(going)[parents]
        nodes = tree.follow(nodes[parents], outcomes)


def solved(level: Round, rays: int) -> Counter[int]:
    return +Counter({rays: level.alone + int(level.sizes[level.ports == TWINS].sum())})


def compacted(exits: Exits, tree: Tree) -> Tree:
    """The tree without the subtrees that entropy would play in just the same way."""
    spare = np.zeros(len(tree), np.bool_)
    for level in replay(exits, tree):
        small = (level.nodes != OFF_TREE) & (level.sizes <= COMPACTED_UP_TO)
        greedy = entropy_ports(exits, level.boards[small.repeat(level.sizes)], level.sizes[small])
        spare[level.nodes[small]] = greedy == level.ports[small]
    return tree.without(spare)
