"""The least total of rays for any group, by branch and bound.

With W boards in a group of several classes, its least total is W, for the next ray, plus the least
sum over one port's parts. Both functions return that total if it is below `cutoff`, and otherwise
a lower bound of at least `cutoff`. Unless `only` is ANY_PORT, the first ray is that one.
"""

from boite_noire._optimize.kernels.cache import TOTALS, key_of, locate, recall
from boite_noire._optimize.kernels.glance import glance, narrow_outcomes, rank_ports
from boite_noire._optimize.kernels.groups import weight_of
from boite_noire._optimize.kernels.intrinsics import Ints, compiled, local_longs
from boite_noire._optimize.kernels.parts import (
    SOLVED_SHIFT,
    bound_parts,
    copy_part,
    file_bound,
    is_cached,
    name_parts,
)
from boite_noire._optimize.kernels.slack import next_question
from boite_noire._optimize.kernels.total_small import least_total_small
from boite_noire._optimize.kernels.vectors import as_int64
from boite_noire._optimize.kernels.work import ANY_PORT, BATCH, Frame, Work, level_at
from boite_noire._optimize.tasks import INFINITE


@compiled
def keep_hopeful(work: Work, level: Frame, room: int, only: int) -> tuple[int, int]:
    """Leave in `level.order` the ports whose floor is below `room`.

    Returns their number, and the least floor among the others.
    """
    order, floors, count, least = level.order, level.floors, 0, INFINITE
    if only != ANY_PORT:
        order[0] = only
    for k in range(work.width if only == ANY_PORT else 1):
        port = order[count] = order[k]
        hopeful = floors[port] < room
        count += hopeful
        least = min(least, INFINITE if hopeful else floors[port])
    for k in range(count, count + BATCH):
        order[k] = order[0]
    return count, least


@compiled
def search(
    work: Work, group: Ints, size: int, weight: int, depth: int, cutoff: int, proven: int, only: int
) -> int:
    """`proven` is a lower bound that the caller already has."""
    if work.stop[0]:
        return INFINITE
    if size == 2:
        return weight
    if size <= work.few and only == ANY_PORT:
        least = least_total_small(work, group, size, weight, cutoff)
        work.expected = least + (least - weight + size) // 6
        return least
    level = level_at(work, depth)
    floor = glance(work, level, group, size)
    expected = work.expected = weight + rank_ports(work, level, size)
    # Counting: whichever port comes first, its parts cost at least its floor.
    if weight + floor >= cutoff:
        return min(max(weight + floor, proven), INFINITE)

    ports, floor = keep_hopeful(work, level, cutoff - weight, only)
    narrow_outcomes(work, level, size, depth)
    least = weight + floor
    for k in range(ports):
        best = min(least, cutoff)
        if proven >= best:
            # No port can go below a bound that holds for the whole group.
            least = proven
            break
        if k % BATCH == 0:
            name_parts(work, level, group, size, weight, k)
        total = weight + level.floors[level.order[k]]
        if total < best:
            total, level.step = weight + bound_parts(work, level, size, weight, k), 0
            # This ends with a bound that rejects the port, or with its exact total.
            while total < best and next_question(level, best - total):
                i, wanted = level.asked, level.wanted
                part_size, bound = level.parts[i] >> 8, as_int64(level.bounds[i])
                part = copy_part(work, group, size, k, level.parts[i] & 255, part_size)
                boards = part_size if weight == size else weight_of(work, part, part_size)
                value = search(
                    work, part, part_size, boards, depth + 1, wanted, bound, as_int64(ANY_PORT)
                )
                solved = value < wanted or part_size == 2
                total += value - bound
                level.bounds[i], level.solved[i] = value, solved
                level.gaps[i] = file_bound(work, level.places, 2 * i, part_size, value, solved)
        # Sum of parts: any tree for the group, cut down to one part, is a tree for that part and
        # fires no more rays on its boards. So no tree costs less than the parts of this port.
        proven, least = max(proven, total - weight), min(least, total)
    work.expected = expected
    return min(max(least, proven), INFINITE)


@compiled
def least_total(work: Work, group: Ints, size: int, depth: int, cutoff: int, only: int) -> int:
    if size <= 1:
        return 0
    place, proven = local_longs(), 0
    if only == ANY_PORT and is_cached(work, size):
        locate(work, key_of(work, group, size), TOTALS, place, 0)
        known = recall(work, place, 0)
        proven = known & INFINITE
        if known >> SOLVED_SHIFT & 1 or proven >= cutoff:
            return proven
    level = level_at(work, depth)
    level.outcomes, level.slots = work.every_outcome, work.ports + 1
    least = search(work, group, size, weight_of(work, group, size), depth, cutoff, proven, only)
    if only == ANY_PORT:
        file_bound(work, place, 0, size, least, least < cutoff)
    return least
