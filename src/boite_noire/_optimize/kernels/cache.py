"""What is known of the groups met so far, shared by all threads without a lock.

A group is named by its contents: the sum of its classes' random keys. So other shots that leave
the same boards find the same entry. A key is eight words, and a symmetry of the grid only puts
them in another order. Proven facts are filed under a digest that ignores that order, and so they
serve every rotation of the group.

A place is a bucket of four entries and a check. An entry holds its data and the check XOR the
data, so one that two threads tore apart matches nothing.
"""

from boite_noire._optimize.kernels.intrinsics import Ints, Longs, Vector, compiled, local_longs
from boite_noire._optimize.kernels.vectors import (
    LANES,
    bit_length,
    broadcast,
    largest_word,
    load,
    prefetch,
    smallest_word,
    store_longs,
    sum_of_words,
    words_plus,
    xor_of_words,
)
from boite_noire._optimize.kernels.work import Work

BUCKET = 8
"""In words: one line of the processor's cache."""
SIZE_SHIFT = 57
"""The top bits of the data rank entries by size, for replacement."""
DATA = (1 << SIZE_SHIFT) - 1
TOTALS, DEPTHS = 0, 1
"""Topics of proven facts. Larger ones are for heuristic results, one for each effort."""
SPREAD = 0x1E3779B97F4A7C15
WORD = (1 << 32) - 1


@compiled
def key_of(work: Work, group: Ints, size: int) -> Vector:
    key, class_keys = broadcast(0), work.class_keys
    for i in range(size):
        key = words_plus(key, load(class_keys, group[i] * LANES))
    return key


@compiled
def locate(work: Work, key: Vector, topic: int, place: Longs, at: int) -> None:
    """Write the group's bucket and check to `place[at]` and `place[at + 1]`."""
    if topic <= DEPTHS:
        mixed = xor_of_words(key)
        bits = sum_of_words(key) + mixed
        check = smallest_word(key) + mixed << 32 | largest_word(key) + mixed & WORD
    else:
        # A heuristic breaks ties by port number, so its results do not carry over by symmetry.
        longs = local_longs()
        store_longs(longs, key)
        bits, check = longs[0] * SPREAD + longs[1] >> 32, longs[2] * SPREAD + longs[3]
    bucket = ((bits + topic * SPREAD & WORD) * work.buckets >> 32) * BUCKET
    place[at], place[at + 1] = bucket, check + (topic + 1) * SPREAD
    prefetch(work.cache, bucket)


@compiled
def recall(work: Work, place: Longs, at: int) -> int:
    """The data stored for a group, or 0."""
    cache, bucket, check = work.cache, place[at], place[at + 1]
    found = 0
    for i in range(BUCKET // 2):
        data = cache[bucket + 2 * i]
        found = data if data ^ cache[bucket + 2 * i + 1] == check else found
    return found & DATA


@compiled
def remember(work: Work, place: Longs, at: int, size: int, data: int) -> None:
    """Store over the group's own entry, or else over that of the smallest group in the bucket."""
    if work.stop[0]:
        # A search that was cut short has proven nothing.
        return
    cache, bucket, check = work.cache, place[at], place[at + 1]
    victim = bucket
    for i in range(bucket, bucket + BUCKET, 2):
        if cache[i] ^ cache[i + 1] == check:
            victim = i
            break
        if cache[i] < cache[victim]:
            victim = i
    data |= bit_length(size) << SIZE_SHIFT
    cache[victim], cache[victim + 1] = data, data ^ check
