"""A rule set laid over a grid: for each place where a ray can be, which cells send it where.

Places are numbered. 0 is "absorbed" and 1 to N are the exits, so these are also the codes of
the outcomes. Then come "reflected", the N ports' starts, and each cell in each heading.
"""

from functools import lru_cache
from typing import TypeAlias

from boite_noire._box.grid import HEADINGS, Cell, Grid, Heading, Outcome, code_of
from boite_noire._box.rules import Action, RuleNode, RuleSet, Spot, at_port, decision_tree

ABSORBED = 0

Fork: TypeAlias = "int | tuple[int, Fork, Fork]"
"""The next place, or (cell, fork if it holds a ball, fork if it is empty)."""


class Maze:
    def __init__(self, rules: RuleSet, grid: Grid) -> None:
        self.grid = grid
        self.reflected = len(grid.ports) + 1
        # Along each heading in turn, so that one pass over the places follows whole straight runs.
        inside = [
            (cell, heading)
            for heading in HEADINGS
            for cell in (grid.cells if sum(heading) > 0 else grid.cells[::-1])
        ]
        self._numbers = {state: 2 * self.reflected + i for i, state in enumerate(inside)}
        entering, moving = decision_tree(at_port), decision_tree(rules.in_cell)
        self.forks: dict[int, Fork] = {
            self.start(port): self._lay(entering, *grid.start(port)) for port in grid.ports
        }
        self.forks |= {place: self._lay(moving, *state) for state, place in self._numbers.items()}
        self.size = self.reflected + 1 + len(self.forks)

    def start(self, port: int) -> int:
        return self.reflected + port

    def ends(self, port: int, outcome: Outcome) -> tuple[int, ...]:
        """The places where a ray from `port` shows this outcome."""
        return (port, self.reflected) if outcome == port else (code_of(outcome),)

    def _lay(self, tree: RuleNode | Action, cell: Cell, heading: Heading) -> Fork:
        if isinstance(tree, RuleNode):
            square = tree.spot.seen_from(cell, heading)
            if_empty = self._lay(tree.if_empty, cell, heading)
            if square not in self.grid:
                return if_empty
            if_ball = self._lay(tree.if_ball, cell, heading)
            return if_ball if if_ball == if_empty else (self.grid.place(square), if_ball, if_empty)
        if tree is Action.ABSORB:
            return ABSORBED
        if tree is Action.REFLECT:
            return self.reflected
        heading = tree.steer(heading)
        cell = Spot.AHEAD.seen_from(cell, heading)
        return self._numbers.get((cell, heading)) or self.grid.port_at[cell]


@lru_cache(maxsize=8)
def maze_of(rules: RuleSet, grid: Grid) -> Maze:
    return Maze(rules, grid)
