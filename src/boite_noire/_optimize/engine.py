"""Does tasks on one problem: owns its classes, the cache, and each thread's scratch memory."""

import threading
import time
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boite_noire._box.box import Box
from boite_noire._box.symmetry import symmetries
from boite_noire._optimize.classes import Classes, aligned
from boite_noire._optimize.hardness import tiers, trials
from boite_noire._optimize.kernels.cache import BUCKET
from boite_noire._optimize.kernels.entry import perform
from boite_noire._optimize.kernels.groups import TOGETHER
from boite_noire._optimize.kernels.intrinsics import LOCAL_ITEMS, LOCAL_VECTORS
from boite_noire._optimize.kernels.total_small import FEW
from boite_noire._optimize.kernels.vectors import LANES, WORDS
from boite_noire._optimize.kernels.work import COSTS, SPARE, Work
from boite_noire._optimize.memory import Fields, Scratch, filled
from boite_noire._optimize.tasks import FIT, Result, StoppedError, Task

UNIT = 1024
"""One bit a class, in the guessed costs."""
UNFINISHED = 1.0
"""The bits added for each class that still needs a ray, which favours rays that finish some."""
CLASSES_A_CHUNK = 1 << 13
STACK = 7
"""Places on a thread's stack for each class of its group, and at least 3. A task that needs more
starts again with twice as many. The worst case is ten times this, which Windows would set aside.
"""
SUBSETS_FROM = 500_000
"""Classes. On the groups of 4 balls, which are smaller, trying subsets costs more than it saves."""


def class_keys(box: Box, rows: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """[class, word]: a hash of the class as each symmetry moves it, and as many hashes as fit.

    They are drawn afresh, so that a collision in one run would not come again in its check.
    """
    moves, outcomes = symmetries(box), len(box.grid.ports) + 1
    shape = outcomes, outcomes, WORDS // len(moves)
    random = np.random.default_rng().integers(2**32, size=shape, dtype=np.uint32)
    shots = np.concatenate([random[moved[1:]][:, moved] for moved in moves], axis=2)
    keys = aligned(np.uint32, len(rows), WORDS)
    for low in range(0, len(rows), CLASSES_A_CHUNK):
        some, words = rows[low : low + CLASSES_A_CHUNK], keys[low : low + CLASSES_A_CHUNK]
        for port, by_outcome in enumerate(shots):
            words += by_outcome.take(some[:, port], axis=0)
        # Unmixed, two groups with the same tally at every port would have the same sum.
        for odd in (0x7FEB352D, 0x846CA68B, 0x9E3779B1):
            words ^= words >> 16
            words *= np.uint32(odd)
        words ^= words >> 15
    return keys


def guessed_costs() -> NDArray[np.int64]:
    sizes = np.arange(COSTS)
    bits = np.log2(np.maximum(sizes, 1)) + UNFINISHED * (sizes > 1)
    return np.append(np.rint(UNIT * sizes * bits), UNIT).astype(np.int64)


class Engine:
    def __init__(self, box: Box, classes: Classes, cache_bytes: int) -> None:
        self._ports, self._width = len(box.grid.ports), classes.rows.shape[1]
        if self._ports + 2 > LOCAL_ITEMS or FEW > LOCAL_VECTORS:
            raise ValueError(f"the kernels' stack arrays are too short for {self._ports} ports")
        self._stop = np.zeros(1, np.uint8)
        buckets = max(1, min(cache_bytes // (8 * BUCKET), 2**31 - 1))
        every_outcome = aligned(np.uint8, self._ports + 1 + TOGETHER, self._width)
        every_outcome.T[:] = np.arange(len(every_outcome))
        self._shared: Fields = {
            "rows": classes.rows,
            "weight": classes.weight,
            "class_keys": class_keys(box, classes.rows),
            "cost": guessed_costs(),
            "every_outcome": every_outcome,
            "cache": aligned(np.int64, buckets, BUCKET),
            "buckets": buckets,
            "width": self._width,
            "ports": self._ports,
            "few": FEW if self._width == LANES else 0,
            "stop": self._stop,
        }
        self._local = threading.local()
        self._group = classes.fitting
        self._box, self._rows = box, classes.rows
        self._ranking = threading.Lock()

    def stop(self) -> None:
        """Make every task, running or to come, raise StoppedError.

        That takes milliseconds, or about a second while the classes of a large box are ranked.
        """
        self._stop[0] = 1

    def do(self, task: Task) -> Result:
        group, started = self._group(task.path), time.perf_counter()
        refuting = task.kind == FIT and task.effort.breadth >= self._ports
        if refuting and len(group) >= SUBSETS_FROM and self._fails_on_a_subset(task, group):
            return Result(0, time.perf_counter() - started)
        value, tree = self._perform(task, group)
        return Result(value, time.perf_counter() - started, tree)

    def _fails_on_a_subset(self, task: Task, group: NDArray[np.intp]) -> bool:
        """A tree for the group, cut down to some of its classes, is no deeper."""
        with self._ranking:
            tier = self._tiers[group]
        for last in range(int(tier.max()) - 1):
            subset = group[tier <= last]
            # The kernel refuses a first ray that tells nothing, which would refute nothing here.
            if task.port and len(np.unique(self._rows[subset, task.port - 1])) < 2:
                continue
            if not self._perform(task, subset)[0]:
                return True
        return False

    @cached_property
    def _tiers(self) -> NDArray[np.uint8]:
        hardness = np.zeros(len(self._rows), np.int32)
        for trial in trials(self._box, self._rows):
            if self._stop[0]:
                raise StoppedError
            hardness += trial
        return tiers(hardness)

    def _perform(self, task: Task, group: NDArray[np.intp]) -> tuple[int, bytes]:
        room = STACK * len(group) + SPARE
        while True:
            scratch = self._scratch(room)
            scratch.group[: len(group)] = group
            work = filled(Work, self._shared | scratch.fields | task.effort._asdict())
            value = perform(
                work.ctypes.data, task.kind, len(group), len(task.path), task.port, task.limit
            )
            if self._stop[0]:
                raise StoppedError
            after = dict(zip(Work.__annotations__, work.tolist(), strict=True))
            if after["stop"] == self._stop.ctypes.data:
                return value, scratch.tree[: 3 * after["nodes"]].tobytes()
            room = 2 * scratch.room

    def _scratch(self, room: int) -> Scratch:
        scratch: Scratch | None = getattr(self._local, "scratch", None)
        if scratch is None or scratch.room < room:
            scratch = self._local.scratch = Scratch(room, self._ports, self._width)
        return scratch
