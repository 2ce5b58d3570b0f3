"""Prove a record's claims again from nothing, with the compiled search."""

from collections.abc import Generator
from concurrent.futures import Future, as_completed
from contextlib import suppress
from math import inf

from boite_noire._optimize.dispatch import Job, perform, threads
from boite_noire._optimize.options import require_room
from boite_noire._optimize.tasks import FIT, GREEDY, IMPROVE, NO_LIMIT, PROVE, Effort, Task
from boite_noire._proof.record import Claim, ProofRecord

NARROW = Effort(breadth=3)


def proven_by_search(
    record: ProofRecord, claims: list[Claim], seconds: float, jobs: int, cache_cap: int
) -> Generator[Claim, None, None]:
    """Yield claims as they are proven, until the time is up. A false one raises CheckError.

    Proving a large claim may outlast the time, true or false. So a quick tree is first set against
    each outcome, the largest first, which exposes claims that are much too high.
    """

    def reached(claim: Claim, *, quickly: bool) -> float:
        """What a tree takes, if one is found below the claim."""
        path, rays = (claim[:2],), min(claim.bound - 1, len(record.box.grid.ports))
        if record.objective == "worst":
            task = Task(FIT, path, claim.second, rays, NARROW if quickly else Effort())
            return rays if perform(job, task).value else inf
        if quickly:
            return perform(job, Task(IMPROVE, path, claim.second, NO_LIMIT, GREEDY)).value
        return perform(job, Task(PROVE, path, claim.second, claim.bound)).value

    def challenge(whole: Claim) -> None:
        if reached(whole, quickly=True) < whole.bound:
            for claim in record.claims:
                if claim[:2] == whole[:2]:
                    claim.confirm(reached(claim, quickly=True))

    def prove(claim: Claim) -> Claim:
        claim.confirm(reached(claim, quickly=False))
        return claim

    # With 0 for its second ray, a claim is about any.
    shots = {claim[:2] for claim in claims}
    wholes = [Claim(*shot, 0, min(record.bounds[shot].values())) for shot in sorted(shots)]
    wholes.sort(key=lambda whole: -whole.bound)
    job = Job.of(record.box, cache_cap)
    require_room(job.box, jobs, cache_cap)
    with threads(job, jobs) as (pool, _), suppress(TimeoutError):
        # The clock leaves out compiling, and the largest outcome is tried however short the time.
        pool.submit(challenge, wholes[0]).result()
        futures: list[Future[Claim | None]] = [pool.submit(challenge, w) for w in wholes[1:]]
        futures += [pool.submit(prove, claim) for claim in claims]
        for future in as_completed(futures, None if seconds == inf else seconds):
            if claim := future.result():
                yield claim
