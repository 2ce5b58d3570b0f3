"""A limit on thinking. Long loops call `tick`, which ends them once time is up or nobody waits."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.language import Message


@dataclass
class Patience:
    """Another thread may read its progress, and set `stopped`."""

    seconds: float = inf
    on_tick: Callable[[], object] | None = None
    deadline: float = inf
    stopped: bool = False
    stage: Message | None = None
    done: float | None = None
    """The share of the work that is done, where that is known."""


LIMITS = ContextVar[tuple[Patience, ...]]("limits", default=())


@contextmanager
def within(patience: Patience) -> Iterator[None]:
    """Limits nest, and each one holds."""
    patience.deadline = time.monotonic() + patience.seconds
    token = LIMITS.set((*LIMITS.get(), patience))
    try:
        yield
    finally:
        LIMITS.reset(token)


def tick() -> None:
    for patience in LIMITS.get():
        if patience.stopped:
            raise UnfinishedError(Message("error.stopped"))
        if time.monotonic() >= patience.deadline:
            raise UnfinishedError(Message("error.out_of_time", seconds=f"{patience.seconds:g}"))
        if patience.on_tick:
            patience.on_tick()


def seconds_allowed() -> float:
    return min((patience.seconds for patience in LIMITS.get()), default=inf)


def announce(stage: Message, done: float | None = None) -> None:
    for patience in LIMITS.get():
        patience.stage, patience.done = stage, done
    tick()
