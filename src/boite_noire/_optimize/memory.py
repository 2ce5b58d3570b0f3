"""The arrays behind the kernels' records."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from boite_noire._optimize.classes import aligned
from boite_noire._optimize.kernels.groups import TOGETHER
from boite_noire._optimize.kernels.total_small import MEMO
from boite_noire._optimize.kernels.vectors import LANES
from boite_noire._optimize.kernels.work import BATCH, Frame

Fields: TypeAlias = dict[str, NDArray[Any] | int]


def filled(record: type, fields: Mapping[str, NDArray[Any] | int]) -> NDArray[np.int64]:
    """The caller must keep the arrays alive."""
    values = (fields.get(name, 0) for name in record.__annotations__)
    return np.array([v.ctypes.data if isinstance(v, np.ndarray) else v for v in values], np.int64)


def level_arrays(ports: int, width: int) -> Fields:
    outcomes, by_port = ports + 1, width + BATCH
    names = "largest", "floors", "scores", "order", "bounds", "solved", "gaps", "spared"
    return {
        **{name: aligned(np.int32, by_port) for name in names},
        "fewer_outcomes": aligned(np.uint8, outcomes + TOGETHER, width),
        "tally": aligned(np.int32, outcomes + TOGETHER, width),
        "counts": aligned(np.int32, BATCH),
        "batch_parts": aligned(np.int64, BATCH, outcomes),
        "batch_places": aligned(np.int64, BATCH, outcomes, 2),
    }


class Scratch:
    """One thread's memory. The stack of groups has `room` places."""

    def __init__(self, room: int, ports: int, width: int) -> None:
        self._levels = [level_arrays(ports, width) for _ in range(ports + 2)]
        self.room, self.group = room, aligned(np.int32, room)
        # A tree has fewer nodes than its group has classes, and the stack is thrice that group.
        self.tree = aligned(np.uint8, room)
        self.fields: Fields = {
            "group": self.group,
            "room": room,
            "raised": np.ones(1, np.uint8),
            "levels": np.stack([filled(Frame, level) for level in self._levels]),
            "sums": aligned(np.uint8, BATCH, ports + 1, LANES),
            "memo": aligned(np.int64, 2 * MEMO),
            "tree": self.tree,
        }
