"""Ending as on Ctrl-C, and so with no work lost, when a window is closed or a process is killed."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupted_on_hangup() -> Iterator[None]:
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]

    def interrupt(*_: object) -> None:
        # A shell passes on its own hangup, so a second one follows.
        for number in before:
            signal.signal(number, signal.SIG_IGN)
        signal.raise_signal(signal.SIGINT)

    before = {
        number: signal.signal(number, interrupt)
        for number in numbers
        if signal.getsignal(number) is signal.SIG_DFL
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
