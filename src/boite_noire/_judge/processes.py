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

import psutil

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
GONE = OSError, psutil.Error
"""A process may end, or change its rights, at any moment."""
ARGUMENTS = 45
"""A place in Linux's /proc/PID/stat, counted from the field after the program's name."""
MOST_SWEEPS = 10


def family(leader: int) -> set[psutil.Process]:
    """The living processes of a session, and their descendants."""
    found: dict[int, psutil.Process] = {}
    for number in [leader] if sys.platform == "win32" else psutil.pids():
        with suppress(*GONE):
            if number not in found and (sys.platform == "win32" or os.getsid(number) == leader):
                root = psutil.Process(number)
                found |= {member.pid: member for member in (root, *root.children(recursive=True))}
    living = set()
    for member in found.values():
        with suppress(*GONE):
            living |= {member} if member.status() != psutil.STATUS_ZOMBIE else set()
    return living


def weighs_more(members: set[psutil.Process], most: int) -> bool:
    """Memory that they share counts once. Telling takes time, so a quick bound comes first."""
    resident, own = 0, 0
    for member in members:
        with suppress(*GONE):
            resident += member.memory_info().rss
    for member in members if resident > most else ():
        with suppress(*GONE):
            memory = member.memory_full_info()
            own += getattr(memory, "pss", memory.uss)
    return own > most


def end_family(process: "subprocess.Popen[bytes]") -> None:
    # All are stopped first: a child whose parent has died can no longer be found.
    members = set[psutil.Process]()
    for _ in range(MOST_SWEEPS):
        if not (new := family(process.pid) - members):
            break
        members |= new
        for member in new:
            with suppress(*GONE):
                member.suspend()
    if sys.platform != "win32":
        # This also reaches a group that grows faster than it can be listed.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in members:
        with suppress(*GONE):
            member.kill()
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
            status = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
            start, end = map(int, status[ARGUMENTS : ARGUMENTS + 2])
            line = ctypes.string_at(start, end - start) if start else b""
            for match in re.finditer(rb"\0--seed[=\0]([^\0]+)", line):
                ctypes.memset(start + match.start(1), ord("?"), len(match[1]))
