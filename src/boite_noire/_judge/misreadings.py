"""The usual ways to get the rules wrong, and the cell at which a wrong ray went astray."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeAlias

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Cell, Grid, Heading, Outcome, Shot, cell_name, left_of
from boite_noire._box.rules import CORNERS, RULE_SETS, Action, Rule, Spot, at_port, left_turn
from boite_noire._box.tracer import Ray, Visit, follow, step_on

Move: TypeAlias = Heading | Action
"""The heading with which a ray leaves a square, or the action that ends it there."""
Reading: TypeAlias = Callable[[Board, Cell, Heading], Move]


def move_of(step: Visit) -> Move:
    ends = step.action in (Action.ABSORB, Action.REFLECT)
    return step.action if ends else step.action.steer(step.heading)


def by_rule(rule: Rule, board: Board, cell: Cell, heading: Heading) -> Move:
    return move_of(step_on(board, rule, cell, heading))


def balls_at(spots: Iterable[Spot], board: Board, cell: Cell, heading: Heading) -> Board:
    return board & {spot.seen_from(cell, heading) for spot in spots}


def turning(turns: Callable[[Board, Cell, Heading], int]) -> Reading:
    """The exercise's rules, with another idea of how many quarter turns a cell gives."""

    def read(board: Board, cell: Cell, heading: Heading) -> Move:
        if isinstance(move := by_rule(left_turn, board, cell, heading), Action):
            return move
        for _ in range(turns(board, cell, heading)):
            heading = left_of(heading)
        return heading

    return read


def on_a_diagonal(board: Board, cell: Cell, _: Heading) -> bool:
    return any(abs(row - cell[0]) == abs(column - cell[1]) for row, column in board)


READINGS: dict[str, Reading] = {
    **{name: partial(by_rule, rules.in_cell) for name, rules in RULE_SETS.items()},
    "diagonals": turning(on_a_diagonal),
    "each_ball": turning(lambda *at: len(balls_at(CORNERS, *at))),
    "ahead_only": turning(lambda *at: bool(balls_at((Spot.AHEAD_LEFT, Spot.AHEAD_RIGHT), *at))),
}


def walk(grid: Grid, reading: Reading, board: Board, port: int) -> tuple[Outcome, list[Move]]:
    """Unlike a rule set, a misreading may send a ray round a loop, which counts as absorbed."""
    cell, heading = grid.start(port)
    moves, seen = [by_rule(at_port, board, cell, heading)], set()
    while not isinstance(move := moves[-1], Action):
        cell = Spot.AHEAD.seen_from(cell, move)
        if cell not in grid:
            return grid.port_at[cell], moves
        if (cell, move) in seen:
            break
        seen.add((cell, move))
        moves.append(reading(board, cell, move))
    return port if move is Action.REFLECT else None, moves


def readings_that_fit(grid: Grid, board: Board, shots: Iterable[Shot]) -> list[str]:
    distinct = set(shots)
    return [
        name
        for name, reading in READINGS.items()
        if all(walk(grid, reading, board, port)[0] == outcome for port, outcome in distinct)
    ]


def reading_message(name: str) -> Message:
    return Message("reading.rules", rules=name) if name in RULE_SETS else Message(f"reading.{name}")


class WrongRay(NamedTuple):
    ray: Ray
    """By the rules."""
    given: Outcome
    rule: Message
    """The one that applies at the first cell that matters."""


def wrong_ray(box: Box, board: Board, shot: Shot, suspects: list[str]) -> WrongRay:
    """`suspects` are the readings that fit all the shots.

    The cell that matters is where the first of them leaves the true path. With no suspect, it is
    the first cell in which a ball acts.
    """
    ray = follow(box.grid, box.rules, board, shot[0])
    steps = [step for step in ray.steps if step.action is not Action.STRAIGHT]
    if suspects:
        moves = walk(box.grid, READINGS[suspects[0]], board, shot[0])[1]
        steps = [s for s, move in zip(ray.steps, moves, strict=False) if move_of(s) != move]
    rule = rule_at(box, board, steps[0]) if steps else Message("because.untouched")
    return WrongRay(ray, shot[1], rule)


def rule_at(box: Box, board: Board, step: Visit) -> Message:
    place = box.rules.name if step.cell in box.grid else "port"
    # The rule stops looking at the first ball that decides, but a reader should see them all.
    every_corner = step.turns and box.rules.in_cell is left_turn
    balls = balls_at(CORNERS, board, step.cell, step.heading) if every_corner else step.balls
    return Message(
        f"because.{place}_{step.action.name.lower()}",
        cell=cell_name(step.cell),
        balls=" ".join(map(cell_name, sorted(balls))),
        n=len(balls),
    )


def path_message(ray: Ray) -> Message:
    cells = " ".join(cell_name(step.cell) for step in ray.steps[1:])
    return Message("judge.path", cells=cells) if cells else Message("judge.no_path")
