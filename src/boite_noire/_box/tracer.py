"""The plain tracer: one ray through one known board. All fast code is tested against it."""

from typing import NamedTuple

from boite_noire._box.grid import Board, Cell, Grid, Heading, Outcome, Shot
from boite_noire._box.rules import Action, Rule, RuleSet, Spot, at_port


class Visit(NamedTuple):
    """What a ray does on a square that it reaches with this heading."""

    cell: Cell
    heading: Heading
    action: Action
    balls: tuple[Cell, ...]
    """The balls that the rule saw from there."""

    @property
    def turns(self) -> bool:
        return self.action in (Action.LEFT, Action.RIGHT)


class Ray(NamedTuple):
    entry: int
    outcome: Outcome
    steps: tuple[Visit, ...]
    """The first is on the port's own square."""

    @property
    def turns(self) -> list[Visit]:
        return [step for step in self.steps if step.turns]

    @property
    def shot(self) -> Shot:
        return self.entry, self.outcome

    @property
    def acting_balls(self) -> set[Cell]:
        """Those that turn, absorb or reflect the ray."""
        return {ball for step in self.steps for ball in step.balls}


def step_on(board: Board, rule: Rule, cell: Cell, heading: Heading) -> Visit:
    seen: list[Cell] = []

    def ball(spot: Spot) -> bool:
        square = spot.seen_from(cell, heading)
        if square in board and square not in seen:
            seen.append(square)
        return square in board

    return Visit(cell, heading, rule(ball), tuple(seen))


def follow(grid: Grid, rules: RuleSet, board: Board, port: int) -> Ray:
    cell, heading = grid.start(port)
    steps = [step_on(board, at_port, cell, heading)]
    while True:
        action = steps[-1].action
        if action is Action.ABSORB:
            return Ray(port, None, tuple(steps))
        if action is Action.REFLECT:
            return Ray(port, port, tuple(steps))
        heading = action.steer(heading)
        cell = Spot.AHEAD.seen_from(cell, heading)
        if cell not in grid:
            return Ray(port, grid.port_at[cell], tuple(steps))
        steps.append(step_on(board, rules.in_cell, cell, heading))
