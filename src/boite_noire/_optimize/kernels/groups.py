"""Steps that several searches take: tally a group, rank its ports, and split it."""

from boite_noire._optimize.kernels.intrinsics import Bytes, Ints, compiled, local_ints
from boite_noire._optimize.kernels.vectors import (
    LANES,
    accumulate,
    broadcast,
    equal,
    load,
    minus,
    shifted,
    widen,
)
from boite_noire._optimize.kernels.work import COSTS, Work, check_room, level_at

TOGETHER = 6
"""Outcomes counted in one pass over the rows: as many as fit the vector registers."""
BLOCK = 255
"""Rows counted before a byte could overflow."""


@compiled
def tally_at(work: Work, depth: int) -> Ints:
    """[outcome * width + port]: the size of a part, once `survey` has run at this depth."""
    return level_at(work, depth).tally


@compiled
def weight_of(work: Work, group: Ints, size: int) -> int:
    total = 0
    for i in range(size):
        total += work.weight[group[i]]
    return total


@compiled
def guess_cost(work: Work, size: int) -> int:
    if size < COSTS:
        return work.cost[size]
    # Each doubling of a part costs every class the same.
    halved, doublings = size, 0
    while halved >= COSTS:
        halved, doublings = halved >> 1, doublings + 1
    return size * (work.cost[halved] + doublings * halved * work.cost[COSTS]) // halved


@compiled
def count_outcomes(
    work: Work, group: Ints, size: int, outcomes: Bytes, slots: int, tally: Ints
) -> None:
    """Count how often each of `outcomes` occurs; both arrays are by slot and port."""
    rows, width = work.rows, work.width
    for lane in range(0, width, LANES):
        for low in range(0, size, BLOCK):
            for at in range(lane, slots * width, TOGETHER * width):
                p, q = load(outcomes, at), load(outcomes, at + width)
                r, s = load(outcomes, at + 2 * width), load(outcomes, at + 3 * width)
                t, u = load(outcomes, at + 4 * width), load(outcomes, at + 5 * width)
                a = b = c = d = e = f = broadcast(0)
                for i in range(low, min(low + BLOCK, size)):
                    row = load(rows, group[i] * width + lane)
                    a, b = minus(a, equal(row, p)), minus(b, equal(row, q))
                    c, d = minus(c, equal(row, r)), minus(d, equal(row, s))
                    e, f = minus(e, equal(row, t)), minus(f, equal(row, u))
                for slot, counts in enumerate((a, b, c, d, e, f)):
                    if low:
                        accumulate(tally, at + slot * width, counts)
                    else:
                        widen(tally, at + slot * width, counts)


@compiled
def survey(work: Work, group: Ints, size: int, tally: Ints, order: Ints, largest: Ints) -> int:
    """Tally every port's parts, and return how many ports split the group.

    `order` gets those ports, the most promising first, and `largest` each port's largest part.
    """
    count_outcomes(work, group, size, work.every_outcome, work.ports + 1, tally)
    ports, width, cost = work.ports, work.width, work.cost
    scores, most = local_ints(), local_ints()
    count = 0
    for lane in range(0, width, LANES):
        # Loops of a fixed length, which the compiler turns into vector instructions.
        for i in range(LANES):
            most[i] = 0
        for outcome in range(ports + 1):
            parts = shifted(tally, outcome * width + lane)
            for i in range(LANES):
                most[i] = max(most[i], parts[i])
        for i in range(min(LANES, ports - lane)):
            port = lane + i
            largest[port] = most[i]
            if most[i] == size:
                continue
            score = 0
            if size < COSTS:
                for outcome in range(ports + 1):
                    score += cost[tally[outcome * width + port]]
            else:
                for outcome in range(ports + 1):
                    score += guess_cost(work, tally[outcome * width + port])
            scores[count] = (score << 6) // size << 8 | port
            count += 1
    for k in range(count):
        better = 0
        for other in range(count):
            better += scores[other] < scores[k]
        order[better] = scores[k] & 255
    return count


@compiled
def list_parts(work: Work, tally: Ints, port: int, sizes: Ints, open_parts: Ints) -> int:
    """Return how many parts hold several classes; `open_parts` gets their outcomes, by size."""
    ranked, count, width = local_ints(), 0, work.width
    for outcome in range(work.ports + 1):
        size = sizes[outcome] = tally[outcome * width + port]
        ranked[count] = min(size, 1 << 22) << 8 | outcome
        count += size > 1
    for k in range(count):
        smaller = 0
        for other in range(count):
            smaller += ranked[other] < ranked[k]
        open_parts[smaller] = ranked[k] & 255
    return count


@compiled
def split(work: Work, group: Ints, size: int, port: int, sizes: Ints, start: Ints) -> None:
    """Write the parts after the group; `start` gets each one's place from the group's own."""
    ends, at = local_ints(), size
    for outcome in range(work.ports + 1):
        start[outcome] = ends[outcome] = at
        at += sizes[outcome]
    rows, width = work.rows, work.width
    for i in range(size):
        member = group[i]
        outcome = rows[member * width + port]
        group[ends[outcome]] = member
        ends[outcome] += 1


@compiled
def take_part(work: Work, group: Ints, size: int, start: int, part_size: int) -> Ints:
    """A copy of one part on top of the stack, where its own parts will not overwrite the others."""
    for i in range(part_size):
        group[2 * size + i] = group[start + i]
    check_room(work, shifted(group, 2 * size), part_size)
    return shifted(group, 2 * size)
