"""What each ray is expected to cost, from any position, with no compiled code.

The work is bounded by counts and not by a clock, so the advice is the same on every machine.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import inf, log2
from typing import NamedTuple

import numpy as np

from boite_noire._base.time_limit import check_time
from boite_noire._deduction.candidates import Candidates, Exits
from boite_noire._strategies.replay import TWINS, replay
from boite_noire._strategies.tree import Tree

SOLVED_UP_TO = 100
"""Boards for which an exact answer is tried..."""
SOLVED_STEPS = 6000
"""...and the groups that it may look at."""
PLAYED_UP_TO = 12_000
"""Boards in a playout. More are sampled."""


class Cost(NamedTuple):
    """From here to the end of the game, this ray included."""

    mean: float
    worst: int
    exact: bool
    """Each figure is the least possible. Otherwise they are from a playout."""


class OutOfStepsError(Exception):
    pass


class SmallSearch:
    """Exact search over sets of boards held as bits."""

    def __init__(self, exits: Exits) -> None:
        rows, weights = np.unique(exits, axis=0, return_counts=True)
        self._twins = [(1 << i, n - 1) for i, n in enumerate(weights.tolist()) if n > 1]
        self._by_port: list[list[int]] = []
        for column in rows.T.tolist():
            parts: dict[int, int] = {}
            for i, outcome in enumerate(column):
                parts[outcome] = parts.get(outcome, 0) | 1 << i
            self._by_port.append(list(parts.values()))
        self._all, self._boards = (1 << len(rows)) - 1, len(exits)
        self._splits: dict[int, list[list[int]]] = {}
        self._totals: dict[int, tuple[float, bool]] = {}
        self._fits: dict[tuple[int, int], bool] = {}

    def cost(self, port: int) -> Cost:
        parts = [part for part in self._by_port[port - 1] if part & part - 1]
        total = self._boards + sum(self._total(part, inf) for part in parts)
        rays = 0
        while not all(self._fit(part, rays) for part in parts):
            rays += 1
        return Cost(total / self._boards, rays + 1, exact=True)

    def _weight(self, group: int) -> int:
        return group.bit_count() + sum(extra for bit, extra in self._twins if group & bit)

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
            total: float = weight + sum(map(self._weight, parts))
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


def played_out(exits: Exits, port: int) -> Cost:
    """Fire `port`, then entropy's rays."""
    check_time()
    first = Tree(*np.array([[port], [0], [0]], np.uint8))
    fired = [int(level.sizes[level.ports != TWINS].sum()) for level in replay(exits, first)]
    return Cost(sum(fired) / len(exits), len(fired) - 1, exact=False)


def costs(candidates: Candidates, ports: Sequence[int]) -> list[Cost]:
    """For each of these open ports."""
    exits = candidates.exits(PLAYED_UP_TO)
    if len(exits) == candidates.count <= SOLVED_UP_TO:
        with suppress(OutOfStepsError):
            return list(map(SmallSearch(exits).cost, ports))
    played = [played_out(exits, port) for port in ports]
    if not ports or len(exits) >= candidates.count:
        return played
    # A sample runs out of boards early: each doubling adds about what the last two did.
    a_doubling = (played[0].mean - played_out(exits[::4], ports[0]).mean) / 2
    missing = a_doubling * log2(candidates.count / len(exits))
    return [cost._replace(mean=cost.mean + missing) for cost in played]
