"""What a search is asked to do, and whether this machine can. Importing this loads no kernel."""

from dataclasses import dataclass
from pathlib import Path

from boite_noire._base.errors import bad_input
from boite_noire._base.hardware import memory_bytes
from boite_noire._base.language import Amount
from boite_noire._box.box import Box

MOST_BOARDS = 100_000_000
"""Beyond this a total could overflow the kernels' 32 bits."""
MOST_STAGES = 7
DEFAULT_CACHE = 2 * 10**9
LANES = 32
"""Bytes in a vector. A row of the table is padded to whole vectors."""


@dataclass(frozen=True)
class SearchOptions:
    box: Box
    objective: str
    checkpoint: Path
    jobs: int
    cache_cap: int = DEFAULT_CACHE
    stages: int = MOST_STAGES
    prove: bool = True
    polish: int = 0
    """Groups of at most so many boards are solved exactly at the end."""
    scheduler: str | None = None


def row_width(box: Box) -> int:
    return -(-len(box.grid.ports) // LANES) * LANES


def cache_bytes(box: Box, cap: int) -> int:
    # A larger cache than a problem can fill would only cost time.
    return min(cap, 2**25 + box.boards**2 // 16)


def require_room(box: Box, jobs: int, cache_cap: int) -> None:
    if len(box.counts) > 1:
        raise bad_input("one_count", command="optimize")
    box.require_searchable()
    # The table and its sorted copies, the keys, and each thread's stack and tree.
    a_board = 4 * row_width(box) + 64 + 32 * jobs
    needed = box.boards * a_board + cache_bytes(box, cache_cap)
    facts = {
        "box": box.description,
        "boards": Amount(box.boards),
        "needed": Amount(-(-needed // 10**9)),
    }
    if needed > memory_bytes():
        raise bad_input("optimize_memory", most=int(memory_bytes() / 10**9), **facts)
    if box.boards > MOST_BOARDS:
        raise bad_input("optimize_boards", most=Amount(MOST_BOARDS), **facts)
