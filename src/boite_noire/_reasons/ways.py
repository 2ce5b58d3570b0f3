"""The ways in which a ray can still reach its outcome, among cells that are only partly known.

A way is a path, with the fewest balls that cause it and the cells that it needs empty. All of it
is read off the maze, so nothing here knows a rule. Work is counted in moves and not in seconds,
so every machine gives the same reasons.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from boite_noire._box.box import Box
from boite_noire._box.grid import Grid, Outcome, Shot, Shots, outcome_of
from boite_noire._box.rules import RuleSet
from boite_noire._box.tracer import Ray, follow
from boite_noire._deduction.maze import Fork, maze_of
from boite_noire._reasons.known import Known, cells_of

Move: TypeAlias = tuple[int, int, int]
"""The cells that must hold a ball, those that must be empty, and the place that follows."""
Run: TypeAlias = tuple[int, int, int, int]
"""A ray under way: its balls, its empty cells, a bit for each place after a turn, and its place."""

GLANCE = 120
"""The moves that a player can be asked to try in their head."""


class Moves(dict[int, list[Move]]):
    """By place of the maze. The move that needs no ball is last, and so is tried first."""

    def __init__(self, rules: RuleSet, grid: Grid) -> None:
        self.maze = maze_of(rules, grid)

    def __missing__(self, place: int) -> list[Move]:
        def branches(fork: Fork, balls: int, empty: int) -> Iterator[Move]:
            if isinstance(fork, int):
                yield balls, empty, fork
            else:
                cell, if_ball, if_empty = fork
                yield from branches(if_ball, balls | 1 << cell, empty)
                yield from branches(if_empty, balls, empty | 1 << cell)

        self[place] = list(branches(self.maze.forks[place], 0, 0))
        return self[place]


@lru_cache(maxsize=2)
def moves_of(rules: RuleSet, grid: Grid) -> Moves:
    return Moves(rules, grid)


def ray_among(box: Box, known: Known, port: int) -> Ray:
    """Its path if there is no other ball."""
    return follow(box.grid, box.rules, frozenset(cells_of(box.grid, known.balls)), port)


def balls_left(box: Box, known: Known) -> int:
    """The most that can still be placed."""
    return box.counts[-1] - known.balls.bit_count()


def distinct(box: Box, shots: Iterable[Shot]) -> Shots:
    """A path that works both ways only once."""
    first: dict[frozenset[Shot], Shot] = {}
    for shot in shots:
        first.setdefault(frozenset(directions(box, shot)), shot)
    return tuple(first.values())


def directions(box: Box, shot: Shot) -> list[Shot]:
    """The shot, and the same one backwards where the rules allow that."""
    entry, outcome = shot
    both = box.rules.reversible and outcome != entry
    return [shot, (outcome, entry)] if both and outcome else [shot]


class WayFinder:
    """A depth-first search for one ray's ways. It can be paused, and narrowed as cells are settled.

    No way has over `most` balls, the known ones included.
    """

    def __init__(
        self, moves: Moves, ends: tuple[int, ...] | range, most: int, waiting: list[Run]
    ) -> None:
        self._moves, self._ends, self._most, self._waiting = moves, ends, most, waiting
        self._found: list[Run] = []
        self.work = 0

    @classmethod
    def of(
        cls, box: Box, shot: Shot, known: Known, most: int, *, any_end: bool = False
    ) -> "WayFinder":
        moves = moves_of(box.rules, box.grid)
        ends = range(moves.maze.reflected + 1) if any_end else moves.maze.ends(*shot)
        return cls(moves, ends, most, [(*known, 0, moves.maze.start(shot[0]))])

    def given(self, known: Known) -> "WayFinder":
        narrower = WayFinder(
            self._moves, self._ends, self._most, self._fitting(self._waiting, known)
        )
        narrower._found = self._fitting(self._found, known)
        narrower.work = (len(self._waiting) + len(self._found)) // 6
        return narrower

    def _fitting(self, runs: list[Run], known: Known) -> list[Run]:
        (balls, empty), most = known, self._most
        return [
            (more, needs_empty | empty, turns, place)
            for needs_balls, needs_empty, turns, place in runs
            if not (needs_balls & empty or needs_empty & balls)
            and (more := needs_balls | balls).bit_count() <= most
        ]

    def finishes(self, runs: int, effort: int) -> bool:
        """Go on until over `runs` have arrived or `effort` moves are spent. Was that all?"""
        moves, ends, most = self._moves, self._ends, self._most
        waiting, found, last_end, spent = self._waiting, self._found, moves.maze.reflected, 0
        while waiting and spent < effort and len(found) <= runs:
            balls, empty, turns, place = waiting.pop()
            spent += 1
            for needs_balls, needs_empty, then in moves[place]:
                if needs_balls & empty or needs_empty & balls:
                    continue
                if not needs_balls:
                    run = balls, empty | needs_empty, turns, then
                elif (more := balls | needs_balls).bit_count() <= most:
                    run = more, empty | needs_empty, turns | 1 << then, then
                else:
                    continue
                if then > last_end:
                    waiting.append(run)
                elif then in ends:
                    found.append((run[0], run[1], run[2] | 1 << place, then))
        self.work += spent
        return not waiting

    def is_blocked(self, effort: int) -> bool:
        """Whether the ray is proven to have no way."""
        return self.finishes(0, effort) and not self._found

    def ways(self, most: int, effort: int) -> list[Known] | None:
        """All of them, those with fewer balls first; None if they are too many or too hard."""
        # Runs differ in balls that change nothing, so a way is often several runs.
        if not self.finishes(4 * most, effort) or len(self._found) > 4 * most:
            return None
        ways = self.ways_so_far()
        return None if len(ways) > most else ways

    def ways_so_far(self) -> list[Known]:
        by_path = defaultdict[tuple[int, int], list[Known]](list)
        for balls, empty, turns, place in self._found:
            by_path[turns, place].append(Known(balls, empty))
        ways = [w for runs in by_path.values() for w in (least_of(runs) if runs[1:] else runs)]
        self.work += 2 * len(self._found)
        return sorted(ways, key=by_size)

    def arrivals(self) -> list[Known]:
        """What each run that has arrived needs."""
        return [Known(*run[:2]) for run in self._found]

    def outcomes(self, port: int) -> list[Outcome]:
        """Of the runs that have arrived, those with fewer balls first."""
        reflected = self._moves.maze.reflected
        runs = sorted(self._found, key=lambda run: run[0].bit_count())
        ends = (port if end == reflected else outcome_of(end) for *_, end in runs)
        return list(dict.fromkeys(ends))


def by_size(way: Known) -> tuple[int, Known]:
    return way.balls.bit_count(), way


def least_of(runs: list[Known]) -> Iterator[Known]:
    """The ways among runs along one path. Every board that sends the ray there has one of them."""
    sets = {run.balls for run in runs}
    for balls in sets:
        if not any(fewer != balls and fewer & balls == fewer for fewer in sets):
            empty = -1
            for run in runs:
                if not run.empty & balls:
                    empty &= run.empty
            yield Known(balls, empty)


def free_ways(box: Box, shot: Shot, known: Known, most: int, effort: int) -> list[Known] | None:
    """The ways that there would be with any number of balls."""
    for direction in directions(box, shot):
        ways = WayFinder.of(box, direction, known, box.grid.area).ways(most, effort)
        if ways is not None:
            return ways
    return None


def evident_fates(box: Box, shot: Shot, known: Known, most: int) -> list[Shot] | None:
    """If the ray plainly misses its outcome, what it does: with no more balls, then with some."""
    for port, outcome in directions(box, shot):
        search = WayFinder.of(box, (port, outcome), known, most, any_end=True)
        if search.finishes(8, GLANCE // 2):
            outcomes = search.outcomes(port)
            if outcome not in outcomes and len(outcomes) <= 3:
                return [(port, other) for other in outcomes]
    return None


def forced_stretch(box: Box, port: int, known: Known) -> tuple[int, int]:
    """How many moves of a ray the known cells decide, and the cells that decide its next move."""
    moves = moves_of(box.rules, box.grid)
    place, length = moves.maze.start(port), 0
    while place > moves.maze.reflected:
        open_moves = [m for m in moves[place] if not (m[0] & known.empty or m[1] & known.balls)]
        if len({then for *_, then in open_moves}) > 1:
            asked = 0
            for balls, empty, _ in open_moves:
                asked |= balls | empty
            return length, asked & ~known.cells
        place, length = open_moves[0][2], length + 1
    return length, 0
