"""Compile functions, and run them where they cannot block Ctrl-C."""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numba.core.typeinfer import register_dispatcher

from boite_noire._table.sources import kernels_digest

F = TypeVar("F", bound=Callable[..., Any])


class KernelFiles:
    """One file for each compiled function, named after all that went into it.

    Numba would write an index before the code, so a failed write could leave it naming old code.
    """

    def __init__(self, folder: Path, function: str, source_stamp: object) -> None:
        self._folder, self._function = folder, f"{function}.{sys.implementation.cache_tag}"
        self._edition = digest(source_stamp, kernels_digest(), numba.__version__)

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._function}-{self._edition}-{digest(key)}.kernel"

    def load(self, key: object) -> object:
        with suppress(OSError):
            seal, code = (data := self._path(key).read_bytes())[:32], data[32:]
            if seal == hashlib.sha256(code).digest():
                return pickle.loads(code)
        return None

    def save(self, key: object, compiled: object) -> None:
        for path in self._folder.glob(f"{self._function}-*"):
            if self._edition not in path.name:
                path.unlink(missing_ok=True)
        # The seal exposes a file that is half written, by this process or another.
        code = dumps(compiled)
        self._path(key).write_bytes(hashlib.sha256(code).digest() + code)


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


class KernelCache(FunctionCache):
    """Numba's own cache looks only at a function's file, though its helpers are compiled in."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        name = self._impl.filename_base.partition("-")[0]
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file: Any = KernelFiles(Path(self.cache_path), name, stamp)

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
