"""Prove claims again from nothing: small ones by the plain search, the rest by the compiled one."""

import time
from collections.abc import Generator, Iterator
from concurrent.futures import as_completed
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from boite_noire._base.errors import CheckError
from boite_noire._deduction.candidates import Exits
from boite_noire._optimize.options import require_room
from boite_noire._optimize.tasks import FIT, PROVE, Task
from boite_noire._proof.plain import PlainSearch
from boite_noire._strategies.proof_file import Claim, ProofRecord

PLAIN_UP_TO = 120
"""Boards. The plain search takes up to about a second on so many."""
PLAIN_SHARE = 0.3
"""Of the time."""
BOARDS_IN_A_MINUTE, GROWTH = 40_000, 1.7
"""A claim about that many boards takes up to about ten seconds, and time grows by this power."""


class Reproof(NamedTuple):
    claim: Claim
    plainly: bool


@dataclass(frozen=True)
class Reprover:
    record: ProofRecord
    exits: Exits
    jobs: int
    cache_cap: int

    def sizes(self) -> dict[tuple[int, int], int]:
        """The number of boards in each part."""
        firsts = {first for first, _ in self.record.bounds}
        counts = {first: np.bincount(self.exits[:, first - 1]) for first in firsts}
        return {(p, o): int(counts[p][o]) for (p, o), some in self.record.bounds.items() if some}

    def sample(self, seed: int, seconds: float) -> list[Claim]:
        """In a seeded order, the claims that are small enough to try in that time."""
        sizes, most = self.sizes(), BOARDS_IN_A_MINUTE * (seconds / 60) ** (1 / GROWTH)
        claims = [claim for claim in self.record.claims if sizes[claim[:2]] <= most]
        Random(seed).shuffle(claims)
        return claims

    def reprove(self, claims: list[Claim], seconds: float = inf) -> Generator[Reproof, None, None]:
        """Yield claims as they are proven, until the time is up. A false one raises CheckError."""
        sizes, started, done = self.sizes(), time.monotonic(), set()
        small: dict[tuple[int, int], list[Claim]] = {}
        for claim in claims:
            if sizes[claim[:2]] <= PLAIN_UP_TO:
                small.setdefault(claim[:2], []).append(claim)
        for (first, outcome), some in small.items():
            if time.monotonic() > started + PLAIN_SHARE * seconds:
                break
            search = PlainSearch(self.exits[self.exits[:, first - 1] == outcome].tolist())
            for claim in some:
                if self.record.objective == "mean":
                    confirm(claim, search.total_after(claim.second))
                else:
                    rays = min(claim.bound - 1, self.exits.shape[1])
                    confirm(claim, rays if search.finishes_after(claim.second, rays) else inf)
                done.add(claim)
                yield Reproof(claim, plainly=True)
        if rest := [claim for claim in claims if claim not in done]:
            for claim in self._compiled(rest, started + seconds - time.monotonic()):
                yield Reproof(claim, plainly=False)

    def _compiled(self, claims: list[Claim], seconds: float) -> Iterator[Claim]:
        from boite_noire._optimize.dispatch import Job, perform, threads

        def check(claim: Claim) -> Claim:
            path, rays = (claim[:2],), min(claim.bound - 1, self.exits.shape[1])
            if self.record.objective == "mean":
                confirm(claim, perform(job, Task(PROVE, path, claim.second, claim.bound)).value)
            elif perform(job, Task(FIT, path, claim.second, rays)).value:
                confirm(claim, rays)
            return claim

        job = Job.of(self.record.box, self.cache_cap)
        require_room(job.box, self.jobs, self.cache_cap)
        with threads(job, self.jobs) as (pool, _), suppress(TimeoutError):
            # The clock leaves out compiling.
            pool.submit(perform, job, Task(PROVE, (claims[0][:2],), 0, 0)).result()
            futures = [pool.submit(check, claim) for claim in claims]
            for future in as_completed(futures, None if seconds == inf else seconds):
                yield future.result()


def confirm(claim: Claim, found: float) -> None:
    """`found` is what some strategy takes if it is below the claim, and otherwise a lower bound."""
    if found < claim.bound:
        raise CheckError(claim.beaten(int(found)))
