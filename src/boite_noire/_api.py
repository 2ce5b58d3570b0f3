"""The three public functions."""

from collections.abc import Callable, Iterable
from math import inf
from numbers import Real
from os import PathLike

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.grid import Cell, Grid, Outcome, Shot
from boite_noire._box.puzzle import DEFAULT_BALLS, DEFAULT_RULES, DEFAULT_SIZE, Puzzle
from boite_noire._box.rules import rule_set
from boite_noire._box.tracer import follow
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import play, seed_or_new
from boite_noire._solver.results import Analysis, KnownSoFar, Solution, analysis_of, solution_of
from boite_noire._strategies.strategy import Strategy


def trace(
    board: Iterable[Cell],
    port: int,
    *,
    rules: str = DEFAULT_RULES,
    size: tuple[int, int] = DEFAULT_SIZE,
) -> Outcome:
    """Fire at a known board. Return the exit port, or None if the ray is absorbed.

    A reflected ray's exit is its own port. Raises InputError for a port or cell out of range.
    """
    grid = Grid.of(size)
    return follow(grid, rule_set(rules), grid.check_board(board), grid.check_port(port)).outcome


def solve(
    fire: Callable[[int], Outcome],
    balls: int | tuple[int, int] = DEFAULT_BALLS,
    *,
    rules: str = DEFAULT_RULES,
    size: tuple[int, int] = DEFAULT_SIZE,
    strategy: str | PathLike[str] | Strategy = "best",
    seed: int | None = None,
    time: float | None = None,
) -> Solution:
    """Find the balls in a box, given only `fire(port)`, which returns an exit port or None.

    Raises ContradictionError if no board gives the answers that `fire` gave, and UnfinishedError
    after `time` seconds, or if deduction outgrows its memory budget.
    """
    puzzle = Puzzle.of(rules, size, balls)
    chooser = strategy_for(strategy, puzzle)
    if not callable(fire):
        raise bad_input("fire", value=type(fire).__name__)
    with KnownSoFar([]) as known, time_limit(limit_of(time)):
        start = deduce(puzzle, (), seed or 0)
        for candidates in play(start, known.firing(fire), chooser, seed_or_new(seed)):
            known.last = candidates
        return solution_of(candidates)


def analyze(
    shots: Iterable[Shot],
    balls: int | tuple[int, int] = DEFAULT_BALLS,
    *,
    rules: str = DEFAULT_RULES,
    size: tuple[int, int] = DEFAULT_SIZE,
    strategy: str | PathLike[str] | Strategy = "best",
    seed: int | None = None,
    time: float | None = None,
) -> Analysis:
    """Say what these (entry, exit) pairs prove, and which port to fire next.

    Raises ContradictionError if no board fits them, and UnfinishedError as `solve` does.
    """
    puzzle = Puzzle.of(rules, size, balls)
    chooser = strategy_for(strategy, puzzle)
    checked = [puzzle.grid.check_shot(shot) for shot in shots]
    with KnownSoFar(checked) as known, time_limit(limit_of(time)):
        known.last = deduce(puzzle, checked, seed or 0)
        return analysis_of(known.last, chooser, seed_or_new(seed))


def limit_of(time: object) -> TimeLimit:
    if time is None:
        return TimeLimit(inf)
    if isinstance(time, bool) or not isinstance(time, Real) or not float(time) >= 0:
        raise bad_input("seconds", name="time", value=repr(time))
    return TimeLimit(float(time))


def strategy_for(strategy: object, puzzle: Puzzle) -> Strategy:
    # Loaded here so that tracing does not wait for NumPy.
    from boite_noire._strategies.by_name import load_strategy

    return load_strategy(strategy, puzzle)
