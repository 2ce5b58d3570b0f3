"""Compile functions, and run them where they cannot block Ctrl-C."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        # No folder can hold the cache, so each process compiles afresh.
        return cast(F, numba.njit(**options)(function))


def inlined(function: F) -> F:
    """A helper of a kernel, with no call to pay for."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


@contextmanager
def workers(jobs: int, compiling: Callable[[], None]) -> Iterator[ThreadPoolExecutor]:
    """Threads for short kernel calls. Leaving early drops what is queued and waits for nothing.

    `compiling` is called whenever a kernel is not in the cache.
    """

    class Listener(event.Listener):
        def on_start(self, event: object) -> None:
            compiling()

        def on_end(self, event: object) -> None:
            """Only the start is announced."""

    pool = ThreadPoolExecutor(jobs)
    try:
        with event.install_listener("numba:compile", Listener()):
            yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
