"""Play a game against a box that can only be fired at."""

from collections.abc import Callable, Iterator
from random import Random
from typing import cast

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.box import Box
from boite_noire._box.grid import Outcome, Shot, Shots
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import C, possible
from boite_noire._solver.results import KnownSoFar, Solution, solution_of
from boite_noire._strategies.strategy import Strategy, next_port


def fired(box: Box, fire: Callable[[int], Outcome], port: int) -> Shot:
    check_time()
    outcome = fire(port)
    try:
        return box.grid.check_shot((port, outcome))
    except InputError:
        last = box.grid.ports[-1]
        raise bad_input("fire_answer", port=port, value=repr(outcome), last=last) from None


def down_the_tree(start: Deduced, fire: Callable[[int], Outcome], strategy: Strategy) -> Deduced:
    """Fire a shipped tree's rays, and deduce only once, where it ends.

    Every branch has boards that fit, so an impossible answer leaves the tree and is caught at once.
    """
    # Loaded here so that tracing does not wait for NumPy.
    from boite_noire._strategies.planner import Planner

    if not (isinstance(strategy, Planner) and strategy.trusted and strategy.plan):
        return start
    shots: Shots = ()
    while port := strategy.plan.tree.locate(shots)[0]:
        shots += (fired(start.box, fire, port),)
    return possible(start.after_all(shots))


def play(start: C, fire: Callable[[int], Outcome], strategy: Strategy, seed: int) -> Iterator[C]:
    """Yield `start`, then the candidates after each ray, until no ray can tell two apart."""
    candidates = start
    yield candidates
    while (port := next_port(strategy, candidates, seed)) is not None:
        shot = fired(start.box, fire, port)
        candidates = possible(cast(C, candidates.after(shot)))
        yield candidates


def solution_from(
    start: Deduced,
    fire: Callable[[int], Outcome],
    strategy: Strategy,
    seed: int,
    known: KnownSoFar,
    watch: Callable[[Deduced], object] = id,
    *,
    skip: bool = False,
) -> Solution:
    """Play a whole game, keeping `known` up to date and showing `watch` each position.

    With `skip`, the positions inside a shipped tree are not worked out.
    """

    def noted(port: int) -> Outcome:
        known.shots.append((port, outcome := fire(port)))
        return outcome

    if skip:
        known.last = start
        start = down_the_tree(start, noted, strategy)
    for candidates in play(start, noted, strategy, seed):
        known.last = candidates
        watch(candidates)
    return solution_of(candidates)


def seed_or_new(seed: int | None) -> int:
    return Random().randrange(10**9) if seed is None else seed
