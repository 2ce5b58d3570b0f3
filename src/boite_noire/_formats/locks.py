"""Locks between programs. The system drops one when its process ends, so a crash blocks nobody.

filelock is not used, since on Unix it would leave a file in the player's folder.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._formats.files import patiently


@contextmanager
def turn_at(file: str) -> Iterator[None]:
    """Hold it from reading a file to replacing it. Where nothing can be locked, go without."""
    folder = Path(os.path.realpath(file)).parent

    def take() -> None:
        with ExitStack() as tried:
            if sys.platform == "win32":
                lock_file(folder / ".boite-noire.lock", tried)
            else:
                tried.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                lock(descriptor)
            held.push(tried.pop_all())

    with ExitStack() as held:
        with suppress(OSError):
            try:
                patiently(take, (BlockingIOError,))
            except BlockingIOError:
                raise bad_input("unwritable", file=file, reason=Message("reason.in_use")) from None
        yield


def lock_file(path: Path, held: ExitStack) -> None:
    """Make the file and lock it. It goes with the lock; one that a crash left is taken over."""
    if sys.platform == "win32":
        flags = os.O_CREAT | os.O_RDWR | os.O_TEMPORARY
        held.callback(os.close, descriptor := os.open(path, flags))
        lock(descriptor)
    else:
        held.callback(os.close, descriptor := os.open(path, os.O_CREAT | os.O_RDWR, 0o666))
        lock(descriptor)
        # The last holder may have removed the file since it was opened.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(descriptor), path.stat()):
                held.callback(path.unlink, missing_ok=True)
                return
        lock_file(path, held)


def lock(descriptor: int) -> None:
    """Raises BlockingIOError if another program holds it."""
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
