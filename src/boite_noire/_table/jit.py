"""Compile functions, and run them where they cannot block Ctrl-C."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.typeinfer import register_dispatcher

from boite_noire._table.sources import kernels_digest

F = TypeVar("F", bound=Callable[..., Any])


class KernelCache(FunctionCache):
    """Numba's own cache looks only at a function's file, though its helpers are compiled in."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple[object, ...]:
        return *super()._index_key(signature, codegen), kernels_digest()

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def cached(function: F, signature: Any = None, **options: Any) -> F:
    """Compiled for any arguments when it is first called, or at once for the one `signature`."""
    dispatcher: Any = numba.njit(error_model="numpy", **options)(function)
    # Where no folder can hold the cache, each process compiles afresh.
    with suppress(RuntimeError):
        dispatcher._cache = KernelCache(function)
    if signature is not None:
        with register_dispatcher(dispatcher):
            dispatcher.compile(signature)
        dispatcher.disable_compile()
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    return cached(function, nogil=True)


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
