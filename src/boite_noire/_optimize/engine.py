"""Does tasks on one problem: owns its classes, the cache, and each thread's scratch memory."""

import threading
import time
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.kernels.cache import BUCKET
from boite_noire._optimize.kernels.entry import perform
from boite_noire._optimize.kernels.groups import TOGETHER
from boite_noire._optimize.kernels.intrinsics import LANES
from boite_noire._optimize.kernels.total_small import FEW, MEMO
from boite_noire._optimize.kernels.work import COSTS, FIELDS
from boite_noire._optimize.symmetry import symmetries
from boite_noire._optimize.tasks import BUILD, CodedShots, Result, StoppedError, Task

UNIT = 1024
"""One bit a class, in the guessed costs."""
UNFINISHED = 1.0
"""The bits added for each class that still needs a ray, which favours rays that finish some."""


def shot_keys(puzzle: Puzzle, rng: np.random.Generator) -> NDArray[np.int64]:
    """[port - 1, outcome, word, symmetry]"""
    outcomes = len(puzzle.grid.ports) + 1
    keys = rng.integers(-(2**63), 2**63, (outcomes, outcomes, 2))
    if puzzle.rules.reversible:
        # A shot and its reverse leave the same boards.
        lower, higher = np.triu_indices(outcomes)
        keys[lower, higher] = keys[higher, lower]
    moved = [keys[moves[1:]][:, moves] for moves in symmetries(puzzle)]
    return np.ascontiguousarray(np.stack(moved, axis=-1))


def guessed_costs() -> NDArray[np.int64]:
    sizes = np.arange(COSTS)
    bits = np.log2(np.maximum(sizes, 1)) + UNFINISHED * (sizes > 1)
    return np.append(np.rint(UNIT * sizes * bits), UNIT).astype(np.int64)


class Engine:
    def __init__(self, puzzle: Puzzle, classes: Classes, cache_bytes: int) -> None:
        self._classes, self._ports = classes, len(puzzle.grid.ports)
        rng = np.random.default_rng(0)
        self._shot_keys = shot_keys(puzzle, rng)
        self._stop = np.zeros(1, np.uint8)
        buckets = max(1, min(cache_bytes // (8 * BUCKET), 2**31))
        # Untouched pages cost nothing, and a bucket must not straddle two lines of the processor.
        cache = np.zeros((buckets + 1) * BUCKET, np.int64)
        width = classes.rows.shape[1]
        self._shared: dict[str, NDArray[np.generic] | int] = {
            "rows": classes.rows,
            "weight": classes.weight,
            "class_keys": rng.integers(-(2**63), 2**63, len(classes.rows)),
            "shot_keys": self._shot_keys,
            "cost": guessed_costs(),
            "cache": cache[-cache.ctypes.data // 8 % BUCKET :],
            "buckets": buckets,
            "width": width,
            "ports": self._ports,
            "symmetries": self._shot_keys.shape[-1],
            "few": FEW if width == LANES else 0,
            "stop": self._stop,
        }
        self._local = threading.local()
        self._group = lru_cache(maxsize=4)(classes.fitting)

    def stop(self) -> None:
        """Make every task, running or to come, raise StoppedError within milliseconds."""
        self._stop[0] = 1

    def do(self, task: Task) -> Result:
        scratch, group, depth = self._scratch(), self._group(task.path), len(task.path)
        scratch["group"][: len(group)] = group
        scratch["keys"][depth] = self._key(task.path)
        fields = self._shared | scratch | task.effort._asdict()
        values = (fields.get(name, 0) for name in FIELDS)
        work = np.array(
            [v.ctypes.data if isinstance(v, np.ndarray) else v for v in values], np.int64
        )
        started = time.perf_counter()
        value = perform(work.ctypes.data, task.kind, len(group), depth, task.port, task.limit)
        if self._stop[0]:
            raise StoppedError
        nodes = work[FIELDS.index("nodes")] if task.kind == BUILD else 0
        return Result(value, time.perf_counter() - started, scratch["tree"][: 3 * nodes].tobytes())

    def _key(self, path: CodedShots) -> NDArray[np.int64]:
        keys = self._shot_keys[[port - 1 for port, _ in path], [outcome for _, outcome in path]]
        return keys.sum(axis=0)  # type: ignore[no-any-return]

    def _scratch(self) -> dict[str, NDArray[np.generic]]:
        if not hasattr(self._local, "scratch"):
            (classes, width), levels = self._classes.rows.shape, self._ports + 2
            self._local.scratch = {
                # Each level holds a group and its parts. Only the first few are ever touched.
                "group": np.zeros(2 * levels * classes + 4 * LANES**2, np.int32),
                "keys": np.zeros((levels, *self._shot_keys.shape[2:]), np.int64),
                "frames": np.zeros(levels * width * (self._ports + TOGETHER), np.int32),
                "calibration": np.zeros(3 * 32, np.int64),
                "singles": np.zeros(width, np.int32),
                "memo": np.zeros(2 * MEMO, np.int64),
                "tree": np.zeros(3 * classes, np.uint8),
            }
        return self._local.scratch  # type: ignore[no-any-return]
