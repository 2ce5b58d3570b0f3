"""The top two rays of every tree, which is where the work is cut into tasks.

An opening is a first ray, up to symmetry. Each of its outcomes leaves a part, and each second ray
in a part is a line.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.symmetry import lowest_alike
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.counting import size_bound
from boite_noire._optimize.tasks import INFINITE, CodedShots, Result, Task
from boite_noire._proof.record import Claim

WHOLE_UP_TO = 1000
"""A part of at most this many classes is one task, not one for each line."""


class Part:
    def __init__(self, classes: Classes, ports: int, path: CodedShots, size: int) -> None:
        self._classes, self._ports = classes, ports
        self.path, self.size = path, size
        self.floor = size_bound(size, ports + 1, size)
        self.bounds: dict[int, int] = {}
        """Proven lower bounds by line, with 0 for the whole part."""
        self.totals: dict[int, int] = {}
        """The least totals found, by line in the same way."""
        self.upper = INFINITE
        self.recipe: Task | Result | None = None
        """The best tree found, whose total is `upper`, or the task that builds it."""
        self.playout = INFINITE
        """The total of the quickest tree."""
        self.was_solved = False
        """Whether an earlier run met `lower` with a tree."""

    @cached_property
    def second_ports(self) -> list[int]:
        """The ports that split the part, by falling entropy."""
        rows = self._classes.rows.take(self._classes.fitting(self.path), axis=0)
        disorder = {}
        for port in range(1, self._ports + 1):
            sizes = np.bincount(rows[:, port - 1])
            if sizes.max() < self.size:
                disorder[port] = round(float((sizes * np.log2(np.maximum(sizes, 1))).sum()), 3)
        return sorted(disorder, key=disorder.__getitem__)

    @property
    def task_ports(self) -> list[int]:
        """The lines of a large part, the best so far first; or just 0, for a small one."""
        if self.size <= WHOLE_UP_TO:
            return [0]
        return sorted(self.second_ports, key=lambda line: self.totals.get(line, INFINITE))

    @property
    def lower(self) -> int:
        bounds = self.bounds.copy()
        whole = max(self.floor, bounds.pop(0, 0))
        return (
            max(whole, min(bounds.values()))
            if bounds and len(bounds) == len(self.second_ports)
            else whole
        )

    def found(self, total: int, recipe: Task) -> None:
        # Results arrive in any order, so a tie must not go to the first.
        tied = total == self.upper and isinstance(self.recipe, Task) and recipe < self.recipe
        if self.recipe is None or total < self.upper or tied:
            self.upper, self.recipe = total, recipe
        self.totals[recipe.port] = min(total, self.totals.get(recipe.port, INFINITE))

    def proved(self, line: int, bound: int) -> None:
        self.bounds[line] = max(bound, self.bounds.get(line, 0))

    def keep(self, tree: Result) -> None:
        if tree.value <= self.upper:
            self.upper, self.recipe = tree.value, tree
        line = tree.tree[2]
        self.totals[line] = min(tree.value, self.totals.get(line, INFINITE))

    def claims(self) -> dict[int, int]:
        lower = self.lower
        return {line: max(lower, self.bounds.get(line, 0)) for line in self.second_ports}

    def false_claim(self) -> Message | None:
        """A bound that a tree found here goes below."""
        for line, total in self.totals.items():
            if (bound := self.bounds.get(line, 0) if line else self.lower) > total:
                return Claim(*self.path[0], line or self.second_ports[0], bound).beaten(total)
        return None


class Opening:
    def __init__(self, port: int, boards: int, parts: list[Part]) -> None:
        self.port, self.boards = port, boards
        self.parts = sorted(parts, key=lambda part: -part.size)
        """Those that need another ray, the largest first."""

    @property
    def unsolved(self) -> list[Part]:
        return [part for part in self.parts if part.lower < part.upper]

    @property
    def upper(self) -> int:
        return min(INFINITE, self.boards + sum(part.upper for part in self.parts))

    @property
    def lower(self) -> int:
        return self.boards + sum(part.lower for part in self.parts)


def openings_of(box: Box, classes: Classes) -> Iterator[Opening]:
    ports = len(box.grid.ports)
    for port in sorted(set(lowest_alike(box, ()).values())):
        sizes = np.bincount(classes.rows[:, port - 1]).tolist()
        if max(sizes) < len(classes.rows):
            parts = [Part(classes, ports, ((port, o),), n) for o, n in enumerate(sizes) if n > 1]
            yield Opening(port, box.boards, parts)
