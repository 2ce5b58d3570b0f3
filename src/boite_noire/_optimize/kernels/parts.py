"""The parts that a port makes: named, bounded and copied out only when they must be searched.

After a group on the stack come its outcomes at a batch of ports, a column each, and then the one
part that is being searched.
"""

from boite_noire._optimize.kernels.cache import TOTALS, locate, recall, remember
from boite_noire._optimize.kernels.intrinsics import Ints, Longs, compiled, local_longs
from boite_noire._optimize.kernels.total_small import size_bound
from boite_noire._optimize.kernels.vectors import (
    LANES,
    as_bytes,
    broadcast,
    equal,
    load,
    lowest_bit,
    mask,
    shifted,
    shifted_longs,
    store,
    words_plus,
)
from boite_noire._optimize.kernels.work import BATCH, Frame, Work, check_room
from boite_noire._optimize.tasks import INFINITE

CACHED_FROM = 10
"""A smaller group is solved faster than it is fetched from memory, if `work.few` allows."""
UNSEEN = -1
"""In place of a gap, for a part that is known only by its size."""
SOLVED_SHIFT, GAP_SHIFT, MOST_GAP = 31, 32, (1 << 24) - 1
"""The cache holds a bound, then whether it is the least total, then the guessed gap."""


@compiled
def is_cached(work: Work, size: int) -> bool:
    return size >= CACHED_FROM or size > max(work.few, 3)


@compiled
def name_parts(work: Work, level: Frame, group: Ints, size: int, weight: int, first: int) -> None:
    """List the parts of a batch of ports from `level.order[first]` on, and start to fetch them."""
    rows, width, order, columns = work.rows, work.width, level.order, as_bytes(group, size)
    a, b, c, d = order[first], order[first + 1], order[first + 2], order[first + 3]
    for i in range(size):
        row = group[i] * width
        p, q, r, s = rows[row + a], rows[row + b], rows[row + c], rows[row + d]
        columns[i], columns[size + i], columns[2 * size + i], columns[3 * size + i] = p, q, r, s

    sums, class_keys, room = work.sums, work.class_keys, work.ports + 1
    for at in range(BATCH * room):
        store(sums, at * LANES, broadcast(0))
    # Outcomes are read one turn ahead, so that no load waits to learn where a store went.
    p, q, r, s = columns[0], columns[size], columns[2 * size], columns[3 * size]
    for i in range(size):
        w, x, y, z = p * LANES, (room + q) * LANES, (2 * room + r) * LANES, (3 * room + s) * LANES
        p, q = columns[i + 1], columns[size + i + 1]
        r, s = columns[2 * size + i + 1], columns[3 * size + i + 1]
        key = load(class_keys, group[i] * LANES)
        store(sums, w, words_plus(load(sums, w), key))
        store(sums, x, words_plus(load(sums, x), key))
        store(sums, y, words_plus(load(sums, y), key))
        store(sums, z, words_plus(load(sums, z), key))

    # Without twins, a pair costs exactly the two rays that the port's floor counts for it.
    listed_above = 2 if weight == size else 1
    found, tally, outcomes, slots = local_longs(), level.tally, level.outcomes, level.slots
    for k in range(BATCH):
        port, count = order[first + k], 0
        for slot in range(slots):
            part_size = tally[slot * width + port]
            found[count] = part_size << 8 | outcomes[slot * width + port]
            count += part_size > listed_above
        parts = shifted_longs(level.batch_parts, k * room)
        for i in range(count):
            smaller = 0
            for other in range(count):
                smaller += found[other] < found[i]
            parts[smaller] = found[i]
        level.counts[k] = count
        while count and is_cached(work, parts[count - 1] >> 8):
            count -= 1
            key = load(sums, (k * room + (parts[count] & 255)) * LANES)
            locate(work, key, TOTALS, level.batch_places, 2 * (k * room + count))


@compiled
def bound_parts(work: Work, level: Frame, size: int, weight: int, k: int) -> int:
    """Take up the port `level.order[k]`, and return the sum of its parts' bounds so far."""
    room, port, in_batch = work.ports + 1, level.order[k], k % BATCH
    parts = level.parts = shifted_longs(level.batch_parts, in_batch * room)
    places = level.places = shifted_longs(level.batch_places, 2 * in_batch * room)
    count = level.count = level.counts[in_batch]
    bounds, gaps, solved = level.bounds, level.gaps, level.solved
    finished, total = min(level.most_parts - 1, level.most_removed), 0
    if weight == size:
        tally, width = level.tally, work.width
        for slot in range(level.slots):
            total += 2 * (tally[slot * width + port] == 2)
    for i in range(count):
        part_size = parts[i] >> 8
        left = part_size - finished
        bounds[i], gaps[i], solved[i] = part_size + left * (left > 1), UNSEEN, 0
        total += bounds[i]
    if count and parts[count - 1] >> 8 > 2 * level.most_removed:
        total -= bounds[count - 1]
        bounds[count - 1] = size_bound(parts[count - 1] >> 8, level.most_parts, level.most_removed)
        total += bounds[count - 1]
    while count and is_cached(work, parts[count - 1] >> 8):
        count -= 1
        known = recall(work, places, 2 * count)
        if known:
            gain = max((known & INFINITE) - bounds[count], 0)
            total, bounds[count] = total + gain, bounds[count] + gain
            solved[count], gaps[count] = known >> SOLVED_SHIFT & 1, known >> GAP_SHIFT
    return total


@compiled
def copy_part(work: Work, group: Ints, size: int, k: int, outcome: int, part_size: int) -> Ints:
    """The classes with this outcome at the k-th port, on top of the stack.

    The last turn may read past the column and copy some strays, which land after the part.
    """
    columns, part, wanted = as_bytes(group, size), shifted(group, 2 * size), broadcast(outcome)
    column, low, count = k % BATCH * size, 0, 0
    while count < part_size:
        members = mask(equal(load(columns, column + low), wanted))
        members |= mask(equal(load(columns, column + low + LANES), wanted)) << LANES
        while members:
            part[count] = group[low + lowest_bit(members)]
            members &= members - 1
            count += 1
        low += 2 * LANES
    check_room(work, part, part_size)
    return part


@compiled
def file_bound(work: Work, place: Longs, at: int, size: int, bound: int, solved: bool) -> int:
    """Remember what `search` has just proven of a group, and return the guessed gap above it."""
    gap = 0 if solved else min(max(work.expected - bound, size >> 5) + 1, MOST_GAP)
    if is_cached(work, size):
        remember(work, place, at, size, bound | solved << SOLVED_SHIFT | gap << GAP_SHIFT)
    return gap
