"""Whether a group can always be finished within a number of rays."""

from boite_noire._optimize.kernels.cache import DEPTHS, key_of, locate, recall, remember
from boite_noire._optimize.kernels.groups import (
    list_parts,
    survey,
    tally_at,
)
from boite_noire._optimize.kernels.intrinsics import (
    Ints,
    compiled,
    local_ints,
    local_longs,
)
from boite_noire._optimize.kernels.parts import copy_part
from boite_noire._optimize.kernels.vectors import (
    WORDS,
    as_bytes,
    as_int64,
    largest_word,
    load_words,
    words_larger,
    words_of,
    words_plus,
    words_smaller,
)
from boite_noire._optimize.kernels.work import ANY_PORT, Work

CACHED_FROM = 6


@compiled
def capacity(work: Work, rays: int, tally: Ints, removed: Ints, ports: int) -> int:
    """The most classes of a tallied group that `rays` rays can finish, whichever they are.

    Peeling: each port sets apart at most its own number in `removed`, which is in falling order.
    Branching: after the first ray, each outcome holds no more classes than it does in the whole
    group, and no more than the other rays can finish.
    """
    width, most, by_removal = work.width, 1, 1
    for i in range(min(rays, ports)):
        by_parts = words_of(0)
        for lane in range(0, width, WORDS):
            held = words_of(0)
            for outcome in range(work.ports + 1):
                part = load_words(tally, outcome * width + lane)
                held = words_plus(held, words_smaller(part, words_of(most)))
            by_parts = words_larger(by_parts, held)
        by_removal += removed[i]
        most = min(by_removal, largest_word(by_parts))
    return most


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
    parts, open_parts = local_ints(), local_ints()
    for k in range(ports):
        # The port with the smallest largest part goes first.
        i, port = k, order[k]
        while i and removed[i - 1] < size - largest[port]:
            removed[i], order[i] = removed[i - 1], order[i - 1]
            i -= 1
        removed[i], order[i] = size - largest[port], port
    room = capacity(work, rays - 1, tally, removed, ports)
    tries = min(ports, work.breadth)
    if size > capacity(work, rays, tally, removed, ports):
        tries = 0
    elif only != ANY_PORT:
        tries, order[0] = 1, only

    found = False
    for k in range(tries):
        port = order[k]
        if largest[port] == size or largest[port] > room:
            continue
        found = True
        if largest[port] > rays:
            count = list_parts(work, tally, port, parts, open_parts)
            rows, width, column = work.rows, work.width, as_bytes(group, size)
            for i in range(size):
                column[i] = rows[group[i] * width + port]
            while found and count and parts[open_parts[count - 1]] > rays:
                count -= 1
                outcome = open_parts[count]
                part = copy_part(work, group, size, 0, outcome, parts[outcome])
                found = fits(
                    work, part, as_int64(parts[outcome]), depth + 1, rays - 1, as_int64(ANY_PORT)
                )
        if found:
            break
    if cached:
        remember(work, place, 0, size, too_few | rays << 8 if found else rays | enough << 8)
    return found
