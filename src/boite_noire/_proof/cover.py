"""Check that a record's claims cover every way to begin, and add them up.

Nothing here is shared with the search. The symmetries are not taken from the rules either: each is
tested on the answers of every board.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.errors import CheckError
from boite_noire._base.language import Amount, Message
from boite_noire._deduction.candidates import Exits
from boite_noire._proof.record import Claim, ProofRecord


class FirstRay(NamedTuple):
    ports: list[int]
    """The one that the claims are about, then those that a symmetry makes alike."""
    bound: int
    """No strategy that starts here does better, if the claims are true."""


def in_order(exits: Exits) -> NDArray[np.bytes_]:
    return np.sort(np.ascontiguousarray(exits).view(f"S{exits.shape[1]}"), axis=None)


def symmetries(exits: Exits) -> Iterator[list[int]]:
    """The turns and flips of the ring of ports that leave the boards' answers as they were.

    Each gives the new name of every outcome. It carries a strategy to one that costs the same.
    """
    last, answers = exits.shape[1], in_order(exits)
    tallies = np.array([np.bincount(column, minlength=last + 1) for column in exits.T])
    for way, turn in ((way, turn) for way in (1, -1) for turn in range(last)):
        moved = np.array([0, *((way * place + turn) % last + 1 for place in range(last))], np.uint8)
        # Comparing the tallies first only saves time.
        if np.array_equal(tallies[moved[1:] - 1][:, moved], tallies):
            renamed = moved[exits.take(moved[1:].argsort(), axis=1)]
            if np.array_equal(in_order(renamed), answers):
                yield moved.tolist()


def open_ports(exits: Exits) -> list[int]:
    """Any other ray tells nothing, so a strategy is better without it."""
    return [port for port, differs in enumerate((exits != exits[:1]).any(axis=0), 1) if differs]


def bound_after(record: ProofRecord, exits: Exits, first: int) -> int:
    """Each outcome leaves a part, which needs at least the least of its claims."""
    needs, column = [], exits[:, first - 1].copy()
    for outcome in range(exits.shape[1] + 1):
        seconds = open_ports(exits[column == outcome])
        claimed = record.bounds.get((first, outcome))
        if claimed is None and record.objective == "worst":
            # One bad outcome is enough for a worst case, so the others may be left out.
            claimed = dict.fromkeys(seconds, 1)
        claimed = claimed or {}
        for second in sorted(claimed.keys() ^ seconds):
            key = "check.needless" if second in claimed else "check.missing"
            raise CheckError(Message(key, claim=Claim(first, outcome, second, 0).name))
        needs.append(min(claimed.values(), default=0))
    return len(exits) + sum(needs) if record.objective == "mean" else 1 + max(needs)


def first_rays(record: ProofRecord, exits: Exits) -> list[FirstRay]:
    """Every port that a strategy can start with is in one of these."""
    moves, found = list(symmetries(exits)), list[FirstRay]()
    named = sorted({first for first, _ in record.bounds})
    for port in (*named, *open_ports(exits)):
        covered = any(port in ray.ports for ray in found)
        if not covered or (port in named and all(port != ray.ports[0] for ray in found)):
            alike = sorted({moved[port] for moved in moves} - {port})
            found.append(FirstRay([port, *alike], bound_after(record, exits, port)))
    return sorted(found)


def require_bound(record: ProofRecord, rays: list[FirstRay], wanted: int) -> None:
    for ray in rays:
        if ray.bound < wanted:
            figures = {"port": ray.ports[0], "bound": Amount(ray.bound), "wanted": Amount(wanted)}
            problem = Message("check.short", **figures)
            if claim := weakest(record, ray.ports[0]):
                bound = Amount(claim.bound)
                problem = Message("check.weakest", problem=problem, claim=claim.name, bound=bound)
            raise CheckError(problem)


def weakest(record: ProofRecord, first: int) -> Claim | None:
    """The claim of this first ray that alone holds its part's bound down the most."""
    ranked = []
    for (port, outcome), bounds in record.bounds.items():
        if port == first and bounds:
            lowest, *others = sorted(bounds, key=bounds.__getitem__)
            below = bounds[others[0]] - bounds[lowest] if others else 0
            ranked.append((below, Claim(first, outcome, lowest, bounds[lowest])))
    return max(ranked)[1] if ranked else None
