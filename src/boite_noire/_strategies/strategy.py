"""Strategies: functions from what is known to the next port."""

from functools import cached_property
from random import Random
from typing import Protocol

from boite_noire._base.errors import StrategyError
from boite_noire._base.language import Message
from boite_noire._box.grid import Board, Outcome, Shots
from boite_noire._deduction.candidates import Candidates


class Position:
    """What a strategy is shown: the shots so far and what follows from them, never the board."""

    def __init__(self, candidates: Candidates, seed: int) -> None:
        self._candidates, self._seed = candidates, seed

    @property
    def rules(self) -> str:
        return self._candidates.box.rules.name

    @property
    def size(self) -> tuple[int, int]:
        return self._candidates.box.size

    @property
    def balls(self) -> int | tuple[int, int]:
        return self._candidates.box.balls

    @property
    def shots(self) -> Shots:
        return self._candidates.shots

    @property
    def open_ports(self) -> tuple[int, ...]:
        """Ports where two fitting boards differ, in rising order. Never empty."""
        return self._candidates.open_ports

    @property
    def candidates(self) -> int:
        """How many boards fit; an estimate unless `exact`."""
        return self._candidates.count

    @property
    def exact(self) -> bool:
        return self._candidates.exact

    @cached_property
    def probabilities(self) -> tuple[tuple[float, ...], ...]:
        """Each cell's chance of holding a ball, as rows of columns; estimates unless `exact`."""
        return self._candidates.box.grid.in_rows(self._candidates.probabilities())

    def outcomes(self, port: int) -> dict[Outcome, float]:
        """The chance of each outcome at a port; sampled if the boards are too many to list."""
        return dict(self._candidates.chances(self._candidates.box.grid.check_port(port)))

    def boards(self, limit: int = 100) -> list[Board]:
        """The boards that fit, or `limit` of them if there are more. They are no random sample."""
        return self._candidates.boards(limit)

    @cached_property
    def random(self) -> Random:
        """Random numbers that the seed repeats."""
        return Random(f"{self._seed} {self.shots}")


class Strategy(Protocol):
    def __call__(self, position: Position, /) -> int:
        """Return one of `position.open_ports`."""


def entropy(position: Position) -> int:
    """The port whose outcome is hardest to foresee; the lowest among equals."""
    return position._candidates.most_telling()


def random(position: Position) -> int:
    """Any port that can still teach something."""
    return position.random.choice(position.open_ports)


def failure(key: str, /, **values: object) -> StrategyError:
    return StrategyError(Message(f"error.{key}", **values))
