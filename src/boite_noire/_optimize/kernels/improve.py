"""Good totals for groups too large to solve: rays are ranked by playing them out greedily."""

from boite_noire._optimize.kernels.cache import key_of, locate, recall, remember
from boite_noire._optimize.kernels.groups import (
    list_parts,
    split,
    survey,
    take_part,
    tally_at,
    weight_of,
)
from boite_noire._optimize.kernels.intrinsics import (
    Ints,
    compiled,
    local_ints,
    local_longs,
)
from boite_noire._optimize.kernels.playout import playout
from boite_noire._optimize.kernels.total import least_total
from boite_noire._optimize.kernels.vectors import as_int64
from boite_noire._optimize.kernels.work import ANY_PORT, Work
from boite_noire._optimize.tasks import INFINITE

RIVAL_WITHIN = 100
"""A ray is followed only if its playout is within one part in this many of the best."""


@compiled
def rank(
    work: Work, group: Ints, size: int, depth: int, most: int, order: Ints, totals: Ints
) -> int:
    """Sort the `most` most promising rays by playout, and return how many there are.

    This tallies the group, which `playout` needs before it is given a port.
    """
    count = min(most, survey(work, group, size, tally_at(work, depth), order, totals))
    for k in range(count):
        port = order[k]
        total = playout(work, group, size, depth, port) if count > 1 else 0
        i = k
        while i and totals[i - 1] > total:
            totals[i], order[i] = totals[i - 1], order[i - 1]
            i -= 1
        totals[i], order[i] = total, port
    return count


@compiled
def improve(work: Work, group: Ints, size: int, depth: int, only: int) -> int:
    """The total of the best tree found at this effort, which depends on nothing else.

    For a group too large to solve, `work.choice` gets the tree's first port.
    """
    if work.stop[0]:
        return INFINITE
    if size <= work.exact_up_to:
        return least_total(work, group, size, depth, INFINITE, only)
    place, order, totals = local_longs(), local_ints(), local_ints()
    if only == ANY_PORT:
        topic = (work.exact_up_to * 256 + work.playouts) * 256 + work.followed
        locate(work, key_of(work, group, size), topic, place, 0)
        known = recall(work, place, 0)
        if known:
            work.choice = known >> 32
            return known & INFINITE
    count = rank(work, group, size, depth, work.playouts if only == ANY_PORT else 1, order, totals)
    if only != ANY_PORT:
        order[0] = only
    tally, start, open_parts = tally_at(work, depth), local_ints(), local_ints()
    least, choice = INFINITE, order[0]
    for k in range(min(count, work.followed)):
        if totals[k] > totals[0] + totals[0] // RIVAL_WITHIN:
            break
        port, total = order[k], weight_of(work, group, size)
        parts = local_ints()
        open_count = list_parts(work, tally, port, parts, open_parts)
        split(work, group, size, port, parts, start)
        for i in range(open_count):
            outcome = open_parts[i]
            part = take_part(work, group, size, start[outcome], parts[outcome])
            total += improve(work, part, as_int64(parts[outcome]), depth + 1, as_int64(ANY_PORT))
            if work.stop[0]:
                return INFINITE
        if total < least:
            least, choice = total, port
    if only == ANY_PORT:
        remember(work, place, 0, size, least | choice << 32)
    work.choice = choice
    return least
