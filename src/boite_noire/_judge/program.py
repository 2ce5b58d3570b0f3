"""Talk in lines with a program that may do anything, in bounded time and memory."""

import errno
import io
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import IO, NamedTuple, cast

from boite_noire._base.hardware import memory_bytes
from boite_noire._base.language import Amount, Message
from boite_noire._formats.files import reason
from boite_noire._judge.processes import end_family, family, uninterrupted, weighs_more

LONGEST_LINE = 65_536
"""Bytes. A guess of every cell of the largest grid takes less than half."""
MOST_WAITING = 64
"""Lines read ahead, and blank lines in a row."""
MOST_PROCESSES = 64
MOST_MEMORY = int(min(memory_bytes() / 2, 1e15))
"""A share, since runtimes go by the machine: Java lets garbage fill a quarter of it."""
LINES_KEPT, LINE_KEPT, ERRORS_KEPT = 80, 200, 2000
"""Of a transcript, its last lines and their characters; of standard error, its last bytes."""
TICK = 0.1
"""Seconds between two looks at a program that is awaited."""
GRACE = 1.0
"""Seconds for a program to end once its input has."""


class ProgramError(Exception):
    def __init__(self, cause: str, /, **values: object) -> None:
        self.cause, self.message = cause, Message(f"failure.{cause}", **values)

    @property
    def is_costly(self) -> bool:
        """The program ran into a limit, which is not worth waiting for again and again."""
        hangs = "timeout", "unflushed", "no_newline", "closed"
        return self.cause in (*hangs, "endless", "forks", "memory")


class Evidence(NamedTuple):
    transcript: list[str]
    """`>` marks a line to the program and `<` one from it."""
    omitted: int
    """The lines left out after the first."""
    errors: list[str]
    """The end of its standard error."""


def words_of(command: str) -> list[str]:
    """Empty if the command cannot be split."""
    with suppress(ValueError):
        return shlex.split(command, posix=sys.platform != "win32")
    return []


def spawn(command: str) -> "subprocess.Popen[bytes]":
    if not (words := words_of(command)) or "\0" in command:
        raise ProgramError("command")
    pipe, line = subprocess.PIPE, command if sys.platform == "win32" else words
    try:
        return subprocess.Popen(line, 0, None, pipe, pipe, pipe, start_new_session=True)
    except OSError as error:
        is_file = os.path.isfile(words[0])  # noqa: PTH113
        if is_file and error.errno in (errno.ENOENT, errno.EACCES, errno.ENOEXEC):
            raise ProgramError("not_runnable", name=words[0]) from None
        raise ProgramError("missing", name=words[0], reason=reason(error)) from None


class Running:
    """One start of a program. Each pipe has a thread, since Windows cannot wait on several."""

    def __init__(self, command: str) -> None:
        self.process = spawn(command)
        self.lines: Queue[bytes] = Queue(MOST_WAITING)
        """An empty one is the end of the output."""
        self.input: Queue[bytes] = Queue()
        """An empty one closes it."""
        self.errors = b""
        self._over = threading.Event()
        pipes = cast(
            list[IO[bytes]], [self.process.stdin, self.process.stdout, self.process.stderr]
        )
        self._threads = [
            threading.Thread(target=work, args=[pipe], daemon=True)
            for work, pipe in zip((self._write, self._read, self._drain), pipes, strict=True)
        ]
        for thread in self._threads:
            thread.start()

    def _write(self, pipe: io.FileIO) -> None:
        with suppress(OSError), io.BufferedWriter(pipe) as writer:
            while data := self.input.get():
                writer.write(data)
                writer.flush()

    def _read(self, pipe: io.FileIO) -> None:
        with io.BufferedReader(pipe) as reader:
            line = b"\n"
            while line and not self._over.is_set():
                line = reader.readline(LONGEST_LINE)
                while not self._over.is_set():
                    with suppress(Full):
                        self.lines.put(line, timeout=TICK)
                        break

    def _drain(self, pipe: io.FileIO) -> None:
        with pipe:
            while data := pipe.read(LONGEST_LINE):
                self.errors = (self.errors + data)[-ERRORS_KEPT:]
                if self._over.is_set():
                    break

    def next_line(self, seconds: float) -> bytes | None:
        with suppress(Empty):
            return self.lines.get(timeout=max(0, seconds))
        return None

    def status(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(0, seconds))
        return self.process.returncode

    def end(self) -> None:
        end_family(self.process)
        self.input.put(b"")
        # A process that escaped may hold the pipe for ever.
        self._threads[-1].join(GRACE)
        self._over.set()


class Guest:
    """Another's program. Started when it is first spoken to, and again after `stop`."""

    def __init__(self, command: str, seconds: float) -> None:
        """`seconds` is how long it may keep us waiting, in all, from one `begin` to the next."""
        self.command, self.seconds = command, seconds
        self._running: Running | None = None
        self._left, self._next_look = seconds, 0.0
        self._opening, self._lines, self._said = "", deque[str](maxlen=LINES_KEPT), 0
        self._errors = b""

    @property
    def is_started(self) -> bool:
        return self._running is not None

    def begin(self, line: str) -> None:
        """Send the first line of a game or a board."""
        self._left, self._opening, self._said, self._errors = self.seconds, line, 0, b""
        self._lines.clear()
        if self._running is None:
            with uninterrupted():
                self._running = Running(self.command)
            self._next_look = time.monotonic() + TICK
        self._running.input.put(f"{line}\n".encode())

    def send(self, line: str) -> None:
        assert self._running
        self._note(f"> {line}")
        self._running.input.put(f"{line}\n".encode())

    def receive(self) -> str:
        """The next line that is not blank."""
        for _ in range(MOST_WAITING):
            data = self._wait()
            if line := data.decode(errors="replace").strip():
                self._note(f"< {line}")
            if len(data) == LONGEST_LINE:
                break
            if line:
                return line
        raise ProgramError("flood")

    def evidence(self) -> Evidence:
        errors = self._running.errors if self._running else self._errors
        return Evidence(
            [f"> {self._opening}", *self._lines],
            self._said - len(self._lines),
            errors.decode(errors="replace").splitlines()[-10:],
        )

    def finish(self) -> tuple[int | None, list[str]]:
        """End its input, and let it leave. Its exit status if it does, and some unread lines."""
        status, lines = None, list[str]()
        if running := self._running:
            running.input.put(b"")
            status = running.status(GRACE)
            while len(lines) < MOST_WAITING and (line := running.next_line(TICK)):
                lines.append(line.decode(errors="replace").strip())
        self.stop()
        return status, [line for line in lines if line]

    def stop(self) -> None:
        with uninterrupted():
            running, self._running = self._running, None
            if running:
                running.end()
                self._errors = running.errors

    def _note(self, line: str) -> None:
        self._said += 1
        self._lines.append(shortened(line, LINE_KEPT))

    def _wait(self) -> bytes:
        running = self._running
        assert running
        deadline = time.monotonic() + self._left
        while True:
            line, now = running.next_line(min(TICK, deadline - time.monotonic())), time.monotonic()
            if now >= self._next_look:
                require_modest(running.process.pid)
                self._next_look = time.monotonic() + TICK
            if line and now < deadline + GRACE:
                self._left = deadline - now
                return line
            if line == b"":
                raise ending(running.status(deadline - now))
            if running.process.poll() is not None and running.lines.empty():
                # What it started keeps the pipe open, or else its last line is on the way.
                end_family(running.process)
                if line := running.next_line(GRACE):
                    return line
                raise ending(running.process.returncode)
            if now >= deadline:
                raise self._silence(running)

    def _silence(self, running: Running) -> ProgramError:
        """A program that forgot to flush gives itself away as it exits at the end of its input."""
        seconds = f"{self.seconds:g}"
        # A late line that comes by itself was only slow.
        if running.next_line(TICK) is None:
            running.input.put(b"")
            if (line := running.next_line(GRACE)) and running.status(GRACE) is not None:
                text = repr(shortened(line.decode(errors="replace").strip(), 50))
                cause = "unflushed" if line.endswith(b"\n") else "no_newline"
                return ProgramError(cause, seconds=seconds, text=text)
        return ProgramError("timeout", seconds=seconds)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def require_modest(leader: int) -> None:
    members = family(leader)
    if len(members) > MOST_PROCESSES:
        raise ProgramError("forks", most=MOST_PROCESSES)
    if weighs_more(members, MOST_MEMORY):
        raise ProgramError("memory", most=Amount(MOST_MEMORY // 10**6))


def ending(status: int | None) -> ProgramError:
    """Why its output ended."""
    if status is None:
        return ProgramError("closed")
    if status >= 0:
        return ProgramError("exit", status=status)
    return ProgramError("signal", name=signal_name(-status))


def signal_name(number: int) -> str:
    return next((known.name for known in signal.Signals if known == number), str(number))
