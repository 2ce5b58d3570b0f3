"""The playout: a quick tree that always takes the most promising ray."""

from boite_noire._optimize.kernels.groups import (
    list_parts,
    split,
    survey,
    take_part,
    tally_at,
    weight_of,
)
from boite_noire._optimize.kernels.intrinsics import Ints, compiled, local_ints
from boite_noire._optimize.kernels.total_small import least_total_small
from boite_noire._optimize.kernels.vectors import as_int64
from boite_noire._optimize.kernels.work import ANY_PORT, Work
from boite_noire._optimize.tasks import INFINITE

SOLVED_IN_PLAYOUTS = 14


@compiled
def playout(work: Work, group: Ints, size: int, depth: int, only: int) -> int:
    """The total from always taking the most promising ray, or first `only` in a tallied group."""
    total = weight_of(work, group, size)
    if size <= 2:
        return total if size == 2 else 0
    if work.stop[0]:
        return 0
    if size <= min(work.few, SOLVED_IN_PLAYOUTS) and only == ANY_PORT:
        return least_total_small(work, group, size, total, INFINITE)
    tally, start, open_parts = tally_at(work, depth), local_ints(), local_ints()
    port = only
    if only == ANY_PORT:
        survey(work, group, size, tally, open_parts, start)
        port = open_parts[0]
    parts = local_ints()
    count = list_parts(work, tally, port, parts, open_parts)
    split(work, group, size, port, parts, start)
    for i in range(count):
        part_size = as_int64(parts[open_parts[i]])
        part = take_part(work, group, size, start[open_parts[i]], part_size)
        total += playout(work, part, part_size, depth + 1, as_int64(ANY_PORT))
    return total
