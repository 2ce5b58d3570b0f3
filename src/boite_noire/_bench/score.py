"""How many rays a strategy needed."""

from dataclasses import dataclass
from math import sqrt


@dataclass(frozen=True)
class Score:
    histogram: dict[int, int]
    """Boards by number of rays, in rising order."""
    exhaustive: bool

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
    def interval(self) -> tuple[float, float] | None:
        """Student's 95% confidence interval for the mean, where it is from two or more games."""
        if self.exhaustive or self.boards < 2:
            return None
        squares = sum(n * (rays - self.mean) ** 2 for rays, n in self.histogram.items())
        margin = student_95(self.boards - 1) * sqrt(squares / (self.boards - 1) / self.boards)
        return max(0.0, self.mean - margin), self.mean + margin


def student_95(freedom: int) -> float:
    """Within 0.2%: from a table, then by the series of Abramowitz and Stegun, 26.7.5."""
    if freedom <= 2:
        return (12.706, 4.303)[freedom - 1]
    return sum(term / freedom**i for i, term in enumerate((1.96, 2.372, 2.822, 2.556, 1.590)))
