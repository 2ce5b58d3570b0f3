"""The fewest rays that finish a game from a few boards, by exact search in plain Python."""

from collections.abc import Iterable
from math import inf
from typing import TypeAlias

from boite_noire._deduction.candidates import TIE, Exits, Weights

SOLVED_STEPS = 6000
"""The groups of boards that a search may look at."""
SLOW_GROUP = 16
"""Classes. With more, and no ray that sets three apart, the search is known to run out of steps."""

Way: TypeAlias = tuple[int, ...]
"""What a ray leaves of a group: its parts of more than one class of twins."""


class OutOfStepsError(Exception):
    pass


class Masses(dict[int, float]):
    """The weight of any group, worked out once."""

    def __init__(self, weights: Iterable[float]) -> None:
        self._heavier = [(1 << i, weight - 1) for i, weight in enumerate(weights) if weight != 1]

    def __missing__(self, group: int) -> float:
        extra = sum([more for bit, more in self._heavier if group & bit])
        self[group] = mass = group.bit_count() + extra
        return mass


class SmallSearch:
    """Exact search over sets of boards held as bits. The order of the boards changes nothing."""

    def __init__(self, exits: Exits, weights: "Weights | None") -> None:
        classes: dict[tuple[int, ...], float] = {}
        each = [1] * len(exits) if weights is None else weights.tolist()
        for row, weight in zip(map(tuple, exits.tolist()), each, strict=True):
            classes[row] = classes.get(row, 0) + weight
        rows = sorted(classes)
        self._mass, self._all = Masses(map(classes.__getitem__, rows)), (1 << len(rows)) - 1
        self._columns = list(zip(*rows, strict=True))
        self._splits: dict[int, list[Way]] = {}
        self._totals: dict[int, tuple[float, bool]] = {}
        self._fits: dict[tuple[int, int], bool] = {}

    def cost(self, port: int) -> tuple[float, int]:
        """The least mean, and the least worst case, of the games that start at this port."""
        way, rays = self._way(port), 1
        ways = self._splits.get(self._all) or self._ways(self._all, self._ports())
        while not self._way_fits(way, ways, rays):
            rays += 1
        return self._way_total(self._all, way, ways, inf) / self._mass[self._all], rays

    def cheapest(self, safest: bool) -> int:
        """The port of least mean; if `safest`, among those of least worst case."""
        for port, column in enumerate(self._columns, 1):
            if len(set(column)) == len(column):
                return port
        ports = self._ports()
        allowed = ways = self._ways(self._all, ports)
        rays = 2
        while safest and not (allowed := [way for way in ways if self._way_fits(way, ways, rays)]):
            rays += 1
        chosen, least = allowed[0], inf
        for way in allowed:
            if (total := self._way_total(self._all, way, ways, least)) < least:
                chosen, least = way, total * (1 - TIE)
        return ports[chosen]

    def _way(self, port: int) -> Way:
        parts: dict[int, int] = {}
        for i, outcome in enumerate(self._columns[port - 1]):
            parts[outcome] = parts.get(outcome, 0) | 1 << i
        return tuple(sorted([part for part in parts.values() if part & part - 1]))

    def _ports(self) -> dict[Way, int]:
        """The lowest port for each way to split all the boards."""
        ports: dict[Way, int] = {}
        for port in range(1, len(self._columns) + 1):
            ports.setdefault(self._way(port), port)
        return ports

    def _ways(self, group: int, wider: Iterable[Way]) -> list[Way]:
        """The distinct ways to split a group, the most even first, from those of a larger one."""
        if group not in self._splits:
            if len(self._splits) >= SOLVED_STEPS:
                raise OutOfStepsError
            ways: dict[Way, int] = {}
            for parts in wider:
                way = tuple([part for boards in parts if (part := boards & group) & part - 1])
                if not way:
                    ways = {way: 0}
                    break
                if way[0] != group and way not in ways:
                    ways[way] = sum([part.bit_count() ** 2 for part in way])
            self._splits[group] = sorted(ways, key=ways.__getitem__)
        return self._splits[group]

    def _worth_trying(self, group: int, ways: list[Way]) -> list[Way]:
        """Where rays set few classes apart, their possible orders are too many to try."""
        size, left = group.bit_count(), max(map(int.bit_count, ways[0]), default=0)
        if left == size - 1:
            # Each sets just one apart, so the likeliest is best tried first.
            return [min(ways, key=lambda way: self._mass[way[0]])]
        if left == size - 2 and size > SLOW_GROUP:
            raise OutOfStepsError
        return ways

    def _way_total(self, group: int, way: Way, ways: list[Way], cutoff: float) -> float:
        mass = self._mass
        total = mass[group] + sum([mass[part] for part in way])
        for part in sorted(way, key=int.bit_count, reverse=True) if total < cutoff else ():
            if total >= cutoff or part.bit_count() == 2:
                break
            total -= mass[part]
            room = cutoff - total
            if (rest := self._total(part, ways, room)) >= room:
                # Rounding must not let a mere bound pass for a total.
                return max(total + rest, cutoff)
            total += rest
        return total

    def _total(self, group: int, wider: list[Way], cutoff: float) -> float:
        """The least total if it is below `cutoff`; otherwise a lower bound of at least that."""
        known, exact = self._totals.get(group) or (self._mass[group], False)
        if exact or known >= cutoff:
            return known
        least, ways = inf, self._ways(group, wider)
        for way in self._worth_trying(group, ways):
            least = min(least, self._way_total(group, way, ways, min(least, cutoff)))
        self._totals[group] = least, least < cutoff
        return least

    def _way_fits(self, way: Way, ways: list[Way], rays: int) -> bool:
        largest_first = sorted(way, key=int.bit_count, reverse=True)
        return all(self._fit(part, ways, rays - 1) for part in largest_first)

    def _fit(self, group: int, wider: list[Way], rays: int) -> bool:
        if rays >= group.bit_count() - 1 or not rays:
            return rays > 0
        if (group, rays) not in self._fits:
            ways = self._ways(group, wider)
            tried = self._worth_trying(group, ways)
            self._fits[group, rays] = any(self._way_fits(way, ways, rays) for way in tried)
        return self._fits[group, rays]
