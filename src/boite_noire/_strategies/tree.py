"""A strategy as data: a decision tree, and what is known of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boite_noire._box.box import Box
from boite_noire._box.grid import Outcome, Shots, code_of

Indexes: TypeAlias = NDArray[np.intp]

OFF_TREE = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """One node a ray, level by level, and children by rising outcome. Endings have no node."""

    port: NDArray[np.uint8]
    outcome: NDArray[np.uint8]
    """The one that leads here from the parent; 0 for an absorption."""
    children: NDArray[np.uint8]
    """How many."""

    @classmethod
    def from_preorder(cls, data: bytes) -> "Tree":
        """From three bytes a node: depth, outcome, port."""
        depth, outcome, port = np.frombuffer(data, np.uint8).reshape(-1, 3).T
        children = np.zeros(len(port), np.uint8)
        for level in range(int(depth.max(initial=0))):
            parents, below = np.flatnonzero(depth == level), np.flatnonzero(depth == level + 1)
            children[parents] = np.bincount(parents.searchsorted(below) - 1, minlength=len(parents))
        order = depth.argsort(kind="stable")
        return cls(port[order], outcome[order], children[order])

    def __len__(self) -> int:
        return len(self.port)

    @cached_property
    def ends(self) -> NDArray[np.int32]:
        """For each node, the one just after its last child."""
        ends = self.children.cumsum(dtype=np.int32)
        ends += 1
        return ends

    @cached_property
    def parents(self) -> Indexes:
        """Of each node but the root."""
        return np.repeat(np.arange(len(self)), self.children)

    @cached_property
    def _edges(self) -> NDArray[np.int64]:
        """`256 * parent + outcome` for each node but the root, rising."""
        return 256 * self.parents.astype(np.int64) + self.outcome[1:]

    def follow(self, nodes: Indexes, outcomes: Indexes) -> Indexes:
        """The node that each outcome leads to, or OFF_TREE."""
        if len(self) <= 1:
            return np.full(len(nodes), OFF_TREE)
        edges = 256 * nodes.astype(np.int64) + outcomes
        at = np.minimum(self._edges.searchsorted(edges), len(self) - 2)
        return np.where(self._edges[at] == edges, at + 1, OFF_TREE)

    def locate(self, shots: Shots) -> tuple[int | None, int]:
        """Go down while the tree's rays are among the shots, in whatever order they were fired.

        Returns the port that the tree asks for next, or None where it ends, and the shots used.
        """
        outcomes, node, used = dict(shots), 0 if len(self) else OFF_TREE, 0
        while node != OFF_TREE and (port := int(self.port[node])) in outcomes:
            node, used = self.child(node, outcomes.pop(port)), used + 1
        return None if node == OFF_TREE else port, used

    def child(self, node: int, outcome: Outcome) -> int:
        """As `follow` for one edge, which is quicker than working out all the edges."""
        end, key = int(self.ends[node]), code_of(outcome)
        first = end - int(self.children[node])
        outcomes = self.outcome[first:end].tolist()
        return first + int(outcomes.index(key)) if key in outcomes else OFF_TREE

    def without(self, spare: NDArray[np.bool_]) -> "Tree":
        """Drop every subtree whose nodes are all spare."""
        keep = ~spare
        while not keep[parents := self.parents[keep[1:]]].all():
            keep[parents] = True
        children = np.bincount(parents, minlength=len(self)).astype(np.uint8)
        return Tree(self.port[keep], self.outcome[keep], children[keep])


@dataclass(frozen=True)
class RatedTree:
    """What a strategy file holds."""

    box: Box
    objective: str
    """`mean` or `worst`."""
    tree: Tree
    compact: bool
    """Where the tree ends before the game does, `entropy` takes over."""
    total_rays: int
    worst: int
    lower_bound: int
    """No strategy does better: a total, or for the objective `worst` a number of rays."""

    @property
    def reached(self) -> int:
        """The figure that the objective is about."""
        return self.total_rays if self.objective == "mean" else self.worst

    @property
    def proven(self) -> bool:
        """As the file says. Only the record of the proof can bear it out."""
        return self.lower_bound == self.reached
