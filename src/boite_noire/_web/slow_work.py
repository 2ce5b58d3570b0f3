"""Slow work, in threads of its own, for as long as the page still waits for it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import anyio
from starlette.requests import Request

from boite_noire._base.errors import BoiteNoireError
from boite_noire._base.time_limit import TimeLimit, check_time, time_limit
from boite_noire._box.box import Box
from boite_noire._game.coach import Coach
from boite_noire._web.requests import refuse

T = TypeVar("T")

AT_ONCE = 4
MOST_WAITING = 32
COACHES_KEPT = 6
SMALL_KEPT, SMALL_BOX = 2, 64
"""Of those, for boxes of up to so many cells. One may hold 50 MB, and is quickly made again."""


class Thinker:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._threads = anyio.CapacityLimiter(AT_ONCE)
        self._coaches = OrderedDict[str, Coach]()
        self._lock = threading.Lock()
        self.running: list[tuple[str | None, TimeLimit]] = []
        """Each piece of work, after the name of its game."""

    async def think(self, request: Request, name: str | None, work: Callable[[], T]) -> T:
        if len(self.running) >= MOST_WAITING:
            raise refuse(429, "busy")
        entry = name, (limit := TimeLimit(self._seconds))

        def attempt() -> T | BoiteNoireError | MemoryError:
            # Returned, since the task group would wrap what is raised.
            try:
                with time_limit(limit):
                    check_time()
                    result = work()
                    check_time()
                    return result
            except (BoiteNoireError, MemoryError) as error:
                return error

        async def stop_on_leaving() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            limit.stopped = True

        self.running.append(entry)
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(stop_on_leaving)
                result = await anyio.to_thread.run_sync(attempt, limiter=self._threads)
                tasks.cancel_scope.cancel()
        finally:
            limit.stopped = True
            self.running = [other for other in self.running if other is not entry]
        if isinstance(result, BoiteNoireError | MemoryError):
            raise result
        return result

    def stop(self) -> None:
        for _, limit in self.running:
            limit.stopped = True

    def coach_for(self, name: str, box: Box) -> Coach:
        """The one that already knows this game, if it is still kept."""
        with self._lock:
            known = self._coaches.pop(name, None)
            self._coaches[name] = coach = known if known and known.box == box else Coach(box)
            small = [n for n, kept in self._coaches.items() if kept.box.grid.area <= SMALL_BOX]
            for old in small[:-SMALL_KEPT]:
                del self._coaches[old]
            if len(self._coaches) > COACHES_KEPT:
                self._coaches.popitem(last=False)
        return coach


@contextmanager
def turn_with(coach: Coach) -> Iterator[None]:
    while not coach.busy.acquire(timeout=0.05):
        check_time()
    try:
        yield
    finally:
        coach.busy.release()
