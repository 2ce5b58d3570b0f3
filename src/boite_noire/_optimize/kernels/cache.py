"""What is known of the groups met so far, shared by all threads without a lock.

A group is named by the sum of random keys for its shots, so the order of the shots does not
matter. There is one sum for each symmetry of the grid, and the least names them all. A key has two
words: one picks a bucket of four entries and the other is checked. An entry holds its data and the
check XOR the data, so one that two threads tore apart matches nothing.
"""

from boite_noire._optimize.kernels.intrinsics import Longs, compiled, prefetch
from boite_noire._optimize.kernels.work import Work

BUCKET = 8
"""In words: one line of the processor's cache."""
SIZE_SHIFT = 57
"""The top bits of the data rank entries by size, for replacement."""
DATA = (1 << SIZE_SHIFT) - 1
TOTALS, DEPTHS = 0, 1
"""Topics of proven facts. Larger ones are for heuristic results, one for each effort."""
SPREAD = 0x1E3779B97F4A7C15


@compiled
def descend(work: Work, depth: int, port: int, outcome: int) -> None:
    """Set the keys at `depth + 1` to those of this part."""
    words = 2 * work.symmetries
    keys, shot_keys, shot = work.keys, work.shot_keys, (port * (work.ports + 1) + outcome) * words
    for i in range(words):
        keys[(depth + 1) * words + i] = keys[depth * words + i] + shot_keys[shot + i]


@compiled
def locate(work: Work, depth: int, topic: int, place: Longs, at: int) -> None:
    """Write the group's bucket and check to `place[at]` and `place[at + 1]`."""
    keys, first = work.keys, 2 * depth * work.symmetries
    least = first
    # A heuristic breaks ties by port number, so its results do not carry over by symmetry.
    if topic <= DEPTHS:
        for i in range(first + 1, first + work.symmetries):
            least = i if keys[i] < keys[least] else least
    bits = (keys[least + work.symmetries] + topic * SPREAD) & 0x7FFFFFFF
    place[at] = (bits * work.buckets >> 31) * BUCKET
    place[at + 1] = keys[least] + (topic + 1) * SPREAD
    prefetch(work.cache, place[at])


@compiled
def recall(work: Work, place: Longs, at: int) -> int:
    """The data stored for a group, or 0."""
    cache, bucket, check = work.cache, place[at], place[at + 1]
    found = 0
    for i in range(bucket, bucket + BUCKET, 2):
        data = cache[i]
        found = data if data ^ cache[i + 1] == check else found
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
    magnitude = 0
    while size >> magnitude:
        magnitude += 1
    data |= magnitude << SIZE_SHIFT
    cache[victim], cache[victim + 1] = data, data ^ check
