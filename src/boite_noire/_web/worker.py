"""The shell that runs in a browser: the routes behind `site/scripts/worker.js`, in a web worker.

A worker has one thread and no disk. With each request the page tells it which stored files have
changed, and then stores what it writes. Slow work is answered in two calls, so that other moves
can be stored between them.
"""

import json
import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from boite_noire._base.errors import BoiteNoireError
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._web.requests import Keep, PageLanguage, Scene, Slow, as_json, refusal
from boite_noire._web.routes import Routes
from boite_noire._web.store import Store

ASK_EVERY = 0.1
"""Seconds between two looks at whether the page still waits."""

Files = dict[str, tuple[str, float] | None]
"""Each one's text and the time of its last change, or None if it was removed."""
Wanted = Callable[[str | None, float | None], bool]
"""Is told the stage of the work and the share that is done, and says whether to go on."""


class Missing(BaseException):
    """A library or a tree has yet to be downloaded. Nothing on its way out may catch this."""


class Loan:
    """The shelf that the page lends."""

    def __init__(self) -> None:
        self.stored: Files = {}
        self.written: Files = {}
        """By this request. It is stored only once the page says so."""

    def read(self, file: str) -> str | None:
        found = self.written.get(file, self.stored.get(file))
        return found[0] if found else None

    def write(self, file: str, text: str | None) -> None:
        self.written[file] = None if text is None else (text, time.time())

    def changed(self) -> dict[str, float]:
        return {file: found[1] for file, found in (self.stored | self.written).items() if found}

    def turn(self) -> AbstractContextManager[object]:
        """The page asks again if another window has written meanwhile."""
        return nullcontext()


class Worker:
    """Every argument and result is JSON text."""

    def __init__(self, absent: str) -> None:
        self._absent = set(json.loads(absent))
        """The libraries and the files that the page can fetch."""
        self._shelf, self._say = Loan(), PageLanguage("en")
        self._routes = Routes(Store(self._shelf))
        self._keep: Keep = dict

    def audit(self, event: str, arguments: tuple[object, ...]) -> None:
        """For `sys.addaudithook`, so that no other code need know that something can be absent."""
        if event in ("import", "open") and isinstance(name := arguments[0], str | os.PathLike):
            name = os.path.basename(name)  # noqa: PTH119
            if (name := name.partition(".")[0] if event == "import" else name) in self._absent:
                raise Missing(name)

    def arrived(self, name: str) -> None:
        self._absent.discard(name)

    def ask(self, request: str, changes: str, wanted: Wanted | None = None) -> str:
        """Slow work is done only with `wanted`. Its answer then comes from `keep`."""
        path, body, code = json.loads(request)
        self._say = PageLanguage.named(code)

        def answer() -> Scene:
            data = None if body is None else as_json(body).encode()
            found = self._routes.answer(path, data, self._say)
            if not isinstance(found, Slow):
                return {"status": 200, "data": found}
            if wanted:
                with time_limit(self._limit(wanted)):
                    self._keep = found.work()
            return {"slow": True}

        return self._reply(changes, answer)

    def keep(self, changes: str) -> str:
        return self._reply(changes, lambda: {"status": 200, "data": self._keep()})

    def _reply(self, changes: str, answer: Callable[[], Scene]) -> str:
        self._shelf.stored.update(json.loads(changes))
        self._shelf.written = {}
        try:
            return as_json(answer() | {"written": self._shelf.written})
        except Missing as missing:
            return as_json({"needs": missing.args[0]})
        except (BoiteNoireError, MemoryError) as error:
            status, data = refusal(error, self._say)
            return as_json({"status": status, "data": data})

    def _limit(self, wanted: Wanted) -> TimeLimit:
        due = time.monotonic() + ASK_EVERY

        def look() -> None:
            nonlocal due
            if time.monotonic() >= due:
                stage = self._say(limit.stage) if limit.stage else None
                limit.stopped, due = not wanted(stage, limit.done), time.monotonic() + ASK_EVERY

        return (limit := TimeLimit(on_check=look))
