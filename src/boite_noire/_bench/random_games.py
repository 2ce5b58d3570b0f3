"""Strategies on random boards: over the outcome table if there is one, else by deduction."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import lru_cache
from math import inf
from random import Random
from typing import NamedTuple, TypeAlias

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot
from boite_noire._deduction.budget import is_history_free
from boite_noire._deduction.candidates import Candidates
from boite_noire._deduction.deduce import deduce
from boite_noire._strategies.by_name import Entrant, NamedStrategy, load_strategy
from boite_noire._strategies.planner import Planner
from boite_noire._strategies.strategy import Strategy, choose_port, entropy
from boite_noire._table.whole import has_table, whole_table

GAMES_TOGETHER = 5000
MOST_TASKS = 500
MOST_PROCESSES = 61 if sys.platform == "win32" else MOST_TASKS
"""Python's pools refuse more on Windows."""

Results: TypeAlias = Counter[tuple[int, ...]]
"""Boards, by the rays that each strategy fired at them."""


class Deal(NamedTuple):
    number: int
    board: Board
    seed: int
    player: int
    """Which of the strategies."""


def on_random_boards(
    box: Box,
    entrants: Sequence[Entrant],
    seed: int,
    games: int,
    jobs: int,
    compiling: Callable[[], None],
    seconds: float,
) -> Generator[Results, None, None]:
    """Yield a few results at a time. The seed alone picks the boards.

    Games share their thinking, so the `seconds` are for each ray.
    """
    names = [entrant.name for entrant in entrants if isinstance(entrant, NamedStrategy)]
    can_spawn = threading.current_thread() is threading.main_thread()
    strategies = [load_strategy(entrant, box) for entrant in entrants]
    if has_table(box):
        start = whole_table(box, jobs, compiling)
        yield from play_games(start, strategies, seed, range(games), inf)
    elif jobs > 1 and len(names) == len(entrants) and can_spawn:
        yield from play_in_processes(box, names, seed, games, jobs, seconds)
    else:
        yield from play_by_deduction(box, strategies, seed, range(games), seconds)


def play_games(
    start: Candidates, strategies: list[Strategy], seed: int, numbers: range, seconds: float
) -> Iterator[Results]:
    players = range(len(strategies))
    for first in numbers[::GAMES_TOGETHER]:
        batch = range(first, min(first + GAMES_TOGETHER, numbers.stop))
        dealt = {number: start.box.deal(Random(f"{seed} {number}")) for number in batch}
        games = [Deal(number, *dealt[number], player) for number in batch for player in players]
        rays = defaultdict[int, dict[int, int]](dict)
        for fired, over in play_together(start, strategies, games, seconds):
            for game in over:
                rays[game.number][game.player] = fired
            done = (rays[number] for number in {game.number for game in over})
            yield Counter(
                tuple(each[p] for p in players) for each in done if len(each) == len(players)
            )


def play_together(
    candidates: Candidates, strategies: list[Strategy], games: list[Deal], seconds: float
) -> Iterator[tuple[int, list[Deal]]]:
    """Yield games as they end, with their rays. They share positions while they share shots."""
    by_shot, ports = defaultdict[Shot, list[Deal]](list), dict[int, int]()
    with time_limit(TimeLimit(seconds)):
        for game in games if candidates.evident_ports else ():
            strategy = strategies[game.player]
            # Any other strategy may use chance, and then each game must have its own.
            if game.player not in ports or not (
                strategy is entropy or isinstance(strategy, Planner)
            ):
                ports[game.player] = choose_port(strategy, candidates, game.seed)
            port = ports[game.player]
            by_shot[port, candidates.box.fire(game.board, port)].append(game)
    if not by_shot:
        yield len(candidates.shots), games
    for shot, alike in by_shot.items():
        with time_limit(TimeLimit(seconds)):
            following = candidates.after(shot)
        yield from play_together(following, strategies, alike, seconds)


opening = lru_cache(maxsize=1)(deduce)


def play_by_deduction(
    box: Box, strategies: list[Strategy], seed: int, numbers: range, seconds: float
) -> Iterator[Results]:
    if is_history_free(box):
        yield from play_games(opening(box, (), seed), strategies, seed, numbers, seconds)
        return
    # What the prover learnt in one game would change the next, and the result with the jobs.
    for number in numbers:
        one = range(number, number + 1)
        yield from play_games(deduce(box, (), seed), strategies, seed, one, seconds)


def play_task(box: Box, names: list[str], seed: int, numbers: range, seconds: float) -> Results:
    strategies = [load_strategy(name, box) for name in names]
    return sum(play_by_deduction(box, strategies, seed, numbers, seconds), Counter())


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
) -> Iterator[Results]:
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
            yield from (task.result() for task in as_completed(tasks))
        except BrokenProcessPool:
            raise bad_input("worker_lost") from None
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
