"""Follow a ray through many partial boards at once, splitting them at the free cells it meets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Outcome, Shot, outcome_of
from boite_noire._deduction.maze import Fork, Maze, maze_of
from boite_noire._deduction.partial import Indexes, Partials, Words, chance_table

NO_ROOM = -1
"""Marks a partial board with too few free cells left for its balls."""
STRAGGLERS = 64
"""Partial boards in flight. Fewer are not worth a step, so these go on or are dropped together."""


class TooManyError(Exception):
    """The partial boards outgrew a cap that does not allow thinning."""


class Cap(NamedTuple):
    """How many partial boards may be held. Past that, they are thinned if there is an `rng`."""

    most: int
    rng: "np.random.Generator | None" = None

    def enforce(self, partials: Partials) -> tuple[Partials, Indexes]:
        if self.rng is None:
            raise TooManyError
        return partials.thinned(self.most // 2, self.rng)

    def in_flight(self, flying: Partials, arrived: float) -> tuple[Partials, Indexes, int]:
        """Thin them, and say how many may be held from now on.

        Long paths are many but unlikely, so their room shrinks with their chance beside that of
        the partial boards that have `arrived`.
        """
        if self.rng is None:
            raise TooManyError
        chance, fewest = float(flying.chances.sum()), min(STRAGGLERS, self.most)
        deserved = self.most * min(1, 4 * chance / arrived) if arrived else self.most
        most, odds = max(fewest, int(deserved)), min(1, deserved / fewest)
        survivors, kept = flying.thinned(min(most, len(flying)) // 2, self.rng)
        if self.rng.random() >= odds:
            return survivors.take(kept[:0]), kept[:0], most
        return replace(survivors, copies=survivors.copies / odds), kept, most


class MazeArrays:
    """The maze as arrays. A ray stands on a question about one cell, or on an end."""

    def __init__(self, maze: Maze) -> None:
        self.ends = maze.reflected + 1
        asked = [0] * self.ends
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
        self.word = np.array(asked, np.intp) // 64
        self.bit = np.uint64(1) << np.array(asked, np.uint64) % np.uint64(64)
        self.next = np.array(answers, np.intp).ravel()
        """At `2 * question + 1` for a ball, and `2 * question` for none."""

    def shortcuts(self, partials: Partials) -> Indexes:
        """For each question, the first from there on that not all of these settle alike."""
        balls = np.bitwise_and.reduce(partials.balls, axis=1)
        empty = np.bitwise_and.reduce(partials.known & ~partials.balls, axis=1)
        questions = np.arange(len(self.word))
        answered = self.next[2 * questions + (balls[self.word] & self.bit != 0)]
        jumps: Indexes = np.where((balls | empty)[self.word] & self.bit, answered, questions)
        # A fixed number of doublings, since a loop that no ray can enter would never settle.
        for _ in range(8):
            jumps = jumps.take(jumps)
        return jumps


arrays_of = lru_cache(maxsize=8)(MazeArrays)


class RaysInFlight:
    """Partial boards that a ray is crossing, changed in place.

    A step reads one word of each, so its cost does not grow with the grid.
    """

    def __init__(self, partials: Partials) -> None:
        self._fill(partials, 0)

    def _fill(self, partials: Partials, needed: int) -> None:
        self._box, self._exact = partials.box, partials.exact
        self._used = size = len(partials)
        self._room = size + max(needed, size // 2) + 8000
        self._balls: Words = np.empty((len(partials.balls), self._room), np.uint64)
        self._known: Words = np.empty_like(self._balls)
        self._copies = np.empty(self._room)
        self._placed, self._seen = np.empty((2, self._room), np.int16)
        self._balls[:, :size], self._known[:, :size] = partials.balls, partials.known
        self._copies[:size], self._placed[:size] = partials.copies, partials.placed
        self._seen[:size] = partials.box.grid.area - partials.free
        self.moving: Indexes = np.arange(size)

    def partials(self, among_moving: Indexes | slice) -> Partials:
        chosen = self.moving[among_moving]
        balls, known = self._balls.take(chosen, axis=1), self._known.take(chosen, axis=1)
        return Partials(self._box, balls, known, self._copies.take(chosen), self._exact)

    def chance(self, among_moving: Indexes) -> float:
        chosen, box = self.moving.take(among_moving), self._box
        each = chance_table(box)[self._placed[chosen], box.grid.area - self._seen[chosen]]
        return float((each * self._copies[chosen]).sum())

    def step(self, arrays: MazeArrays, onward: Indexes, at: Indexes) -> Indexes:
        """Answer each one's question. Returns the next ones, from `onward`, in `moving`'s order."""
        word, bit = arrays.word.take(at), arrays.bit.take(at)
        spots = word * self._room + self.moving
        free = np.flatnonzero(self._known.take(spots) & bit == 0)
        if self._used + len(free) > self._room:
            self._fill(self.partials(slice(None)), len(free))
            spots = word * self._room + self.moving
        following: Indexes = onward.take(2 * at + (self._balls.take(spots) & bit != 0))
        if not len(free):
            return following
        # Each one goes on as if its free cell were empty, and a copy of it gets the ball.
        box, split = self._box, self.moving.take(free)
        placed, seen = self._placed.take(split), self._seen.take(split)
        following[free[seen - placed >= box.grid.area - box.counts[0]]] = NO_ROOM
        self._known.reshape(-1)[spots.take(free)] |= bit.take(free)
        self._seen[split] = seen + 1
        with_ball = free[placed < box.counts[-1]]
        parents, new = self.moving.take(with_ball), slice(self._used, self._used + len(with_ball))
        for rows in (self._balls, self._known):
            rows[:, new] = rows.take(parents, axis=1)
        self._copies[new], self._seen[new] = self._copies.take(parents), self._seen.take(parents)
        self._placed[new] = self._placed.take(parents) + 1
        born, self._used = np.arange(new.start, new.stop), new.stop
        self._balls.reshape(-1)[word.take(with_ball) * self._room + born] |= bit.take(with_ball)
        self.moving = np.concatenate([self.moving, born])
        return np.concatenate([following, onward.take(2 * at.take(with_ball) + 1)])


def spread(
    partials: Partials, port: int, ends: Sequence[int], cap: Cap
) -> Iterator[tuple[Partials, Indexes]]:
    """Yield the pieces in which the ray comes to one of these ends, each with its end."""
    box = partials.box
    arrays = arrays_of(maze_of(box.rules, box.grid))
    # One longer, so that NO_ROOM finds False.
    wanted = np.isin(np.arange(arrays.ends + 1), ends)
    jumps = arrays.shortcuts(partials)
    onward, first = jumps.take(arrays.next), int(jumps[arrays.first[port]])
    rays, at = RaysInFlight(partials), np.full(len(partials), first)
    most, arrived = cap.most, 0.0
    while len(at):
        check_time()
        if first >= arrays.ends:
            at = rays.step(arrays, onward, at)
        if len(over := np.flatnonzero(at < arrays.ends)):
            if len(done := over[wanted[at.take(over)]]):
                arrived += rays.chance(done) if cap.rng else 0
                yield rays.partials(done), at.take(done)
            going = np.flatnonzero(at >= arrays.ends)
            rays.moving, at = rays.moving.take(going), at.take(going)
        if len(at) > most:
            survivors, kept, most = cap.in_flight(rays.partials(slice(None)), arrived)
            rays, at = RaysInFlight(survivors), at.take(kept)
    # Empty, but it tells whether anything was thinned away.
    yield rays.partials(slice(None)), at


def narrow(partials: Partials, port: int, outcome: Outcome, cap: Cap) -> Partials:
    """The boards that give this outcome."""
    ends = maze_of(partials.box.rules, partials.box.grid).ends(port, outcome)
    kept, size = [], 0
    for pieces, _ in spread(partials, port, ends, cap):
        kept.append(pieces)
        size += len(pieces)
        if size > cap.most:
            kept = [cap.enforce(Partials.join(kept))[0]]
            size = len(kept[0])
    return Partials.join(kept)


def rank(shot: Shot) -> int:
    """By how much it says: 0 for an exit, which also splits the least, and 2 for an absorption."""
    return 2 if shot[1] is None else int(shot[1] == shot[0])


def narrow_all(partials: Partials, shots: Iterable[Shot], cap: Cap) -> Partials:
    for port, outcome in sorted(shots, key=rank):
        partials = narrow(partials, port, outcome, cap)
    return partials


def outcome_chances(partials: Partials, port: int, cap: Cap) -> dict[Outcome, float]:
    """The chance of each outcome that some board gives."""
    reflected = maze_of(partials.box.rules, partials.box.grid).reflected
    chances = np.zeros(reflected + 1)
    for pieces, ends in spread(partials, port, range(reflected + 1), cap):
        chances += np.bincount(
            np.where(ends == reflected, port, ends), pieces.chances, len(chances)
        )
    return {outcome_of(i): p for i, p in enumerate((chances / chances.sum()).tolist()) if p}
