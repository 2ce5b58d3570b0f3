"""Which claims to prove again, the plain search's share of that work, and what is left on trust."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf
from operator import add
from random import Random
from typing import NamedTuple

import numpy as np

from boite_noire._deduction.candidates import Exits
from boite_noire._proof.plain import PlainSearch
from boite_noire._proof.record import Claim, ProofRecord

PLAIN_UP_TO = 120
"""Boards. The plain search takes up to about a second on so many."""
PLAIN_SHARE = 0.2
"""Of the time."""


class Reproof(NamedTuple):
    claim: Claim
    plainly: bool


def part_sizes(record: ProofRecord, exits: Exits) -> dict[tuple[int, int], int]:
    """The number of boards that give each first ray's outcomes."""
    firsts = {first for first, _ in record.bounds}
    counts = {first: np.bincount(exits[:, first - 1]) for first in firsts}
    return {(p, o): int(counts[p][o]) for (p, o), some in record.bounds.items() if some}


def by_weight(claims: list[Claim], seed: int) -> list[Claim]:
    """In a random order, where a claim's chance to come next goes with its bound."""
    random = Random(seed)
    return sorted(claims, key=lambda claim: random.expovariate(1) / max(claim.bound, 1))


def proven_plainly(
    record: ProofRecord, exits: Exits, claims: list[Claim], seconds: float
) -> Iterator[Claim]:
    """The small ones among these claims, until the time is up. A false one raises CheckError."""
    sizes, deadline = part_sizes(record, exits), time.monotonic() + seconds
    small: dict[tuple[int, int], list[Claim]] = {}
    for claim in claims:
        if sizes[claim[:2]] <= PLAIN_UP_TO:
            small.setdefault(claim[:2], []).append(claim)
    for (first, outcome), some in small.items():
        if time.monotonic() >= deadline:
            return
        search = PlainSearch(exits[exits[:, first - 1] == outcome].tolist())
        for claim in some:
            if record.objective == "mean":
                claim.confirm(search.total_after(claim.second))
            else:
                rays = min(claim.bound - 1, exits.shape[1])
                claim.confirm(rays if search.finishes_after(claim.second, rays) else inf)
            yield claim


def trusted_shares(record: ProofRecord, reproved: Iterable[Claim]) -> dict[int, float]:
    """For each first ray, the share of what its claims add up to that rests on trust.

    An outcome counts only once all its claims are proven, since a strategy may take any of them.
    """
    done = {claim[:3] for claim in reproved}
    claimed, proven = Counter[int](), Counter[int]()
    combine = add if record.objective == "mean" else max
    for (first, outcome), bounds in record.bounds.items():
        least = min(bounds.values(), default=0)
        claimed[first] = combine(claimed[first], least)
        if all((first, outcome, second) in done for second in bounds):
            proven[first] = combine(proven[first], least)
    return {first: 1 - proven[first] / total for first, total in claimed.items() if total}
