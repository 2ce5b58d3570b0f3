"""Which part of a port to search next, and for what bound.

To reject a port, its parts need only be proven to add up to the cutoff. Their guessed totals
usually add up to more, and that slack is spread over them, since every tenth of a ray that a
proof may fall short halves its work. A poor guess costs time, never truth: the last pass asks each
unsolved part for all that is still missing.
"""

from boite_noire._optimize.kernels.intrinsics import compiled
from boite_noire._optimize.kernels.parts import UNSEEN
from boite_noire._optimize.kernels.work import Frame
from boite_noire._optimize.tasks import INFINITE

GLANCED_ABOVE = 4
"""A smaller part is solved at once."""
WORTH_ASKING = 0.14
"""In rays a class. Any search looks at every port, so a smaller gain is left to the other parts."""


@compiled
def share_of(size: int) -> int:
    """A large part gets a little more slack for each class, as each costs more to prove."""
    return size * (min(size, 150) + 380)


@compiled
def spread_slack(level: Frame, missing: int) -> None:
    parts, gaps, spared = level.parts, level.gaps, level.spared
    hoped = shares = 0
    for i in range(level.count):
        spared[i] = level.solved[i]
        hoped += gaps[i]
        shares += share_of(parts[i] >> 8) * (1 - spared[i])
    for i in range(level.count - 1, -1, -1):
        size, slack = parts[i] >> 8, hoped - missing
        if not spared[i] and gaps[i] < min(
            slack, slack / shares * share_of(size) + WORTH_ASKING * size
        ):
            spared[i], hoped, shares = 1, hoped - gaps[i], shares - share_of(size)
    level.hoped, level.shares = hoped, shares


@compiled
def next_question(level: Frame, missing: int) -> bool:
    """Set `level.asked` and `level.wanted`. False once every part is solved.

    There are three passes: a glance at each new part, the largest first; each part's share of
    what is missing, the largest last; and, if that was not enough, all of it from each.
    """
    count, gaps = level.count, level.gaps
    while level.step < 3 * count:
        step, gain = level.step, 0
        level.step = step + 1
        if step < count:
            i = count - 1 - step
            if gaps[i] == UNSEEN:
                gain = 1 if level.parts[i] >> 8 > GLANCED_ABOVE else missing
        elif step < 2 * count:
            i = step - count
            if i == 0:
                spread_slack(level, missing)
            if not level.spared[i]:
                share, gain = share_of(level.parts[i] >> 8), missing
                if level.shares > share:
                    gain = min(gain, gaps[i] - int((level.hoped - missing) / level.shares * share))
                level.hoped -= gaps[i]
                level.shares -= share
        else:
            i = step - 2 * count
            gain = 0 if level.solved[i] else missing
        if gain > 0:
            level.asked, level.wanted = i, min(level.bounds[i] + gain, INFINITE)
            return True
    return False
