"""Let programs take turns at a folder's files, with a lock that leaves nothing behind."""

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
    with ExitStack() as held:
        with suppress(OSError):
            try:
                lock(folder, held)
            except (BlockingIOError, FileExistsError):
                raise bad_input("unwritable", file=file, reason=Message("reason.in_use")) from None
        yield


def lock(folder: Path, held: ExitStack) -> None:
    if sys.platform == "win32":
        # The system removes such a file when it is closed, even by a kill.
        flags = os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
        file = folder / ".boite-noire.lock"
        busy = FileExistsError, PermissionError
        held.callback(os.close, patiently(lambda: os.open(file, flags), busy))
    else:
        import fcntl

        held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        patiently(
            lambda: fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB), (BlockingIOError,)
        )
