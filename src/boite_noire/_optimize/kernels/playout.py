"""The playout: a quick tree that always takes the most promising ray."""

from boite_noire._optimize.kernels.groups import (
    guess_cost,
    list_parts,
    split,
    survey,
    take_part,
    tally_at,
    weight_of,
)
from boite_noire._optimize.kernels.intrinsics import Ints, as_int64, compiled, local_ints
from boite_noire._optimize.kernels.total_small import least_total_small
from boite_noire._optimize.kernels.work import ANY_PORT, Work
from boite_noire._optimize.tasks import INFINITE

SOLVED_IN_PLAYOUTS = 14
BEST_OVER_PLAYOUT = 0.975


@compiled
def playout(work: Work, group: Ints, size: int, depth: int, only: int) -> int:
    """The total from always taking the most promising ray, or first `only` in a tallied group."""
    total = weight_of(work, group, size)
    if size <= 2:
        return total if size == 2 else 0
    if work.stop[0]:
        return 0
    if size <= min(work.few, SOLVED_IN_PLAYOUTS) and only == ANY_PORT:
        return least_total_small(work, group, size, total, INFINITE)
    tally, start, open_parts = tally_at(work, depth), local_ints(), local_ints()
    port = only
    if only == ANY_PORT:
        survey(work, group, size, tally, open_parts, start)
        port = open_parts[0]
    parts = local_ints()
    count = list_parts(work, tally, port, parts, open_parts)
    split(work, group, size, port, parts, start)
    for i in range(count):
        part_size = as_int64(parts[open_parts[i]])
        part = take_part(group, size, start[open_parts[i]], part_size)
        total += playout(work, part, part_size, depth + 1, as_int64(ANY_PORT))
    return total


@compiled
def estimate(work: Work, group: Ints, size: int, depth: int, weight: int, port: int) -> int:
    """A guess at the least total of a tallied group. It steers the search and proves nothing.

    The guessed cost of the port's parts is scaled by what playouts gave for groups of like size.
    """
    tally, guess, magnitude = tally_at(work, depth), 0, 0
    for outcome in range(work.ports + 1):
        guess += guess_cost(work, tally[outcome * work.width + port])
    while size >> magnitude:
        magnitude += 1
    calibration, calls, played, guessed = (
        work.calibration,
        3 * magnitude,
        3 * magnitude + 1,
        3 * magnitude + 2,
    )
    if calibration[calls] < 16 or calibration[calls] % 64 == 0:
        # Two running sums that forget old groups.
        calibration[played] += (
            playout(work, group, size, depth, port) - weight - (calibration[played] >> 5)
        )
        calibration[guessed] += guess - (calibration[guessed] >> 5)
    calibration[calls] += 1
    return int(
        (weight + guess * (calibration[played] / max(calibration[guessed], 1))) * BEST_OVER_PLAYOUT
    )
