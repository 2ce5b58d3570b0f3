"""Find the balls hidden in a black box with the fewest rays.

The names in `__all__` are the whole public interface; modules that start with `_` may change.
"""

from boite_noire._api import analyze, bench, outcome_table, solve, trace
from boite_noire._base.errors import (
    BoiteNoireError,
    ContradictionError,
    InputError,
    StrategyError,
    UnfinishedError,
)
from boite_noire._bench.score import Comparison, Score
from boite_noire._solver.results import Analysis, Solution
from boite_noire._strategies.strategy import Position, Strategy

__all__ = [
    "Analysis",
    "BoiteNoireError",
    "Comparison",
    "ContradictionError",
    "InputError",
    "Position",
    "Score",
    "Solution",
    "Strategy",
    "StrategyError",
    "UnfinishedError",
    "analyze",
    "bench",
    "outcome_table",
    "solve",
    "trace",
]
