"""Slow work, in threads of its own, for as long as the page still waits for it."""

from collections.abc import Callable
from typing import TypeVar

import anyio
from starlette.requests import Request

from boite_noire._base.errors import BoiteNoireError
from boite_noire._base.time_limit import TimeLimit, check_time, time_limit
from boite_noire._web.requests import refuse

T = TypeVar("T")

AT_ONCE = 4
MOST_WAITING = 32


class Thinker:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._threads = anyio.CapacityLimiter(AT_ONCE)
        self._closing = False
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
        if self._closing:
            raise refuse(503, "stopped")
        if isinstance(result, BoiteNoireError | MemoryError):
            raise result
        return result

    def close(self) -> None:
        """The page takes the refusal of each piece of work for the outage that it is."""
        self._closing = True
        for _, limit in self.running:
            limit.stopped = True
