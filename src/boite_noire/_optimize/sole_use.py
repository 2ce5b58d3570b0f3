"""Keep a second search away from the files of one that is running."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from boite_noire._base.errors import bad_input
from boite_noire._formats.files import reason


@contextmanager
def sole_use(file: Path, name: object) -> Iterator[None]:
    """The system drops the lock when its process ends, so a kill never leaves a file locked."""
    with ExitStack() as held:
        try:
            lock(Path(f"{os.path.realpath(file)}.lock"), held)
        except (BlockingIOError, FileExistsError):
            raise bad_input("search_running", file=name) from None
        except OSError as error:
            raise bad_input("unwritable", file=name, reason=reason(error)) from None
        yield


def lock(path: Path, held: ExitStack) -> None:
    if sys.platform == "win32":
        held.callback(os.close, os.open(path, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))
    else:
        import fcntl

        held.callback(os.close, descriptor := os.open(path, os.O_CREAT | os.O_RDWR, 0o666))
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have removed the file since it was opened.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(descriptor), path.stat()):
                held.callback(path.unlink, missing_ok=True)
                return
        lock(path, held)
