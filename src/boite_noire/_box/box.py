"""What the player knows before the first ray: the rules, the grid and how many balls."""

from dataclasses import dataclass
from math import comb
from random import Random
from typing import Any

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Board, Grid, Outcome, whole
from boite_noire._box.rules import RuleSet, rule_set
from boite_noire._box.tracer import follow

DEFAULT_RULES = "left-turn"
DEFAULT_SIZE = (8, 8)
DEFAULT_BALLS = 4
MOST_CELLS = 400
"""The largest grid for tables, trees and playouts. Tracing and deduction have no such limit."""


@dataclass(frozen=True)
class Box:
    rules: RuleSet
    grid: Grid
    counts: range
    """The possible numbers of balls, each as likely as the others."""

    def __post_init__(self) -> None:
        if self.counts[-1] > self.grid.area:
            raise bad_input("balls_many", balls=self.counts[-1], size=self.grid, n=self.grid.area)

    @classmethod
    def of(cls, rules: object, size: object, balls: object) -> "Box":
        """The box for arguments that come from a user."""
        return cls(rule_set(rules), Grid.of(size), ball_counts(balls))

    def require_searchable(self) -> None:
        if self.grid.area > MOST_CELLS:
            raise bad_input("size_deduction", size=self.grid, cells=self.grid.area, most=MOST_CELLS)

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.rows, self.grid.columns

    @property
    def balls(self) -> int | tuple[int, int]:
        return self.counts[0] if len(self.counts) == 1 else (self.counts[0], self.counts[-1])

    @property
    def boards(self) -> int:
        return sum(comb(self.grid.area, count) for count in self.counts)

    @property
    def row_bytes(self) -> int:
        """The width of the outcome table: one byte a port, in whole 8-byte words."""
        return -(-len(self.grid.ports) // 8) * 8

    @property
    def description(self) -> Message:
        balls, rules = span_name(self.counts), Message(f"rules_in_words.{self.rules.name}")
        return Message("box.name", size=self.grid, balls=balls, n=self.counts[-1], rules=rules)

    def deal(self, random: Random) -> tuple[Board, int]:
        """A hidden board, and a seed for the solver that is not the one that hid it."""
        solver_seed = random.getrandbits(64)
        return frozenset(random.sample(self.grid.cells, random.choice(self.counts))), solver_seed

    def fire(self, board: Board, port: int) -> Outcome:
        return follow(self.grid, self.rules, board, port).outcome

    def telling_ports(self, one: Board, other: Board) -> list[int]:
        """Where two boards answer differently; nowhere, for twins."""
        return [port for port in self.grid.ports if self.fire(one, port) != self.fire(other, port)]


def ball_counts(balls: Any) -> range:
    """From N or (LOW, HIGH)."""
    try:
        low, high = map(whole, balls if isinstance(balls, tuple | list) else (balls, balls))
    except (TypeError, ValueError):
        raise bad_input("balls_value", value=repr(balls)) from None
    if low < 0:
        raise bad_input("balls_negative", balls=low)
    if low > high:
        raise bad_input("balls_order", low=low, high=high)
    return range(low, high + 1)


def span_name(counts: range) -> str:
    """`4` or `3-6`, as `--balls` takes them."""
    return str(counts[0]) if len(counts) == 1 else f"{counts[0]}-{counts[-1]}"
