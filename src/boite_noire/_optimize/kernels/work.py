"""The record that every kernel works from."""

from collections.abc import Callable
from typing import Protocol

from boite_noire._optimize.kernels.intrinsics import (
    Bytes,
    Ints,
    Longs,
    record,
)

ANY_PORT = -1
COSTS = 4096
"""The length of `Work.cost`."""


class Work(Protocol):
    """Every field takes 8 bytes, so Python fills the record as an array of integers."""

    # Shared by all threads.
    rows: Bytes
    """[class * width + port]: the outcome."""
    weight: Ints
    """[class]: its number of boards."""
    class_keys: Longs
    """[class]: random bits, whose sum names a small group."""
    shot_keys: Longs
    """[((port * (ports + 1) + outcome) * 2 + word) * symmetries + symmetry]: random bits."""
    cost: Longs
    """[size]: a guess at the cost of a part, for ranking rays."""
    cache: Longs
    buckets: int
    width: int
    ports: int
    symmetries: int
    few: int
    """Groups up to this size go to the vector kernel."""
    stop: Bytes
    # Private to one thread.
    group: Ints
    keys: Longs
    """[(depth * 2 + word) * symmetries + symmetry]: the sum of the shots' keys."""
    frames: Ints
    memo: Longs
    calibration: Longs
    """What `estimate` has learnt."""
    tree: Bytes
    nodes: int
    choice: int
    """A second result of `improve`."""
    gap: int
    """From `least_total`: how far above its bound the total may be, or 0 if it is exact."""
    most_parts: int
    """A second result of `survey`: the most parts that one ray makes."""
    singles: Ints
    """And a third: for each port, its parts of one class."""
    # The effort of the task in hand.
    exact_up_to: int
    playouts: int
    followed: int
    breadth: int


FIELDS = list(Work.__annotations__)
work_at: Callable[[int], Work] = record(Work)
