"""The server's shelf: a folder, which terminals and other servers may be using too."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from boite_noire._base.errors import bad_input
from boite_noire._formats.files import read_text, reason, write_file
from boite_noire._formats.locks import turn_at


def default_folder() -> Path:
    base = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_STATE_HOME")
    return Path(base or Path.home() / ".local" / "state") / "boite-noire" / "games"


class Folder:
    def __init__(self, path: Path) -> None:
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise bad_input("unwritable", file=path, reason=reason(error)) from None
        self.path, self._lock = path, threading.Lock()

    def read(self, file: str) -> str | None:
        return read_text(str(self.path / file)) if (self.path / file).is_file() else None

    def write(self, file: str, text: str | None) -> None:
        if text is not None:
            write_file(str(self.path / file), text.encode())
            return
        with suppress(OSError):
            (self.path / file).unlink()

    def changed(self) -> dict[str, float]:
        found = {}
        for path in self.path.glob("*"):
            with suppress(OSError):
                found[path.name] = path.stat().st_mtime
        return found

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._lock, turn_at(str(self.path / "games")):
            yield
