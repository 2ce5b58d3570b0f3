"""The records that every kernel works from."""

from collections.abc import Callable
from typing import Protocol

from boite_noire._optimize.kernels.intrinsics import Bytes, Ints, Longs, compiled, record
from boite_noire._optimize.kernels.vectors import distance

ANY_PORT = -1
COSTS = 4096
"""The length of `Work.cost`."""
SPARE = 4096
"""Room on the stack for the groups of `least_total_small`, which does not check."""
BATCH = 4
"""Ports whose parts are named in one pass over a group."""


class Work(Protocol):
    """Every field takes 8 bytes, so Python fills the record as an array of integers."""

    # Shared by all threads.
    rows: Bytes
    """[class * width + port]: the outcome."""
    weight: Ints
    """[class]: its number of boards."""
    class_keys: Bytes
    """[class]: a vector of random words, whose sum names a group."""
    cost: Longs
    """[size]: a guess at the cost of a part, for ranking rays in playouts."""
    every_outcome: Bytes
    """`Level.outcomes` for a group of which nothing is known."""
    cache: Longs
    buckets: int
    width: int
    ports: int
    few: int
    """Groups up to this size go to `least_total_small`."""
    stop: Bytes
    # Private to one thread.
    group: Ints
    room: int
    """The length of `group`."""
    raised: Bytes
    """A flag that is set. A thread that runs out of room makes it its `stop`."""
    levels: int
    """The address of a `Level` for each depth."""
    sums: Bytes
    """[place in the batch, outcome]: the sum of a part's class keys."""
    memo: Longs
    tree: Bytes
    nodes: int
    choice: int
    """A second result of `improve`."""
    expected: int
    """A second result of `search`: a guess at the least total. It proves nothing."""
    # The effort of the task in hand.
    exact_up_to: int
    playouts: int
    followed: int
    breadth: int


class Frame(Protocol):
    """What the search knows of the group in hand at one depth."""

    outcomes: Bytes
    """[slot * width + port]: the outcomes that the group may give. Fewer slots are less work."""
    slots: int
    fewer_outcomes: Bytes
    """Room for the `outcomes` of the level below."""
    tally: Ints
    """[slot * width + port]: the size of a part."""
    most_parts: int
    most_removed: int
    # By port.
    largest: Ints
    floors: Ints
    """A lower bound on the sum of the port's parts."""
    scores: Ints
    order: Ints
    # By place in the batch, and then by rising size of part.
    counts: Ints
    batch_parts: Longs
    batch_places: Longs
    # The port in hand, by rising size of part.
    count: int
    parts: Longs
    """`size << 8 | outcome`"""
    places: Longs
    """Two words each: where the part is in the cache."""
    bounds: Ints
    """Proven."""
    solved: Ints
    """Proven too: whether the bound is the least total."""
    gaps: Ints
    """A guess at how far the least total is above the bound."""
    # Which part to ask next, and for what bound.
    step: int
    hoped: int
    shares: int
    spared: Ints
    asked: int
    wanted: int


work_at: Callable[[int], Work] = record(Work)
view_level: Callable[[int], Frame] = record(Frame)
LEVEL_BYTES = 8 * len(Frame.__annotations__)


@compiled
def check_room(work: Work, part: Ints, size: int) -> None:
    """Stop this thread unless there is room for a part's own parts, and a copy of one of them."""
    if distance(work.group, part) + 3 * size + SPARE > work.room:
        work.stop = work.raised


@compiled
def level_at(work: Work, depth: int) -> Frame:
    return view_level(work.levels + depth * LEVEL_BYTES)
