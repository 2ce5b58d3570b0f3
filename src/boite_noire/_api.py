"""The public functions."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING

from boite_noire._base.errors import UnfinishedError, bad_input, missing_library
from boite_noire._base.language import Amount
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._bench.score import Score
from boite_noire._box.box import DEFAULT_BALLS, DEFAULT_RULES, DEFAULT_SIZE, MOST_CELLS, Box
from boite_noire._box.grid import Cell, Grid, Outcome, Shot
from boite_noire._box.rules import rule_set
from boite_noire._box.tracer import follow
from boite_noire._deduction.candidates import whole_at_least
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import Solver, seed_or_new, solution_from
from boite_noire._solver.results import Analysis, Inquiry, KnownSoFar, Solution, analysis_with
from boite_noire._strategies.player import Player
from boite_noire._strategies.strategy import Strategy
from boite_noire._table.whole import has_table, most_in_arrays, whole_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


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
    box = Box.of(rules, size, balls)
    player = player_for(strategy, box)
    if not callable(fire):
        raise bad_input("fire", value=type(fire).__name__)
    with limited(time, known := KnownSoFar([])):
        start = deduce(box, (), seed or 0)
        return solution_from(start, Solver(player, fire, seed_or_new(seed)), known)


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
    box = Box.of(rules, size, balls)
    player = player_for(strategy, box)
    checked = [box.grid.check_shot(shot) for shot in shots]
    with limited(time, known := KnownSoFar(checked)):
        known.last = deduce(box, checked, seed or 0)
        refined = known.last.refined()
        analysis = analysis_with(refined, player.port(refined, seed_or_new(seed)))
    return replace(analysis, _inquiry=Inquiry.of(refined, player, seconds_in(time)))


def bench(
    strategy: str | PathLike[str] | Strategy = "best",
    balls: int | tuple[int, int] = DEFAULT_BALLS,
    *,
    rules: str = DEFAULT_RULES,
    size: tuple[int, int] = DEFAULT_SIZE,
    games: int | None = None,
    against: str | PathLike[str] | Strategy | None = None,
    seed: int | None = None,
    jobs: int = 1,
    time: float | None = None,
    progress: bool | None = None,
) -> Score:
    """Play a strategy on every board, or on so many random `games`, and count its rays.

    The strategy `against` plays the same boards. Unless `progress` says otherwise, a long bench
    shows a bar at a terminal or in a notebook.
    """
    from boite_noire._bench.bar import progress_bar
    from boite_noire._bench.measure import Trial
    from boite_noire._strategies.by_name import entrant_of

    box = Box.of(rules, size, balls)
    games = None if games is None else whole_at_least("games", games, 1)
    if games is None and not has_table(box):
        raise bad_input("bench_games", box=box.description)
    entrants = [
        entrant_of(each) for each in ([strategy] if against is None else [strategy, against])
    ]
    jobs = whole_at_least("jobs", jobs, 1)
    trial = Trial(box, entrants, seed_or_new(seed), games, jobs, seconds_in(time))
    with libraries_named(), progress_bar(trial.steps, progress) as bar:
        return trial.score(bar.update, lambda: None)


def outcome_table(
    balls: int = DEFAULT_BALLS, *, rules: str = DEFAULT_RULES, size: tuple[int, int] = DEFAULT_SIZE
) -> "tuple[NDArray[np.int16], NDArray[np.uint8]]":
    """Every board, and what each port gives on it.

    `boards[board, ball]` is a (row, column), and `exits[board, port - 1]` is 0 if absorbed.
    """
    box = Box.of(rules, size, balls)
    if len(box.counts) > 1:
        raise bad_input("one_count", command="outcome_table")
    if box.grid.area > MOST_CELLS or box.boards > most_in_arrays(box):
        limits = {"most": Amount(most_in_arrays(box)), "cells": MOST_CELLS}
        raise bad_input("table_large", box=box.description, **limits)
    with libraries_named():
        return whole_table(box, 1, lambda: None).arrays()


@contextmanager
def libraries_named() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise missing_library(error) from None


def seconds_in(time: object) -> float:
    seconds = inf if time is None else time
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise bad_input("seconds", name="time", value=repr(time))
    return float(seconds)


@contextmanager
def limited(time: object, known: KnownSoFar) -> Iterator[None]:
    """Think within `time`, and if that fails put what is known in the error."""
    try:
        with time_limit(TimeLimit(seconds_in(time))):
            yield
    except UnfinishedError as error:
        error.shots = tuple(known.shots)
        error.certain_balls, error.certain_empty = known.certain(True), known.certain(False)
        raise


def player_for(strategy: object, box: Box) -> Player:
    # Loaded here so that tracing does not wait for NumPy.
    from boite_noire._strategies.by_name import load_strategy

    return load_strategy(strategy, box)
