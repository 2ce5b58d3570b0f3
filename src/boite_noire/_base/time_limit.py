"""A limit on thinking. `check_time` ends a long loop once time is up or nobody waits."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.language import Message


@dataclass
class TimeLimit:
    """Another thread may read its progress, and set `stopped`."""

    seconds: float = inf
    on_check: Callable[[], object] | None = None
    deadline: float = inf
    stopped: bool = False
    stage: Message | None = None
    done: float | None = None
    """The share of the work that is done, where that is known."""


LIMITS = ContextVar[tuple[TimeLimit, ...]]("limits", default=())


@contextmanager
def time_limit(limit: TimeLimit) -> Iterator[None]:
    """Limits nest, and each one holds."""
    limit.deadline = time.monotonic() + limit.seconds
    token = LIMITS.set((*LIMITS.get(), limit))
    try:
        yield
    finally:
        LIMITS.reset(token)


def check_time() -> None:
    for limit in LIMITS.get():
        if limit.stopped:
            raise UnfinishedError(Message("error.stopped"))
        if time.monotonic() >= limit.deadline:
            raise UnfinishedError(Message("error.out_of_time", seconds=f"{limit.seconds:g}"))
        if limit.on_check:
            limit.on_check()


def seconds_allowed() -> float:
    return min((limit.seconds for limit in LIMITS.get()), default=inf)


def announce(stage: Message, done: float | None = None) -> None:
    for limit in LIMITS.get():
        limit.stage, limit.done = stage, done
    check_time()
