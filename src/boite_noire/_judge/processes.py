"""What the system lets us do about another program's processes: weigh them, and end them."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
# Places in Linux's /proc/PID/stat, counted from the field after the program's name.
STATE, PARENT, SESSION, PAGES, ARGUMENTS = 0, 1, 3, 21, 45


def status_of(process: str) -> list[bytes]:
    return Path("/proc", process, "stat").read_bytes().rpartition(b")")[2].split()


def family(leader: int) -> dict[int, int]:
    """The living processes of a session and their descendants, with their bytes. Linux only."""
    if sys.platform != "linux":
        return {}
    living = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if (status := status_of(path.name))[STATE] != b"Z":
                living[int(path.name)] = [int(status[i]) for i in (PARENT, SESSION, PAGES)]
    found: dict[int, int] = {}
    while new := {
        process: pages * os.sysconf("SC_PAGE_SIZE")
        for process, (parent, session, pages) in living.items()
        if process not in found and (session == leader or parent in found)
    }:
        found |= new
    return found


def end_family(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # Stopped first, so that the group cannot grow while those that left it are looked for.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGSTOP)
            for member in family(process.pid):
                with suppress(OSError):
                    os.kill(member, signal.SIGKILL)
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


@contextmanager
def handling(numbers: list[int], handler: Callable[[int], object]) -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays so. Only the main thread gets any."""
    is_main = threading.current_thread() is threading.main_thread()
    heard = [n for n in numbers if is_main and signal.getsignal(n) not in (signal.SIG_IGN, None)]
    before = {n: signal.signal(n, lambda number, _: handler(number)) for n in heard}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A signal to stop waits for the end, so that no process is left half started or half ended."""
    received: list[int] = []
    try:
        with handling(STOPS, received.append):
            yield
    finally:
        for number in received[:1]:
            signal.raise_signal(number)


@contextmanager
def leaving_no_process() -> Iterator[None]:
    """Being terminated unwinds the stack as Ctrl-C does: a program's session hears neither."""
    with handling(STOPS[1:], lambda number: sys.exit(128 + number)):
        yield


def hide_seed() -> None:
    """Blank the seed in our command line as other processes see it. Linux only."""
    if sys.platform == "linux":
        with suppress(OSError):
            start, end = map(int, status_of("self")[ARGUMENTS : ARGUMENTS + 2])
            line = ctypes.string_at(start, end - start) if start else b""
            for match in re.finditer(rb"\0--seed[=\0]([^\0]+)", line):
                ctypes.memset(start + match.start(1), ord("?"), len(match[1]))
