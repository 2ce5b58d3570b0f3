"""The three public functions."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from numbers import Real
from os import PathLike

from boite_noire._base.errors import UnfinishedError, bad_input
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.grid import Cell, Grid, Outcome, Shot
from boite_noire._box.puzzle import DEFAULT_BALLS, DEFAULT_RULES, DEFAULT_SIZE, Puzzle
from boite_noire._box.rules import rule_set
from boite_noire._box.tracer import follow
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import seed_or_new, solution_from
from boite_noire._solver.results import Analysis, KnownSoFar, Solution, analysis_of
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
    with limited(time, known := KnownSoFar([])):
        start = deduce(puzzle, (), seed or 0)
        return solution_from(start, fire, chooser, seed_or_new(seed), known)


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
    with limited(time, known := KnownSoFar(checked)):
        known.last = deduce(puzzle, checked, seed or 0)
        return analysis_of(known.last, chooser, seed_or_new(seed))


@contextmanager
def limited(time: object, known: KnownSoFar) -> Iterator[None]:
    """Think within `time`, and if that fails put what is known in the error."""
    seconds = inf if time is None else time
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise bad_input("seconds", name="time", value=repr(time))
    try:
        with time_limit(TimeLimit(float(seconds))):
            yield
    except UnfinishedError as error:
        error.shots = tuple(known.shots)
        error.certain_balls, error.certain_empty = known.certain(True), known.certain(False)
        raise


def strategy_for(strategy: object, puzzle: Puzzle) -> Strategy:
    # Loaded here so that tracing does not wait for NumPy.
    from boite_noire._strategies.by_name import load_strategy

    return load_strategy(strategy, puzzle)
