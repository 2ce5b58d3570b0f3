"""The fewest rays that finish a game from a few boards, by exact search in plain Python."""

from math import inf

import numpy as np

from boite_noire._deduction.candidates import Exits, Weights

SOLVED_STEPS = 6000
"""The groups of boards that a search may look at."""


class OutOfStepsError(Exception):
    pass


class SmallSearch:
    """Exact search over sets of boards held as bits."""

    def __init__(self, exits: Exits, weights: Weights) -> None:
        rows, twins = np.unique(exits, axis=0, return_inverse=True)
        summed = np.bincount(twins.ravel(), weights).tolist()
        self._heavier = [(1 << i, weight - 1) for i, weight in enumerate(summed) if weight > 1]
        self._by_port: list[list[int]] = []
        for column in rows.T.tolist():
            parts: dict[int, int] = {}
            for i, outcome in enumerate(column):
                parts[outcome] = parts.get(outcome, 0) | 1 << i
            self._by_port.append(list(parts.values()))
        self._all, self._boards = (1 << len(rows)) - 1, float(weights.sum())
        self._splits: dict[int, list[list[int]]] = {}
        self._totals: dict[int, tuple[float, bool]] = {}
        self._fits: dict[tuple[int, int], bool] = {}

    def cost(self, port: int) -> tuple[float, int]:
        """The least mean, and the least worst case, of the games that start at this port."""
        parts = [part for part in self._by_port[port - 1] if part & part - 1]
        total = self._boards + sum(self._total(part, inf) for part in parts)
        rays = 0
        while not all(self._fit(part, rays) for part in parts):
            rays += 1
        return total / self._boards, rays + 1

    def _weight(self, group: int) -> float:
        return group.bit_count() + sum(extra for bit, extra in self._heavier if group & bit)

    def _ways(self, group: int) -> list[list[int]]:
        """Each distinct way to split a group, as its unfinished parts; the most even first."""
        if group not in self._splits:
            if len(self._splits) >= SOLVED_STEPS:
                raise OutOfStepsError
            ways = {
                frozenset(part for boards in parts if (part := boards & group) & part - 1)
                for parts in self._by_port
            }
            ordered = (sorted(way, key=int.bit_count) for way in ways if group not in way)
            self._splits[group] = sorted(
                ordered, key=lambda way: sum(p.bit_count() ** 2 for p in way)
            )
        return self._splits[group]

    def _total(self, group: int, cutoff: float) -> float:
        """The least total if it is below `cutoff`; otherwise a lower bound of at least that."""
        weight = self._weight(group)
        known, exact = self._totals.get(group, (weight, group.bit_count() == 2))
        if exact or known >= cutoff:
            return known
        least = inf
        for parts in self._ways(group):
            total = weight + sum(map(self._weight, parts))
            for part in reversed(parts):
                if total < min(least, cutoff):
                    total -= self._weight(part)
                    total += self._total(part, min(least, cutoff) - total)
            least = min(least, total)
        self._totals[group] = least, least < cutoff
        return least

    def _fit(self, group: int, rays: int) -> bool:
        if rays >= group.bit_count() - 1 or not rays:
            return rays > 0
        if (group, rays) not in self._fits:
            ways = (all(self._fit(p, rays - 1) for p in reversed(way)) for way in self._ways(group))
            self._fits[group, rays] = any(ways)
        return self._fits[group, rays]
