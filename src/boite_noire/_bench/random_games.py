"""A strategy on random boards: over the outcome table if there is one, else by deduction."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import lru_cache
from math import inf
from random import Random

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.grid import Board, Shot
from boite_noire._box.puzzle import Puzzle
from boite_noire._deduction.candidates import Candidates
from boite_noire._deduction.deduce import deduce
from boite_noire._strategies.by_name import NamedStrategy, load_strategy
from boite_noire._strategies.strategy import Strategy, choose_port
from boite_noire._table.whole import has_table, whole_table

GAMES_TOGETHER = 5000
MOST_TASKS = 500
MOST_PROCESSES = 61 if sys.platform == "win32" else MOST_TASKS
"""Python's pools refuse more on Windows."""


def on_random_boards(
    puzzle: Puzzle,
    strategy: NamedStrategy,
    seed: int,
    games: int,
    jobs: int,
    compiling: Callable[[], None],
    seconds: float,
) -> Generator[Counter[int], None, None]:
    """Yield games by number of rays, a few at a time. The seed alone picks the boards.

    Games share their thinking, so the `seconds` are for each ray.
    """
    if has_table(puzzle):
        start = whole_table(puzzle, jobs, compiling)
        yield from play_games(start, strategy.load(puzzle), seed, range(games), inf)
    else:
        yield from play_in_processes(puzzle, strategy.name, seed, games, jobs, seconds)


def play_games(
    start: Candidates, strategy: Strategy, seed: int, numbers: range, seconds: float
) -> Iterator[Counter[int]]:
    for first in numbers[::GAMES_TOGETHER]:
        batch = range(first, min(first + GAMES_TOGETHER, numbers.stop))
        games = [start.puzzle.deal(Random(f"{seed} {number}")) for number in batch]
        yield from play_together(start, strategy, games, seconds)


def play_together(
    candidates: Candidates, strategy: Strategy, games: list[tuple[Board, int]], seconds: float
) -> Iterator[Counter[int]]:
    """Games share their positions for as long as they share their shots."""
    by_shot = defaultdict[Shot, list[tuple[Board, int]]](list)
    with time_limit(TimeLimit(seconds)):
        for board, seed in games if candidates.open_ports else ():
            port = choose_port(strategy, candidates, seed)
            by_shot[port, candidates.puzzle.fire(board, port)].append((board, seed))
    if not by_shot:
        yield Counter({len(candidates.shots): len(games)})
    for shot, alike in by_shot.items():
        with time_limit(TimeLimit(seconds)):
            following = candidates.after(shot)
        yield from play_together(following, strategy, alike, seconds)


opening = lru_cache(maxsize=1)(deduce)


def play_task(
    puzzle: Puzzle, strategy: str, seed: int, numbers: range, seconds: float
) -> Counter[int]:
    return sum(
        play_games(
            opening(puzzle, (), seed), load_strategy(strategy, puzzle), seed, numbers, seconds
        ),
        Counter(),
    )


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
    puzzle: Puzzle, strategy: str, seed: int, games: int, jobs: int, seconds: float
) -> Iterator[Counter[int]]:
    step = -(-games // MOST_TASKS)
    shares = [range(first, min(first + step, games)) for first in range(0, games, step)]
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(
        min(jobs, len(shares), MOST_PROCESSES), multiprocessing.get_context("spawn"), start_worker
    ) as pool:
        try:
            with interrupt_deferred():
                tasks = [
                    pool.submit(play_task, puzzle, strategy, seed, share, seconds)
                    for share in shares
                ]
            yield from (task.result() for task in as_completed(tasks))
        except BrokenProcessPool:
            raise bad_input("worker_lost") from None
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
