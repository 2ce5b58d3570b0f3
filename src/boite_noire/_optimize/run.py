"""One run of `optimize`. The search has its own thread, so the caller can watch it and stop it."""

import os
import threading
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from boite_noire._base.errors import bad_input
from boite_noire._base.hardware import memory_bytes
from boite_noire._base.language import Amount
from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.checkpoint import Checkpoint
from boite_noire._optimize.classes import classes_of, row_width
from boite_noire._optimize.dispatch import Dispatcher, Job, cluster, threads
from boite_noire._optimize.mean import MeanSearch
from boite_noire._optimize.search import MOST_STAGES, Search
from boite_noire._optimize.tasks import StoppedError
from boite_noire._optimize.worst import WorstSearch
from boite_noire._strategies.replay import compacted
from boite_noire._strategies.tree import RatedTree, Tree

MOST_BOARDS = 100_000_000
"""Beyond this a total could overflow the kernels' 32 bits."""
CACHE_A_BOARD = 12_000
DEFAULT_CACHE = 2 * 10**9


@dataclass(frozen=True)
class SearchOptions:
    puzzle: Puzzle
    objective: str
    checkpoint: Path
    jobs: int
    cache_cap: int = DEFAULT_CACHE
    stages: int = MOST_STAGES
    prove: bool = True
    scheduler: str | None = None

    @property
    def cache_bytes(self) -> int:
        # A larger cache than a problem can fill would only cost time.
        return min(self.cache_cap, CACHE_A_BOARD * self.puzzle.boards)

    @property
    def bytes_needed(self) -> int:
        """The table and its sorted copies, each thread's stack and tree, and the cache."""
        a_board = 4 * row_width(self.puzzle) + 32 + 32 * self.jobs
        return self.puzzle.boards * a_board + self.cache_bytes


def require_room(order: SearchOptions) -> None:
    puzzle, needed = order.puzzle, Amount(-(-order.bytes_needed // 10**9))
    if len(puzzle.counts) > 1:
        raise bad_input("one_count", command="optimize")
    puzzle.require_searchable()
    facts = {"puzzle": puzzle.description, "boards": Amount(puzzle.boards), "needed": needed}
    if order.bytes_needed > memory_bytes():
        raise bad_input("optimize_memory", most=int(memory_bytes() / 10**9), **facts)
    if puzzle.boards > MOST_BOARDS:
        raise bad_input("optimize_boards", most=Amount(MOST_BOARDS), **facts)


class Run(threading.Thread):
    def __init__(self, order: SearchOptions) -> None:
        super().__init__(daemon=True)
        self.order = order
        self.checkpoint = Checkpoint(order.checkpoint, order.puzzle, order.objective)
        self.search: Search | None = None
        self.error: BaseException | None = None
        self.stopping, self.over = threading.Event(), threading.Event()

    def run(self) -> None:
        order = self.order
        job = Job(order.puzzle, order.cache_bytes, os.urandom(8).hex())
        workers = cluster(job, order.scheduler) if order.scheduler else threads(job, order.jobs)
        try:
            with workers as pool:
                dispatcher = Dispatcher(job, pool, self.checkpoint, self.stopping)
                kind = MeanSearch if order.objective == "mean" else WorstSearch
                self.search = kind(order.puzzle, classes_of(order.puzzle), dispatcher)
                try:
                    self.search.run(order.stages, prove=order.prove)
                finally:
                    self.checkpoint.save(now=True)
        except StoppedError:
            pass
        except BaseException as error:
            self.error = error
        finally:
            self.over.set()

    def plan(self) -> RatedTree | None:
        """The best strategy so far."""
        if self.search is None or (held := self.search.held) is None:
            return None
        order, figures = self.order, (held.total_rays, held.worst, self.search.lower_bound)
        return RatedTree(
            order.puzzle, order.objective, Tree.from_preorder(held.preorder), False, *figures
        )


def compact(plan: RatedTree) -> RatedTree:
    rows, weight = classes_of(plan.puzzle)
    exits = np.repeat(rows[:, : len(plan.puzzle.grid.ports)], weight, axis=0)
    return replace(plan, tree=compacted(exits, plan.tree), compact=True)
