"""Whether a group can always be finished within a number of rays."""

from boite_noire._optimize.kernels.cache import DEPTHS, key_of, locate, recall, remember
from boite_noire._optimize.kernels.groups import (
    drop_coarser,
    list_parts,
    mark_closed,
    split,
    survey,
    take_part,
    tally_at,
)
from boite_noire._optimize.kernels.intrinsics import (
    Ints,
    compiled,
    local_ints,
    local_longs,
)
from boite_noire._optimize.kernels.vectors import as_int64
from boite_noire._optimize.kernels.work import ANY_PORT, Work

CACHED_FROM = 6


@compiled
def capacity(rays: int, removed: Ints, ports: int, most_parts: int) -> int:
    """The most classes that `rays` rays can finish. `removed` is in falling order."""
    by_removal = by_parts = 1
    for i in range(min(rays, ports)):
        by_removal += removed[i]
        by_parts = min(by_parts * most_parts, 1 << 40)
    return min(by_removal, by_parts)


@compiled
def fits(work: Work, group: Ints, size: int, depth: int, rays: int, only: int) -> bool:
    """Try `work.breadth` ports at each group. If that is all of them, False is a proof."""
    if size <= 1 or (only == ANY_PORT and rays >= size - 1):
        return True
    if rays <= 0 or work.stop[0]:
        return False
    proving = work.breadth >= work.ports
    place = local_longs()
    cached = size >= CACHED_FROM and only == ANY_PORT
    too_few = enough = 0
    if cached:
        locate(
            work, key_of(work, group, size), DEPTHS if proving else DEPTHS + work.breadth, place, 0
        )
        known = recall(work, place, 0)
        too_few, enough = known & 255, known >> 8
        if rays <= too_few or 0 < enough <= rays:
            return rays > too_few

    tally, order, largest, removed = tally_at(work, depth), local_ints(), local_ints(), local_ints()
    ports = survey(work, group, size, tally, order, largest)
    dropped, start, open_parts = local_ints(), local_ints(), local_ints()
    parts = local_ints()
    mark_closed(work, size, largest, dropped)
    for k in range(ports):
        # The port with the smallest largest part goes first.
        i, port = k, order[k]
        while i and removed[i - 1] < size - largest[port]:
            removed[i], order[i] = removed[i - 1], order[i - 1]
            i -= 1
        removed[i], order[i] = size - largest[port], port
    room = capacity(rays - 1, removed, ports, work.most_parts)
    tries = min(ports, work.breadth)
    if size > capacity(rays, removed, ports, work.most_parts):
        tries = 0
    elif only != ANY_PORT:
        tries, order[0] = 1, only

    found = False
    for k in range(tries):
        port = order[k]
        if dropped[port] or largest[port] > room:
            continue
        found = True
        if largest[port] > rays:
            count = list_parts(work, tally, port, parts, open_parts)
            split(work, group, size, port, parts, start)
            # A narrow search drops nothing, so that what it finds in n rays it finds in more.
            if proving:
                dropped[port] = 1
                drop_coarser(work, group, parts, start, open_parts, count, dropped)
            while found and count and parts[open_parts[count - 1]] > rays:
                count -= 1
                outcome = open_parts[count]
                part = take_part(work, group, size, start[outcome], parts[outcome])
                found = fits(
                    work, part, as_int64(parts[outcome]), depth + 1, rays - 1, as_int64(ANY_PORT)
                )
        if found:
            break
    if cached:
        remember(work, place, 0, size, too_few | rays << 8 if found else rays | enough << 8)
    return found
