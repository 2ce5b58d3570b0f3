"""Follow a ray through many partial boards at once, splitting them at the free cells it meets."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Outcome, Shot, outcome_of
from boite_noire._deduction.maze import Fork, Maze, maze_of
from boite_noire._deduction.partial import Floats, Indexes, Partials, chance_table, water_mark

N = TypeVar("N", bound=np.generic)

FINER = 4
"""How much less likely than an average one at the end a partial board in flight may become."""
DROPPED = -1
"""Marks a partial board with too few free cells left for its balls, or one lost to thinning."""


class TooManyError(Exception):
    """The partial boards outgrew a cap that does not allow thinning."""


class Cap(NamedTuple):
    """How many partial boards may be held. Past that, they are thinned if there is an `rng`."""

    most: int
    rng: "np.random.Generator | None" = None
    tilt: Floats | None = None
    """`[ball, cell]`: what finding that cell empty, or a ball in it, multiplies the copies by."""
    patient: bool = False
    """Whether long paths get all the room, however unlikely they are beside the short ones."""

    def thinning(self) -> "np.random.Generator":
        """Raises TooManyError if that is not allowed."""
        if self.rng is None:
            raise TooManyError
        return self.rng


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
        self.cell = np.array(asked, np.intp)
        self.word = self.cell // 64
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

    def __init__(self, partials: Partials, cap: Cap) -> None:
        self._box, self._exact, self._cap = partials.box, partials.exact, cap
        self._chances, area = chance_table(partials.box).ravel(), partials.box.grid.area
        self._balls, self._known, self._copies = partials.balls, partials.known, partials.copies
        self._kinds, self.moving = partials.kinds.astype(np.int32), np.arange(len(partials))
        self._answers = np.array([[-1], [area]])
        """What an empty cell, and a ball, add to a partial board's kind."""
        self._mark = 0.0
        """A piece of less chance is kept only with odds in proportion, and then has this chance."""
        self._make_room(0)

    def _make_room(self, needed: int) -> None:
        self._used = size = len(self.moving)
        self._room = size + max(needed, size // 2) + 8000

        def widened(old: NDArray[N]) -> NDArray[N]:
            new = np.empty((*old.shape[:-1], self._room), old.dtype)
            new[..., :size] = old.take(self.moving, axis=-1)
            return new

        self._balls, self._known = widened(self._balls), widened(self._known)
        self._copies, self._kinds = widened(self._copies), widened(self._kinds)
        self.moving = np.arange(size)

    def partials(self, among_moving: Indexes | slice) -> Partials:
        chosen = self.moving[among_moving]
        balls, known = self._balls.take(chosen, axis=1), self._known.take(chosen, axis=1)
        return Partials(self._box, balls, known, self._copies.take(chosen), self._exact)

    def chances(self, among_moving: Indexes | slice) -> Floats:
        chosen = self.moving[among_moving]
        return self._chances.take(self._kinds.take(chosen)) * self._copies.take(chosen)

    def keep_within_cap(self, arrived: float) -> None:
        """Set the mark. Long paths are many, but unlikely beside the chance that has `arrived`."""
        most, flying = self._cap.most, len(self.moving)
        if flying > most:
            self._cap.thinning()
            self._mark, self._exact = water_mark(self.chances(slice(None)), most // 2), False
        elif 2 * flying < most:
            self._mark *= 2 * flying / most
        if not (self._exact or self._cap.patient):
            self._mark = max(self._mark, arrived / (FINER * most))

    def step(self, arrays: MazeArrays, onward: Indexes, at: Indexes) -> Indexes:
        """Answer each one's question. Returns the next ones, from `onward`, in `moving`'s order."""
        word, bit = arrays.word.take(at), arrays.bit.take(at)
        spots = word * self._room + self.moving
        free = (self._known.take(spots) & bit == 0).nonzero()[0]
        if self._used + len(free) > self._room:
            self._make_room(len(free))
            spots = word * self._room + self.moving
        following: Indexes = onward.take(2 * at + (self._balls.take(spots) & bit != 0))
        if not len(free):
            return following
        # Each one goes on as if its free cell were empty, and a copy of it gets the ball.
        split = self.moving.take(free)
        kinds = self._kinds.take(split) + self._answers
        copies = self._copies.take(split)[None]
        if self._cap.tilt is not None:
            copies = copies * self._cap.tilt.take(arrays.cell.take(at.take(free)), axis=1)
        kept, copies = self._sifted(self._chances.take(kinds), copies)
        following[free[~kept[0]]] = DROPPED
        self._known.reshape(-1)[spots.take(free)] |= bit.take(free)
        self._kinds[split], self._copies[split] = kinds[0], copies[0]
        if not len(chosen := kept[1].nonzero()[0]):
            return following
        with_ball, parents = free.take(chosen), split.take(chosen)
        new = slice(self._used, self._used + len(chosen))
        for rows in (self._balls, self._known):
            rows[:, new] = rows.take(parents, axis=1)
        self._kinds[new], self._copies[new] = kinds[1].take(chosen), copies[-1].take(chosen)
        born, self._used = np.arange(new.start, new.stop), new.stop
        self._balls.reshape(-1)[word.take(with_ball) * self._room + born] |= bit.take(with_ball)
        self.moving = np.concatenate([self.moving, born])
        return np.concatenate([following, onward.take(2 * at.take(with_ball) + 1)])

    def _sifted(self, chances: Floats, copies: Floats) -> tuple[NDArray[np.bool_], Floats]:
        """`[ball, i]`: which pieces of the splits are kept, and their copies if they are."""
        if not self._mark:
            return chances > 0, copies
        odds = np.minimum(chances * copies / self._mark, 1)
        # One draw serves both pieces from opposite ends, so a split at the mark keeps just one.
        draws = self._cap.thinning().random(odds.shape[1])
        kept = np.array([draws < odds[0], 1 - draws <= odds[1]])
        return kept, copies / np.maximum(odds, 1e-30)


def spread(
    partials: Partials, port: int, ends: Sequence[int], cap: Cap
) -> Iterator[tuple[Partials, Indexes]]:
    """Yield the pieces in which the ray comes to one of these ends, each with its end."""
    box = partials.box
    arrays = arrays_of(maze_of(box.rules, box.grid))
    # One longer, so that DROPPED finds False.
    wanted = np.zeros(arrays.ends + 1, np.bool_)
    wanted[list(ends)] = True
    jumps = arrays.shortcuts(partials)
    onward, first = jumps.take(arrays.next), int(jumps[arrays.first[port]])
    rays, at, arrived = RaysInFlight(partials, cap), np.full(len(partials), first), 0.0
    while len(at):
        check_time()
        if first >= arrays.ends:
            at = rays.step(arrays, onward, at)
        if len(over := (at < arrays.ends).nonzero()[0]):
            if len(done := over[wanted.take(at.take(over))]):
                arrived += float(rays.chances(done).sum()) if cap.rng else 0
                yield rays.partials(done), at.take(done)
            going = (at >= arrays.ends).nonzero()[0]
            rays.moving, at = rays.moving.take(going), at.take(going)
        rays.keep_within_cap(arrived)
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
            rng = cap.thinning()
            kept = [Partials.join(kept).thinned(cap.most // 2, rng)]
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
