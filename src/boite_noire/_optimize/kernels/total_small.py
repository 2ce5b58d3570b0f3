"""The least total for a group of a few classes, looking at 32 ports at once."""

from boite_noire._optimize import counting
from boite_noire._optimize.kernels.cache import key_of
from boite_noire._optimize.kernels.intrinsics import (
    Ints,
    compiled,
    local_bytes,
    local_ints,
    local_longs,
)
from boite_noire._optimize.kernels.vectors import (
    LANES,
    add_capped,
    as_int64,
    bit_count,
    both,
    broadcast,
    either,
    equal,
    larger,
    largest_lane,
    load,
    lowest_bit,
    mask,
    minus,
    shifted,
    smaller,
    smallest_lane,
    store,
    store_longs,
    subtract_capped,
    unless,
)
from boite_noire._optimize.kernels.work import Work
from boite_noire._optimize.tasks import INFINITE

FEW = 22
"""The most classes; each is one bit of a word, and one row of a local array."""
MEMO = 1 << 14
"""Entries in a thread's own memory of small groups."""
MEMO_FROM = 7
CLOSED = 255


size_bound = compiled(counting.size_bound)


@compiled
def least_total_small(work: Work, group: Ints, size: int, weight: int, cutoff: int) -> int:
    """The least total if it is below `cutoff`; otherwise a lower bound of at least `cutoff`."""
    rows, mates = local_bytes(), local_bytes()
    key = 0
    for i in range(size):
        store(rows, i * LANES, load(work.rows, group[i] * LANES))
    zero, one = broadcast(0), broadcast(1)
    if size == 3:
        a, b, c = load(rows, 0), load(rows, LANES), load(rows, 2 * LANES)
        if smallest_lane(either(either(equal(a, b), equal(a, c)), equal(b, c))) == 0:
            return weight
        if weight == 3:
            return 5
    slot, members = 0, local_longs()
    if size >= MEMO_FROM:
        store_longs(members, key_of(work, group, size))
        key, slot = members[0] + members[1], 2 * (members[2] + members[3] & MEMO - 1)
        if work.memo[slot] == key:
            known = work.memo[slot + 1]
            if known & 1 or known >> 1 >= cutoff:
                return known >> 1

    # For each class and port, how many others share its outcome.
    parts = zero
    for i in range(size):
        row, earlier = load(rows, i * LANES), zero
        for j in range(i):
            same = equal(row, load(rows, j * LANES))
            earlier = minus(earlier, same)
            store(mates, j * LANES, minus(load(mates, j * LANES), same))
        store(mates, i * LANES, earlier)
        parts = minus(parts, equal(earlier, zero))
    most_parts = largest_lane(parts)
    if most_parts == size:
        return weight
    floors, most_mates = broadcast(size), zero
    for i in range(size):
        floors = minus(floors, both(equal(load(mates, i * LANES), zero), one))
        most_mates = larger(most_mates, load(mates, i * LANES))
    largest = add_capped(most_mates, one)
    most_removed = size - smallest_lane(largest)

    # `floors` counts a second ray for all but the singles; add later ones for the largest part.
    waiting = subtract_capped(largest, broadcast(min(most_parts - 1, most_removed)))
    together = subtract_capped(largest, broadcast(most_removed))
    while largest_lane(waiting) > 1:
        floors = add_capped(floors, unless(waiting, equal(waiting, one)))
        waiting = together = subtract_capped(together, broadcast(most_removed))
    floors = either(smaller(floors, broadcast(CLOSED - 1)), equal(largest, broadcast(size)))

    sizes, weights = local_ints(), local_ints()
    children = shifted(group, size)
    least = INFINITE
    while True:
        floor, best = smallest_lane(floors), min(least, cutoff)
        if floor == CLOSED:
            break
        if weight + floor >= best:
            least = min(least, weight + floor)
            break
        tied = either(largest, unless(broadcast(CLOSED), equal(floors, broadcast(floor))))
        port = lowest_bit(mask(equal(tied, broadcast(smallest_lane(tied)))))

        for i in range(size):
            members[rows[i * LANES + port]] = 0
        for i in range(size):
            members[rows[i * LANES + port]] |= 1 << i
        left = 0
        for i in range(size):
            left |= min(mates[i * LANES + port], 1) << i
        total, count, at, alike = weight, 0, 0, broadcast(CLOSED)
        while left:
            first = lowest_bit(left)
            part, row = members[rows[first * LANES + port]], load(rows, first * LANES)
            left &= ~part
            part_size, part_weight = bit_count(part), 0
            while part:
                i = lowest_bit(part)
                part &= part - 1
                children[at] = group[i]
                part_weight += work.weight[group[i]]
                alike = both(alike, equal(row, load(rows, i * LANES)))
                at += 1
            total += part_weight
            if part_size == 2:
                at -= 2
            else:
                sizes[count], weights[count] = part_size, part_weight
                total += size_bound(part_size, most_parts, most_removed) - part_size
                count += 1
        # A port with one outcome on every part does no better than this one.
        floors = either(floors, alike)

        # Last part first, since a part's own parts are written over those that follow it.
        while count and total < best:
            count -= 1
            at -= sizes[count]
            total -= (
                weights[count] + size_bound(sizes[count], most_parts, most_removed) - sizes[count]
            )
            total += least_total_small(
                work,
                shifted(children, at),
                as_int64(sizes[count]),
                as_int64(weights[count]),
                best - total,
            )
        least = min(least, total)
    if size >= MEMO_FROM:
        work.memo[slot], work.memo[slot + 1] = key, 2 * least + (least < cutoff)
    return least
