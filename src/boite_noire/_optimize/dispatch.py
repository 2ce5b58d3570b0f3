"""Hand tasks to workers, which are threads here or those of a cluster, and gather the results."""

import os
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._optimize.checkpoint import Checkpoint
from boite_noire._optimize.classes import classes_of
from boite_noire._optimize.options import cache_bytes
from boite_noire._optimize.tasks import Result, StoppedError, Task
from boite_noire._table.sources import digest_of

if TYPE_CHECKING:
    from boite_noire._optimize.engine import Engine

RELEASE = digest_of("**/*.py")
MOST_RETRIES = 10
"""A task that loses its workers this often is probably what kills them."""


class Job(NamedTuple):
    """One run of a search; a process keeps one engine for it."""

    box: Box
    cache_bytes: int
    token: str
    release: str

    @classmethod
    def of(cls, box: Box, cache_cap: int) -> "Job":
        return cls(box, cache_bytes(box, cache_cap), os.urandom(8).hex(), RELEASE)


class Workers(NamedTuple):
    pool: Executor
    lost: tuple[type[Exception], ...] = ()
    """What a task raises if it should be given to another worker."""


engines: "dict[Job, Engine]" = {}
finished_jobs: set[Job] = set()
engines_lock = threading.Lock()


def perform(job: Job, task: Task) -> Result:
    """Runs in a worker thread, here or on the cluster."""
    if job.release != RELEASE:
        raise bad_input("other_release", host=socket.gethostname())
    with engines_lock:
        if job not in engines and job not in finished_jobs:
            # Loads or compiles the kernels.
            from boite_noire._optimize.engine import Engine

            engines[job] = Engine(job.box, classes_of(job.box), job.cache_bytes)
        engine = engines.get(job)
    if engine is None or job in finished_jobs:
        engines.pop(job, None)
        raise StoppedError
    return engine.do(task)


def release(job: Job) -> None:
    """Stop a job's tasks in this process, and free its memory."""
    finished_jobs.add(job)
    if engine := engines.pop(job, None):
        engine.stop()


@contextmanager
def threads(job: Job, jobs: int) -> Iterator[Workers]:
    pool = ThreadPoolExecutor(jobs)
    try:
        yield Workers(pool)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        release(job)


class Dispatcher:
    """Gives each task's result: from the checkpoint if it is there, else from a worker."""

    def __init__(
        self, job: Job, workers: Workers, checkpoint: Checkpoint, stop: threading.Event
    ) -> None:
        self._job, self._workers, self._checkpoint, self._stop = job, workers, checkpoint, stop
        self.seconds = 0.0
        """The working time behind all the results given so far, those of earlier runs included."""
        self.caught_up = False
        """Whether some task was not in the checkpoint."""
        self.done = self.asked = 0
        """Tasks in the present batch."""

    def run(self, tasks: Sequence[Task], note: Callable[[int, Result], None]) -> None:
        """Call `note` with each task's index and result, as they come. Tasks start in order."""
        self.done, self.asked = 0, len(tasks)

        def give(index: int, result: Result) -> None:
            self.done, self.seconds = self.done + 1, self.seconds + result.seconds
            note(index, result)

        missing = []
        for index, task in enumerate(tasks):
            if (result := self._checkpoint.get(task)) is not None:
                give(index, result)
            else:
                missing.append(index)
        self.caught_up |= bool(missing)
        ready = SimpleQueue[Future[Result]]()
        running: dict[Future[Result], int] = {}
        retries = Counter[int]()

        def submit(index: int) -> None:
            self._check_stop()
            future = self._workers.pool.submit(perform, self._job, tasks[index])
            running[future] = index
            future.add_done_callback(ready.put)

        for index in missing:
            submit(index)
        while running:
            self._check_stop()
            self._checkpoint.save()
            with suppress(Empty):
                index = running.pop(future := ready.get(timeout=0.05))
                if (
                    isinstance(future.exception(), self._workers.lost)
                    and retries[index] < MOST_RETRIES
                ):
                    retries[index] += 1
                    submit(index)
                else:
                    self._checkpoint.put(tasks[index], future.result())
                    give(index, future.result())

    def values(self, tasks: Sequence[Task]) -> list[int]:
        return [result.value for result in self.results(tasks)]

    def results(self, tasks: Sequence[Task]) -> list[Result]:
        found: dict[int, Result] = {}
        self.run(tasks, found.__setitem__)
        return [found[index] for index in range(len(tasks))]

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise StoppedError
