"""Play a game against a box that can only be fired at."""

from collections.abc import Callable, Iterator
from random import Random
from typing import cast

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Outcome
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import C, possible
from boite_noire._solver.results import KnownSoFar, Solution, solution_of
from boite_noire._strategies.strategy import Strategy, next_port


def play(start: C, fire: Callable[[int], Outcome], strategy: Strategy, seed: int) -> Iterator[C]:
    """Yield `start`, then the candidates after each ray, until no ray can tell two apart."""
    candidates = start
    yield candidates
    while (port := next_port(strategy, candidates, seed)) is not None:
        check_time()
        outcome = fire(port)
        try:
            shot = start.puzzle.grid.check_shot((port, outcome))
        except InputError:
            last = start.puzzle.grid.ports[-1]
            raise bad_input("fire_answer", port=port, value=repr(outcome), last=last) from None
        candidates = possible(cast(C, candidates.after(shot)))
        yield candidates


def solution_from(
    start: Deduced,
    fire: Callable[[int], Outcome],
    strategy: Strategy,
    seed: int,
    known: KnownSoFar,
    watch: Callable[[Deduced], object] = id,
) -> Solution:
    """Play to the end, keeping `known` up to date and showing `watch` each position."""

    def noted(port: int) -> Outcome:
        known.shots.append((port, outcome := fire(port)))
        return outcome

    for candidates in play(start, noted, strategy, seed):
        known.last = candidates
        watch(candidates)
    return solution_of(candidates)


def seed_or_new(seed: int | None) -> int:
    return Random().randrange(10**9) if seed is None else seed
