"""The units of work. A task names its group by shots, so any process can do it on its own."""

from typing import NamedTuple, TypeAlias

CodedShots: TypeAlias = tuple[tuple[int, int], ...]
"""Shots as (port, outcome), with 0 for an absorbed ray."""

INFINITE = 2**31 - 1
"""A total above any real one."""
NO_LIMIT = 255
"""More than any number of ports, or of rays."""
PROVE, IMPROVE, FIT, MEASURE, BUILD = range(5)
KERNELS, SOUND_SINCE = 3, 1
"""The edition of the kernels, stored with all that they prove, and the oldest that is believed.

Raise the first when a pruning rule changes, and the second when one is found to have been unsound.
"""


class StoppedError(Exception):
    """The search was told to stop, so a task has no result."""


class Effort(NamedTuple):
    exact_up_to: int = INFINITE
    """Groups of at most this many classes are solved exactly."""
    playouts: int = 1
    """In a larger group, this many rays are played out greedily..."""
    followed: int = 1
    """...and the best of them, up to this many, are searched in the same way."""
    breadth: int = NO_LIMIT
    """How many ports a group tries when it looks for a tree of limited depth."""


GREEDY = Effort(14)


class Task(NamedTuple):
    """What each kind returns:

    PROVE    the least total if that is below `limit`, else a lower bound of at least `limit`
    IMPROVE  the total of a good tree
    FIT      1 if a tree of at most `limit` rays was found, else 0
    MEASURE  the total of a good tree of at most `limit` rays, or INFINITE
    BUILD    the same, and the tree
    """

    kind: int
    path: CodedShots
    port: int
    """The first ray, or 0 for any."""
    limit: int = NO_LIMIT
    effort: Effort = Effort()


class Result(NamedTuple):
    value: int
    seconds: float
    tree: bytes = b""


def below(path: CodedShots, built: Result) -> Result:
    """A tree that was built alone, with the depth and the outcome at which these shots reach it."""
    outcome = path[-1][1] if path else 0
    return built._replace(tree=bytes([len(path), outcome]) + built.tree[2:])
