"""The questions that an `Analysis` answers only when it is asked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box
from boite_noire._box.grid import Shots
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import deduce
from boite_noire._strategies.strategy import Position, Strategy, entropy

T = TypeVar("T")


@lru_cache(maxsize=1)
def deduced(box: Box, shots: Shots, seed: int, _seconds: float) -> Deduced:
    """The time allowed sets the effort, so it is part of the key."""
    return deduce(box, shots, seed).refined()


@dataclass(frozen=True)
class Inquiry:
    """Enough to deduce the position again, so that a result stays small and can be pickled."""

    box: Box
    shots: Shots
    strategy: Strategy
    seed: int
    seconds: float

    @classmethod
    def of(cls, candidates: Deduced, strategy: Strategy, seed: int, seconds: float) -> "Inquiry":
        # Loaded here so that tracing does not wait for NumPy.
        from boite_noire._strategies.planner import Planner

        # Costs look at no other kind. A shipped tree is found again, and need not be kept.
        if not isinstance(strategy, Planner):
            strategy = entropy
        elif strategy.trusted:
            strategy = Planner(strategy.objective)
        return cls(candidates.box, candidates.shots, strategy, seed, seconds)

    def answer(self, question: Callable[[Position], T]) -> T:
        with time_limit(TimeLimit(self.seconds)):
            candidates = deduced(self.box, self.shots, self.seed, self.seconds)
            return question(Position(candidates, self.seed))

    def costs(self, advised: int | None) -> dict[int, float]:
        from boite_noire._strategies.by_name import port_costs

        self.box.require_searchable()
        found = self.answer(
            lambda position: port_costs(position._candidates, self.strategy, advised)
        )
        return {port: cost.mean for port, cost in found.items()}
