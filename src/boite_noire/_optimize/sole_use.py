"""Keep a second search away from the files of one that is running."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from boite_noire._base.errors import bad_input
from boite_noire._formats.files import reason
from boite_noire._formats.locks import lock_file


@contextmanager
def sole_use(file: Path, name: object) -> Iterator[None]:
    """The system drops the lock when its process ends, so a kill never leaves a file locked."""
    with ExitStack() as held:
        try:
            lock_file(Path(f"{os.path.realpath(file)}.lock"), held)
        except BlockingIOError:
            raise bad_input("search_running", file=name) from None
        except OSError as error:
            raise bad_input("unwritable", file=name, reason=reason(error)) from None
        yield
