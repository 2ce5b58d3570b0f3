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
from boite_noire._game.coach import Coach
from boite_noire._game.state import Game
from boite_noire._web.requests import refuse

T = TypeVar("T")

AT_ONCE = 4
MOST_WAITING = 32
COACHES_KEPT = 6


class Thinker:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._threads = anyio.CapacityLimiter(AT_ONCE)
        self._coaches = OrderedDict[str, tuple[Coach, threading.Lock]]()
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

    @contextmanager
    def coaching(self, game: Game) -> Iterator[None]:
        """Lend the game the coach that already knows it. A coach thinks of one thing at a time."""
        with self._lock:
            coach, lock = self._coaches.setdefault(game.name, (game.coach, threading.Lock()))
            self._coaches.move_to_end(game.name)
            if len(self._coaches) > COACHES_KEPT:
                self._coaches.popitem(last=False)
        while not lock.acquire(timeout=0.05):
            check_time()
        try:
            game.coach = coach
            yield
        finally:
            lock.release()
