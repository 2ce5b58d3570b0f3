"""How many rays a strategy needed."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from math import sqrt
from typing import TypeAlias

from boite_noire._box.grid import Cell

Row: TypeAlias = tuple[tuple[Cell, ...], tuple[int, ...]]
"""A board, and the rays that each strategy fired at it."""


@dataclass(frozen=True)
class Comparison:
    """Another strategy, played on the same boards."""

    strategy: str
    mean: float
    saved: float
    """Rays a board: its mean, less that of the strategy measured."""
    confidence_interval: tuple[float, float] | None
    """For `saved`, at 95%, where it is from two or more random games."""


@dataclass(frozen=True)
class Score:
    """The figures of a bench."""

    histogram: dict[int, int]
    """Boards by number of rays, in rising order."""
    exhaustive: bool
    seed: int | None = None
    """What repeats it; None where chance is known to have played no part."""
    against: Comparison | None = None

    @property
    def boards(self) -> int:
        return sum(self.histogram.values())

    @property
    def total_rays(self) -> int:
        return sum(rays * boards for rays, boards in self.histogram.items())

    @property
    def mean(self) -> float:
        return self.total_rays / self.boards

    @property
    def worst(self) -> int:
        return max(self.histogram)

    @property
    def confidence_interval(self) -> tuple[float, float] | None:
        """For the mean, at 95%, where it is from two or more random games."""
        found = None if self.exhaustive else interval_of(self.histogram)
        return found and (max(0.0, found[0]), found[1])


def gathered(
    parts: Generator[Counter[int], None, None], advance: Callable[[int], object]
) -> dict[int, int]:
    """Their sum, in rising order. `advance` is told of the boards in each part."""
    histogram: Counter[int] = Counter()
    with closing(parts):
        for part in parts:
            histogram.update(part)
            advance(part.total())
    return dict(sorted(histogram.items()))


def comparison_of(strategy: str, games: Mapping[tuple[int, ...], int]) -> Comparison:
    """From boards by (our rays, theirs). Taking each board's difference cancels its luck."""
    theirs, saved = Counter[int](), Counter[int]()
    for (ours, other), boards in games.items():
        theirs[other] += boards
        saved[other - ours] += boards
    return Comparison(strategy, mean_of(theirs), mean_of(saved), interval_of(saved))


def mean_of(histogram: Mapping[int, int]) -> float:
    return sum(value * n for value, n in histogram.items()) / sum(histogram.values())


def interval_of(histogram: Mapping[int, int]) -> tuple[float, float] | None:
    """Student's 95% confidence interval for the mean."""
    if (size := sum(histogram.values())) < 2:
        return None
    mean = mean_of(histogram)
    squares = sum(n * (value - mean) ** 2 for value, n in histogram.items())
    margin = student_95(size - 1) * sqrt(squares / (size - 1) / size)
    return mean - margin, mean + margin


def student_95(freedom: int) -> float:
    """Within 0.2%: from a table, then by the series of Abramowitz and Stegun, 26.7.5."""
    if freedom <= 2:
        return (12.706, 4.303)[freedom - 1]
    return sum(term / freedom**i for i, term in enumerate((1.96, 2.372, 2.822, 2.556, 1.590)))
