"""The game loop: fire at boxes that can only be fired at, until no ray can teach anything."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Generic, NamedTuple, TypeAlias, cast

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.time_limit import TimeLimit, check_time, time_limit
from boite_noire._box.grid import Grid, Outcome, Shot, Shots
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import C, possible
from boite_noire._solver.results import KnownSoFar, Solution, solution_of
from boite_noire._strategies.player import Player

Fire: TypeAlias = Callable[[int], Outcome]


class Solver(NamedTuple):
    """One game to play."""

    player: Player
    fire: Fire
    seed: int = 0

    def shot_at(self, port: int, grid: Grid) -> Shot:
        check_time()
        outcome = self.fire(port)
        try:
            return grid.check_shot((port, outcome))
        except InputError:
            last = grid.ports[-1]
            raise bad_input("fire_answer", port=port, value=repr(outcome), last=last) from None


@dataclass
class Trail(Generic[C]):
    """Some shots. Deduction is most of a game's cost, so it catches up only when it is asked."""

    shots: Shots
    last: C

    def position(self) -> C:
        if waiting := self.shots[len(self.last.shots) :]:
            self.last = possible(cast(C, self.last.after_all(waiting)))
        return self.last


def play(
    start: C,
    solvers: Sequence[Solver],
    watch: Callable[[Trail[C]], object] = id,
    seconds: float = inf,
) -> Iterator[tuple[Trail[C], Sequence[Solver]]]:
    """Yield games as they end. They share their positions for as long as they share their shots.

    `watch` is shown the start and then each shot, and the `seconds` are for each ray.
    """
    waiting = [(Trail(start.shots, start), solvers)]
    while waiting:
        trail, together = waiting.pop()
        by_shot = defaultdict[Shot | None, list[Solver]](list)
        with time_limit(TimeLimit(seconds)):
            watch(trail)
            for solver in together:
                port = solver.player.port_after(trail.shots, trail.position, solver.seed)
                by_shot[solver.shot_at(port, start.box.grid) if port else None].append(solver)
            if len(by_shot) > 1:
                # Once here, and not again in each branch.
                trail.position()
        for shot, alike in by_shot.items():
            if shot:
                waiting.append((Trail((*trail.shots, shot), trail.last), alike))
            else:
                yield trail, alike


def played(start: C, solver: Solver, watch: Callable[[Trail[C]], object] = id) -> Trail[C]:
    return next(play(start, [solver], watch))[0]


def solution_from(
    start: Deduced,
    solver: Solver,
    known: KnownSoFar,
    watch: Callable[[Trail[Deduced]], object] = id,
) -> Solution:
    """Play a whole game, and keep `known` up to date."""

    def fire(port: int) -> Outcome:
        known.shots.append((port, outcome := solver.fire(port)))
        return outcome

    latest = Trail(start.shots, start)

    def note(trail: Trail[Deduced]) -> None:
        nonlocal latest
        watch(latest := trail)

    try:
        return solution_of(played(start, solver._replace(fire=fire), note).position())
    finally:
        known.last = latest.last


def seed_or_new(seed: int | None) -> int:
    return Random().randrange(10**9) if seed is None else seed
