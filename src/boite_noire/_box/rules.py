"""The rule sets. This is the only place that says how a ray moves.

A rule is a function that asks whether there is a ball at spots around the ray, and answers with
an action. The tracer calls it; deduction and the kernels read it as a decision tree. A rule set
must never send a ray round a loop.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import Cell, Heading, left_of, right_of


class Spot(Enum):
    """A square seen from the ray: (steps ahead, steps to the left)."""

    HERE = (0, 0)
    AHEAD = (1, 0)
    AHEAD_LEFT = (1, 1)
    AHEAD_RIGHT = (1, -1)
    BEHIND_LEFT = (-1, 1)
    BEHIND_RIGHT = (-1, -1)

    def __init__(self, ahead: int, left: int) -> None:
        self.ahead, self.left = ahead, left

    def seen_from(self, cell: Cell, heading: Heading) -> Cell:
        side = left_of(heading)
        return (
            cell[0] + self.ahead * heading[0] + self.left * side[0],
            cell[1] + self.ahead * heading[1] + self.left * side[1],
        )


class Action(Enum):
    STRAIGHT = auto()
    LEFT = auto()
    RIGHT = auto()
    ABSORB = auto()
    REFLECT = auto()

    def steer(self, heading: Heading) -> Heading:
        if self is Action.LEFT:
            return left_of(heading)
        return right_of(heading) if self is Action.RIGHT else heading


Look: TypeAlias = Callable[[Spot], bool]
Rule: TypeAlias = Callable[[Look], Action]

CORNERS = Spot.AHEAD_LEFT, Spot.AHEAD_RIGHT, Spot.BEHIND_LEFT, Spot.BEHIND_RIGHT


def at_port(ball: Look) -> Action:
    """Before the ray enters the grid, in every rule set."""
    if ball(Spot.AHEAD):
        return Action.ABSORB
    if ball(Spot.AHEAD_LEFT) or ball(Spot.AHEAD_RIGHT):
        return Action.REFLECT
    return Action.STRAIGHT


def left_turn(ball: Look) -> Action:
    """The exercise's rules."""
    if ball(Spot.HERE):
        return Action.ABSORB
    if ball(Spot.AHEAD_LEFT) and ball(Spot.AHEAD_RIGHT) and not ball(Spot.AHEAD):
        return Action.REFLECT
    if any(ball(corner) for corner in CORNERS):
        return Action.LEFT
    return Action.STRAIGHT


def classic(ball: Look) -> Action:
    """Eric Solomon's Black Box."""
    if ball(Spot.AHEAD):
        return Action.ABSORB
    if ball(Spot.AHEAD_LEFT) and ball(Spot.AHEAD_RIGHT):
        return Action.REFLECT
    if ball(Spot.AHEAD_LEFT):
        return Action.RIGHT
    if ball(Spot.AHEAD_RIGHT):
        return Action.LEFT
    return Action.STRAIGHT


class RuleSet(NamedTuple):
    name: str
    in_cell: Rule
    reversible: bool = False
    """A ray fired into an exit comes out of the entry. Deduction is faster for knowing it."""


RULE_SETS = {
    rules.name: rules
    for rules in (RuleSet("left-turn", left_turn), RuleSet("classic", classic, reversible=True))
}


def rule_set(name: object) -> RuleSet:
    if not isinstance(name, str) or name not in RULE_SETS:
        raise bad_input("rules", name=repr(name), known=", ".join(RULE_SETS))
    return RULE_SETS[name]


class RuleNode(NamedTuple):
    spot: Spot
    if_ball: "RuleNode | Action"
    if_empty: "RuleNode | Action"


@cache
def decision_tree(rule: Rule) -> RuleNode | Action:
    """The questions that `rule` asks, found by running it on every series of answers."""

    def grow(answers: dict[Spot, bool]) -> RuleNode | Action:
        try:
            return rule(answers.__getitem__)
        except KeyError as unanswered:
            spot: Spot = unanswered.args[0]
        if_ball, if_empty = grow(answers | {spot: True}), grow(answers | {spot: False})
        return if_ball if if_ball == if_empty else RuleNode(spot, if_ball, if_empty)

    return grow({})
