"""A search short enough to read, for the claims about few boards.

It uses no symmetry, no hashing of its own and nothing of the compiled search. A set of boards is
an integer with one bit for each.
"""

from functools import cache
from typing import TypeAlias

Boards: TypeAlias = int


class PlainSearch:
    def __init__(self, answers: list[list[int]]) -> None:
        """`answers[board][port - 1]` is an outcome."""

        def alike(values: list[object]) -> set[Boards]:
            sets = dict.fromkeys(values, 0)
            for board, value in enumerate(values):
                sets[value] |= 1 << board
            return set(sets.values())

        self._everything = (1 << len(answers)) - 1
        self._by_port = [alike(list(column)) for column in zip(*answers, strict=True)]
        self._finished = alike([tuple(row) for row in answers]) | {0}
        """One board with all its twins, or no board."""
        self._total, self._fits = cache(self._least_total), cache(self._can_finish)

    def total_after(self, port: int) -> int:
        """The fewest rays in total, over all the boards, when this port is fired first."""
        parts = self._parts(self._everything, self._by_port[port - 1])
        return self._everything.bit_count() + sum(map(self._total, parts))

    def finishes_after(self, port: int, rays: int) -> bool:
        """Whether this many rays can always be enough, when this port is the first of them."""
        parts = self._parts(self._everything, self._by_port[port - 1])
        return rays > 0 and all(self._fits(part, rays - 1) for part in parts)

    def _parts(self, boards: Boards, outcomes: set[Boards]) -> list[Boards]:
        """Those that need another ray, the largest first."""
        parts = (part for outcome in outcomes if (part := boards & outcome) not in self._finished)
        return sorted(parts, key=int.bit_count, reverse=True)

    def _ways(self, boards: Boards) -> list[list[Boards]]:
        """The parts left by each port that tells something. The order only saves time."""
        ways = (self._parts(boards, outcomes) for outcomes in self._by_port)
        telling = (parts for parts in ways if parts != [boards])
        return sorted(telling, key=lambda parts: sum(part.bit_count() ** 2 for part in parts))

    def _least_total(self, boards: Boards) -> int:
        totals: list[int] = []
        for parts in self._ways(boards):
            # Until a part is solved, it counts for the one ray that each of its boards must get.
            total = boards.bit_count() + sum(part.bit_count() for part in parts)
            for part in parts:
                if totals and total >= min(totals):
                    break
                total += self._total(part) - part.bit_count()
            totals.append(total)
        return min(totals)

    def _can_finish(self, boards: Boards, rays: int) -> bool:
        return rays > 0 and any(
            all(self._fits(part, rays - 1) for part in parts) for parts in self._ways(boards)
        )
