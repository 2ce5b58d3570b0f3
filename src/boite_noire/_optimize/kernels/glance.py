"""The first look at a group: a bound and a score for every port, from the sizes of its parts."""

import math

from boite_noire._optimize.kernels.groups import TOGETHER, count_outcomes
from boite_noire._optimize.kernels.intrinsics import Ints, compiled
from boite_noire._optimize.kernels.total_small import size_bound
from boite_noire._optimize.kernels.vectors import (
    WORDS,
    both,
    largest_word,
    load_words,
    n_log_n,
    smallest_word,
    store_words,
    words_above,
    words_larger,
    words_minus,
    words_of,
    words_plus,
)
from boite_noire._optimize.kernels.work import Frame, Work, level_at
from boite_noire._optimize.tasks import INFINITE

NO_OUTCOME = 255
NARROWED_FROM = 100
"""In a smaller group, listing the outcomes that occur costs more than its parts gain."""

# These steer the search and prove nothing. They were fitted to exact totals on 8x8 with 4 balls.
RAY = 4096
"""One ray a class, in scores."""
RAYS_A_BIT, EXTRA_BITS = 0.36, 1.94
"""A part of n classes costs about 0.36 * (log2(n) + 1.94) rays a class."""
RUNNER_UP = 4
"""A group costs more when only its best few ports are good, so this port counts too."""


@compiled
def glance(work: Work, level: Frame, group: Ints, size: int) -> int:
    """Tally the group, fill `level` by port, and return the least of the floors."""
    width, tally, slots, floors = work.width, level.tally, level.slots, level.floors
    count_outcomes(work, group, size, level.outcomes, slots, tally)
    zero, one, whole = words_of(0), words_of(1), words_of(size)
    most_parts = most_removed = zero
    scale = RAY * RAYS_A_BIT / size
    for lane in range(0, width, WORDS):
        parts = largest = score = zero
        for slot in range(slots):
            sizes = load_words(tally, slot * width + lane)
            parts = words_minus(parts, words_above(sizes, zero))
            largest = words_larger(largest, sizes)
            cost = both(n_log_n(sizes, EXTRA_BITS, scale), words_above(sizes, one))
            score = words_plus(score, cost)
        store_words(level.largest, lane, largest)
        store_words(level.scores, lane, score)
        most_parts = words_larger(most_parts, parts)
        most_removed = words_larger(most_removed, words_minus(whole, largest))
    level.most_parts, level.most_removed = largest_word(most_parts), largest_word(most_removed)

    # The first two terms of `size_bound` for every part: a second ray, and a third for all the
    # classes that the second cannot finish.
    finished = words_of(min(level.most_parts - 1, level.most_removed))
    least = INFINITE
    for lane in range(0, width, WORDS):
        floor = zero
        for slot in range(slots):
            sizes = load_words(tally, slot * width + lane)
            left = words_minus(sizes, finished)
            floor = words_plus(floor, both(sizes, words_above(sizes, one)))
            floor = words_plus(floor, both(left, words_above(left, one)))
        # A port that splits nothing is never fired.
        closed = words_above(load_words(level.largest, lane), words_minus(whole, one))
        floor = words_larger(floor, both(closed, words_of(INFINITE)))
        store_words(floors, lane, floor)
        least = min(least, smallest_word(floor))
    if size > 3 * level.most_removed:
        # Where rays peel off little, the later terms matter for the largest part.
        least = INFINITE
        for port in range(work.ports):
            if floors[port] < INFINITE:
                peeled = size_bound(level.largest[port], level.most_parts, level.most_removed)
                floors[port] = max(floors[port], peeled)
                least = min(least, floors[port])
    return least


@compiled
def rank_ports(work: Work, level: Frame, size: int) -> int:
    """Put the ports in `level.order`, the most promising first. Return a guess at their best sum.

    The guess is off by about a tenth of a ray a class.
    """
    width, scores, order = work.width, level.scores, level.order
    for port in range(width):
        scores[port] = scores[port] << 8 | port
    ranks = level.spared
    for lane in range(0, width, WORDS):
        these, better = load_words(scores, lane), words_of(0)
        for port in range(width):
            better = words_minus(better, words_above(these, words_of(scores[port])))
        store_words(ranks, lane, better)
    for port in range(width):
        order[ranks[port]] = port
    best, later = (scores[order[0]] >> 8) / RAY, (scores[order[RUNNER_UP]] >> 8) / RAY
    return int(size * (2 * best + 1.365 * (later - best) + 0.15 - RAYS_A_BIT * math.log2(size)))


@compiled
def narrow_outcomes(work: Work, level: Frame, size: int, depth: int) -> None:
    """Tell the level below which outcomes its groups can give: only those that this one does."""
    below, width, slots = level_at(work, depth + 1), work.width, level.slots
    below.outcomes, below.slots = level.outcomes, slots
    if size < NARROWED_FROM or (level.most_parts - 1) // TOGETHER == (slots - 1) // TOGETHER:
        return
    outcomes, fewer, tally = level.outcomes, level.fewer_outcomes, level.tally
    for i in range(width * (level.most_parts + TOGETHER)):
        fewer[i] = NO_OUTCOME
    for port in range(width):
        at = port
        for slot in range(slots):
            fewer[at] = outcomes[slot * width + port]
            at += width * (tally[slot * width + port] > 0)
        fewer[at] = NO_OUTCOME
    below.outcomes, below.slots = fewer, level.most_parts
