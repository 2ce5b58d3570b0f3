"""Strategies on random boards: over the outcome table if there is one, else by deduction."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import lru_cache, partial
from math import inf
from random import Random
from typing import TypeAlias

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._box.grid import Board
from boite_noire._deduction.budget import is_history_free
from boite_noire._deduction.candidates import Candidates
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import Solver, play
from boite_noire._strategies.by_name import Entrant, NamedStrategy, load_strategy
from boite_noire._strategies.player import Player
from boite_noire._table.whole import has_table, whole_table

GAMES_TOGETHER = 5000
MOST_TASKS = 500
MOST_PROCESSES = 61 if sys.platform == "win32" else MOST_TASKS
"""Python's pools refuse more on Windows."""

Played: TypeAlias = tuple[int, tuple[int, ...]]
"""A game's number, and the rays that each strategy fired in it."""


def on_random_boards(
    box: Box,
    entrants: Sequence[Entrant],
    seed: int,
    games: int,
    jobs: int,
    compiling: Callable[[], None],
    seconds: float,
) -> Generator[Played, None, None]:
    """Yield the games as they end. The seed alone picks the boards.

    Games share their thinking, so the `seconds` are for each ray.
    """
    names = [entrant.name for entrant in entrants if isinstance(entrant, NamedStrategy)]
    can_spawn = threading.current_thread() is threading.main_thread()
    players = [load_strategy(entrant, box) for entrant in entrants]
    if has_table(box):
        start = whole_table(box, jobs, compiling)
        yield from play_games(start, players, seed, range(games), inf)
    elif jobs > 1 and len(names) == len(entrants) and can_spawn:
        yield from play_in_processes(box, names, seed, games, jobs, seconds)
    else:
        yield from play_by_deduction(box, players, seed, range(games), seconds)


def dealt(box: Box, seed: int, number: int) -> tuple[Board, int]:
    """A board, and the seed for a strategy's own chance. More games only add boards at the end."""
    return box.deal(Random(f"{seed} {number}"))


def play_games(
    start: Candidates, players: list[Player], seed: int, numbers: range, seconds: float
) -> Iterator[Played]:
    for first in numbers[::GAMES_TOGETHER]:
        games: dict[Solver, tuple[int, dict[Player, int]]] = {}
        for number in range(first, min(first + GAMES_TOGETHER, numbers.stop)):
            board, own_seed = dealt(start.box, seed, number)
            fire, game = partial(start.box.fire, board), (number, dict[Player, int]())
            games |= {Solver(player, fire, own_seed): game for player in players}
        for trail, over in play(start, list(games), seconds=seconds):
            for solver in over:
                number, rays = games[solver]
                rays[solver.player] = len(trail.shots)
                if len(rays) == len(players):
                    yield number, tuple(rays[player] for player in players)


opening = lru_cache(maxsize=1)(deduce)


def play_by_deduction(
    box: Box, players: list[Player], seed: int, numbers: range, seconds: float
) -> Iterator[Played]:
    if is_history_free(box):
        yield from play_games(opening(box, (), seed), players, seed, numbers, seconds)
        return
    # What the prover learnt in one game would change the next, and the result with the jobs.
    for number in numbers:
        one = range(number, number + 1)
        yield from play_games(deduce(box, (), seed), players, seed, one, seconds)


def play_task(
    box: Box, names: list[str], seed: int, numbers: range, seconds: float
) -> list[Played]:
    players = [load_strategy(name, box) for name in names]
    return list(play_by_deduction(box, players, seed, numbers, seconds))


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Ctrl-C waits for the end. Except on Windows, processes started meanwhile never get it."""
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    if sys.platform != "win32":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def start_worker() -> None:
    """It leaves Ctrl-C to the command, and does not outlive a command that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def play_in_processes(
    box: Box, names: list[str], seed: int, games: int, jobs: int, seconds: float
) -> Iterator[Played]:
    step = -(-games // MOST_TASKS)
    shares = [range(first, min(first + step, games)) for first in range(0, games, step)]
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(
        min(jobs, len(shares), MOST_PROCESSES), multiprocessing.get_context("spawn"), start_worker
    ) as pool:
        try:
            with interrupt_deferred():
                tasks = [
                    pool.submit(play_task, box, names, seed, share, seconds) for share in shares
                ]
            yield from (game for task in as_completed(tasks) for game in task.result())
        except BrokenProcessPool:
            raise bad_input("worker_lost") from None
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
