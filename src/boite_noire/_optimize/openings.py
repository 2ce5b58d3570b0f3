"""The top two rays of every tree, which is where the work is cut into tasks.

An opening is a first ray, up to symmetry. Each of its outcomes leaves a part, and each second ray
in a part is a line.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.symmetry import first_ports
from boite_noire._optimize.tasks import INFINITE, CodedShots, Task

WHOLE_UP_TO = 1000
"""A part of at most this many classes is one task, not one for each line."""


def counting_bound(size: int, most_parts: int) -> int:
    """Within k rays, at most `most_parts ** k` classes are finished."""
    total, reach = 0, 1
    while size > reach:
        total += size - reach + 1
        reach *= most_parts
    return total


class Part:
    def __init__(self, classes: Classes, ports: int, path: CodedShots, size: int) -> None:
        self._classes, self._ports = classes, ports
        self.path, self.size = path, size
        self.floor = counting_bound(size, ports + 1)
        self.bounds: dict[int, int] = {}
        """Proven lower bounds by line, with 0 for the whole part."""
        self.totals: dict[int, int] = {}
        """The least totals found, by line in the same way."""
        self.recipe: Task | None = None
        """The task that builds the best tree found."""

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
    def upper(self) -> int:
        return min(self.totals.values(), default=INFINITE)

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
        if self.recipe is None or (total, recipe) < (self.upper, self.recipe):
            self.recipe = recipe
        self.totals[recipe.port] = min(total, self.totals.get(recipe.port, INFINITE))

    def proved(self, line: int, bound: int) -> None:
        self.bounds[line] = max(bound, self.bounds.get(line, 0))


class Opening:
    def __init__(self, port: int, boards: int, parts: list[Part]) -> None:
        self.port, self.boards = port, boards
        self.parts = sorted(parts, key=lambda part: -part.size)
        """Those that need another ray, the largest first."""

    @property
    def upper(self) -> int:
        return min(INFINITE, self.boards + sum(part.upper for part in self.parts))

    @property
    def lower(self) -> int:
        return self.boards + sum(part.lower for part in self.parts)


def openings_of(puzzle: Puzzle, classes: Classes) -> Iterator[Opening]:
    ports = len(puzzle.grid.ports)
    for port in first_ports(puzzle):
        sizes = np.bincount(classes.rows[:, port - 1]).tolist()
        if max(sizes) < len(classes.rows):
            parts = [Part(classes, ports, ((port, o),), n) for o, n in enumerate(sizes) if n > 1]
            yield Opening(port, puzzle.boards, parts)
