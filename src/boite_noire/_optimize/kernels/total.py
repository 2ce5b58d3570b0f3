"""The least total of rays for any group, by branch and bound."""

from boite_noire._optimize.kernels.cache import TOTALS, descend, locate, recall, remember
from boite_noire._optimize.kernels.groups import (
    drop_coarser,
    list_parts,
    mark_closed,
    split,
    survey,
    take_part,
    tally_at,
    weight_of,
)
from boite_noire._optimize.kernels.intrinsics import (
    Ints,
    as_int64,
    compiled,
    local_ints,
    local_longs,
)
from boite_noire._optimize.kernels.playout import estimate
from boite_noire._optimize.kernels.total_small import least_total_small, size_bound
from boite_noire._optimize.kernels.work import ANY_PORT, Work
from boite_noire._optimize.tasks import INFINITE

CACHED_FROM = 16
"""A smaller group is solved faster than it is fetched from memory."""
GLANCED_ABOVE = 8
UNSEEN = -1


@compiled
def least_total(work: Work, group: Ints, size: int, depth: int, cutoff: int, only: int) -> int:
    """The least total if it is below `cutoff`; otherwise a lower bound of at least `cutoff`.

    Unless `only` is ANY_PORT, the first ray is that one. The cache holds `2 * bound + exact`,
    with the estimated gap above it from bit 32.
    """
    work.gap = 0
    if size <= 2:
        return weight_of(work, group, size) if size == 2 else 0
    if work.stop[0]:
        return INFINITE
    places, proven, expected = local_longs(), 0, 0
    # Without the vector kernel, nothing else remembers small groups.
    cached_from = CACHED_FROM if work.few else 4
    cached = size >= cached_from and only == ANY_PORT
    if cached:
        locate(work, depth, TOTALS, places, 0)
        known = recall(work, places, 0)
        proven = known >> 1 & INFINITE
        if known & 1 or proven >= cutoff:
            work.gap = known >> 32
            return proven
        expected = proven + (known >> 32)
    weight = weight_of(work, group, size)
    if size <= work.few and only == ANY_PORT:
        least = least_total_small(work, group, size, weight, cutoff)
        work.gap = 0 if least < cutoff else 1 + (least - weight) // 12
        if cached:
            remember(work, places, 0, size, 2 * least + (least < cutoff) + (work.gap << 32))
        return least

    tally, order, largest = tally_at(work, depth), local_ints(), local_ints()
    rays = survey(work, group, size, tally, order, largest)
    most_parts, most_removed = work.most_parts, 0
    floors, dropped = local_ints(), local_ints()
    mark_closed(work, size, largest, dropped)
    for k in range(rays):
        most_removed = max(most_removed, size - largest[order[k]])
    for k in range(rays):
        port = order[k]
        floors[port] = size - work.singles[port]
        if largest[port] >= most_parts:
            floors[port] += size_bound(largest[port], most_parts, most_removed) - largest[port]
    if only != ANY_PORT:
        rays, order[0] = 1, only

    sizes, start, open_parts = local_ints(), local_ints(), local_ints()
    bounds, gaps = local_ints(), local_ints()
    least = INFINITE
    for k in range(rays):
        port, best = order[k], min(least, cutoff)
        if proven >= best:
            least = proven
            break
        if dropped[port]:
            continue
        if weight + floors[port] >= best:
            least = min(least, weight + floors[port])
            continue

        # Bound each part by its size, then by the cache.
        count, total = list_parts(work, tally, port, sizes, open_parts), weight
        for i in range(count):
            bounds[i], gaps[i] = size_bound(sizes[open_parts[i]], most_parts, most_removed), UNSEEN
            total += bounds[i]
        large = count
        while total < best and large and sizes[open_parts[large - 1]] >= cached_from:
            large -= 1
            descend(work, depth, port, open_parts[large])
            locate(work, depth + 1, TOTALS, places, 2 + 2 * large)
        for i in range(large, count):
            known = recall(work, places, 2 + 2 * i)
            if known >> 1 & INFINITE >= bounds[i]:
                total += (known >> 1 & INFINITE) - bounds[i]
                bounds[i], gaps[i] = known >> 1 & INFINITE, known >> 32

        if total < best:
            split(work, group, size, port, sizes, start)
            dropped[port] = 1
            drop_coarser(work, group, sizes, start, open_parts, count, dropped)
        # Three passes: a glance at each new part, largest first; then each is asked for its share
        # of what is missing, largest last; then, if that was not enough, for all of it.
        hoped = shares = 0
        for step in range(3 * count):
            if total >= best:
                break
            i = count - 1 - step if step < count else step % count
            outcome, bound = open_parts[i], bounds[i]
            part_size, wanted = sizes[outcome], best - total + bound
            share = part_size * min(30 + part_size, 330)
            if step < count:
                wanted = bound + 1 if part_size > GLANCED_ABOVE else wanted
            elif step < 2 * count and gaps[i]:
                slack = hoped - (best - total)
                if slack > 0 and shares > share:
                    wanted = min(wanted, bound + gaps[i] - int(slack / shares * share))
                hoped, shares = hoped - gaps[i], shares - share
            if gaps[i] == UNSEEN or (step >= count and gaps[i] and wanted > bound):
                if part_size >= cached_from or part_size > work.few:
                    descend(work, depth, port, outcome)
                part = take_part(group, size, start[outcome], part_size)
                value = least_total(
                    work, part, as_int64(part_size), depth + 1, wanted, as_int64(ANY_PORT)
                )
                total += max(value - bound, 0)
                bounds[i], gaps[i] = max(value, bound), work.gap
            if step < count and gaps[i]:
                hoped, shares = hoped + gaps[i], shares + share
        # A group costs at least the sum of its parts, whichever ray made them.
        proven, least = max(proven, total - weight), min(least, total)
    least = min(max(least, proven), INFINITE)
    work.gap = 0
    if least >= cutoff:
        if not expected:
            expected = estimate(work, group, size, depth, weight, order[0])
        work.gap = min(max(expected - least, size >> 5) + 1, (1 << 24) - 1)
    if cached:
        remember(work, places, 0, size, 2 * least + (least < cutoff) + (work.gap << 32))
    return least
