"""The coaches of the games last asked about, kept so that a hint builds on the one before."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from boite_noire._base.time_limit import check_time
from boite_noire._box.box import Box
from boite_noire._game.coach import Coach

COACHES_KEPT = 6
SMALL_KEPT, SMALL_BOX = 2, 64
"""Of those, for boxes of up to so many cells. One may hold 50 MB, and is quickly made again."""


class Coaches:
    def __init__(self) -> None:
        self._kept = OrderedDict[str, Coach]()
        self._lock = threading.Lock()

    def of(self, name: str, box: Box) -> Coach:
        """The one that already knows this game, if it is still kept."""
        with self._lock:
            known = self._kept.pop(name, None)
            self._kept[name] = coach = known if known and known.box == box else Coach(box)
            small = [n for n, kept in self._kept.items() if kept.box.grid.area <= SMALL_BOX]
            for old in small[:-SMALL_KEPT]:
                del self._kept[old]
            if len(self._kept) > COACHES_KEPT:
                self._kept.popitem(last=False)
        return coach


@contextmanager
def turn_with(coach: Coach) -> Iterator[None]:
    while not coach.busy.acquire(timeout=0.05):
        check_time()
    try:
        yield
    finally:
        coach.busy.release()
