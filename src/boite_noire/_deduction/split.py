"""Follow a ray through many partial boards at once, splitting them at the free cells it meets."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boite_noire._deduction.maze import Fork, Maze, maze_of
from boite_noire._deduction.partial import Indexes, Partials, cells_in, pack
from boite_noire._patience import tick

NO_ROOM = -1
"""Marks a partial board with too few free cells left for its balls."""


class TooManyError(Exception):
    """The partial boards outgrew a cap that does not allow thinning."""


class Cap(NamedTuple):
    """How many partial boards may be held. Past that, they are thinned if there are dice."""

    most: int
    dice: "np.random.Generator | None" = None

    def enforce(self, partials: Partials) -> tuple[Partials, Indexes]:
        if self.dice is None:
            raise TooManyError
        return partials.thinned(self.most // 2, self.dice)


class Questions:
    """The maze as arrays. A ray stands on a question about one cell, or on an end."""

    def __init__(self, maze: Maze) -> None:
        self.ends = maze.reflected + 1
        asked = [maze.grid.area] * self.ends
        answers = [(end, end) for end in range(self.ends)]
        first = {end: end for end in range(self.ends)}
        for place, fork in maze.forks.items():
            if not isinstance(fork, int):
                first[place] = len(asked)
                asked.append(fork[0])
                answers.append((0, 0))

        def number(fork: Fork) -> int:
            if isinstance(fork, int):
                return first[fork] if fork in first else number(maze.forks[fork])
            answers_to_it = number(fork[2]), number(fork[1])
            asked.append(fork[0])
            answers.append(answers_to_it)
            return len(asked) - 1

        for place, fork in maze.forks.items():
            if not isinstance(fork, int):
                answers[first[place]] = number(fork[2]), number(fork[1])
        self.first = {port: first[maze.start(port)] for port in maze.grid.ports}
        self.cell = pack(np.arange(maze.grid.area)[:, None] == np.array(asked))
        self.next = np.array(answers, np.intp).ravel()
        """At `2 * question + 1` for a ball, and `2 * question` for none."""


questions_of = lru_cache(maxsize=8)(Questions)


def spread(front: Partials, port: int, cap: Cap) -> Iterator[tuple[Partials, Indexes]]:
    """Yield the pieces of `front` as the ray ends in them, each with the place where it ends."""
    puzzle = front.puzzle
    questions = questions_of(maze_of(puzzle.rules, puzzle.grid))
    most_balls, most_empty = puzzle.counts[-1], puzzle.grid.area - puzzle.counts[0]
    at = np.full(len(front), questions.first[port])
    while len(at):
        tick()
        cell = questions.cell.take(at, axis=1)
        following = questions.next.take(2 * at + (front.balls & cell).any(axis=0))
        free = np.flatnonzero((cell & ~front.known).any(axis=0))
        placed = cells_in(front.balls.take(free, axis=1))
        with_ball = free[placed < most_balls]
        empties = cells_in(front.known.take(free, axis=1)) - placed
        following[free[empties >= most_empty]] = NO_ROOM
        # Each one goes on as if its free cell were empty, and a copy of it gets the ball.
        front = replace(front, known=front.known | cell)
        if len(with_ball):
            born = front.take(with_ball)
            born.balls[:] |= cell.take(with_ball, axis=1)
            front = Partials.join([front, born])
            following = np.concatenate([following, questions.next.take(2 * at[with_ball] + 1)])
        at = following
        if at.min() < questions.ends:
            done = np.flatnonzero((at != NO_ROOM) & (at < questions.ends))
            yield front.take(done), at[done]
            moving = np.flatnonzero(at >= questions.ends)
            front, at = front.take(moving), at[moving]
        if len(at) > cap.most:
            front, kept = cap.enforce(front)
            at = at[kept]
    # Empty, but it tells whether anything was thinned away.
    yield front, at


def narrow(partials: Partials, port: int, outcome: int, cap: Cap) -> Partials:
    """The boards that give this outcome."""
    ends = maze_of(partials.puzzle.rules, partials.puzzle.grid).ends(port, outcome)
    kept = [partials.take(np.arange(0))]
    size = 0
    for pieces, end in spread(partials, port, cap):
        kept.append(pieces.take(np.flatnonzero((end == ends[0]) | (end == ends[-1]))))
        size += len(kept[-1])
        if size > cap.most:
            kept = [cap.enforce(Partials.join(kept))[0]]
            size = len(kept[0])
    return Partials.join(kept)


def outcome_chances(partials: Partials, port: int, cap: Cap) -> dict[int, float]:
    """The chance of each outcome that some board gives."""
    reflected = maze_of(partials.puzzle.rules, partials.puzzle.grid).reflected
    pieces, ends = zip(*spread(partials, port, cap), strict=True)
    outcomes = np.concatenate(ends)
    outcomes[outcomes == reflected] = port
    chances = np.bincount(outcomes, Partials.join(list(pieces)).chances)
    return {i: chance for i, chance in enumerate((chances / chances.sum()).tolist()) if chance}
