"""Looking ahead: the rays that a port leads to, by exact search or by playouts.

The work is bounded by counts and not by a clock, so the advice is the same on every machine.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from boite_noire._box.symmetry import lowest_alike
from boite_noire._deduction.candidates import Candidates
from boite_noire._strategies.playouts import playouts, sample_of
from boite_noire._strategies.small_search import OutOfStepsError, SmallSearch
from boite_noire._strategies.strategy import Position

SOLVED_UP_TO = 100
"""Boards for which an exact answer is tried."""
WHOLE_UP_TO, SAMPLED = 60_000, 24_000
"""To choose a port: the boards that are all played out, and how many are drawn from more."""
GAMES = 150_000
"""Played out for one choice. That sets how many ports are tried, within these limits:"""
FEWEST_PORTS, MOST_PORTS = 4, 32
COMPARED_ON = 12_000
"""The most boards played out for each port, where any port may be asked about."""
BRISKLY_ON = 2500
"""The same for a `brisk` look, as when a whole class's games are reviewed."""


class Cost(NamedTuple):
    """From here to the end of the game, this ray included."""

    mean: float
    worst: int
    exact: bool
    """Each figure is the least possible. Otherwise they are from a playout."""
    error: float = 0.0
    """The standard error of a mean that comes from random games."""


def cheapest(objective: str, position: Position, brisk: bool = False) -> int:
    """The port of least `mean`, or of least `worst` case. The seed plays no part."""
    candidates, safest = position._candidates.in_a_game(), objective == "worst"
    if not candidates.is_listed:
        # A game on a sample would end too soon to say more.
        return candidates.most_telling()
    with suppress(OutOfStepsError):
        return exact_search(candidates).cheapest(safest)
    boards = candidates.count if candidates.count <= WHOLE_UP_TO else SAMPLED
    tried = min(max(GAMES // candidates.count, FEWEST_PORTS), MOST_PORTS)
    ports = promising(candidates, FEWEST_PORTS if brisk else tried)
    costs = played_out(candidates, ports, BRISKLY_ON if brisk else boards)
    return min(ports, key=lambda port: (safest * costs[port].worst, round(costs[port].mean, 9)))


def compared(candidates: Candidates, ports: Sequence[int], brisk: bool = False) -> list[Cost]:
    """For each of these open ports. Trust only the differences: a sample's games end early."""
    alike = lowest_alike(candidates.box, candidates.shots)
    distinct = list(dict.fromkeys(alike[port] for port in ports))
    try:
        search = exact_search(candidates)
        costs = {port: Cost(*search.cost(port), exact=True) for port in distinct}
    except OutOfStepsError:
        costs = played_out(candidates, distinct, BRISKLY_ON if brisk else COMPARED_ON)
    return [costs[alike[port]] for port in ports]


def exact_search(candidates: Candidates) -> SmallSearch:
    """Raises OutOfStepsError, now or during the search, if that would take too long."""
    if not candidates.is_listed or candidates.count > SOLVED_UP_TO:
        raise OutOfStepsError
    return SmallSearch(*candidates.sample())


def played_out(candidates: Candidates, ports: list[int], most: int) -> dict[int, Cost]:
    """Fire each port, then entropy's rays, at no more than `most` boards."""
    exits, weights = candidates.sample()
    if most <= BRISKLY_ON and weights is None:
        exits = exits[:: max(1, len(exits) // (4 * most))]  # Drawing from all takes too long.
    if len(exits) > most:
        exits, weights = sample_of(exits, weights, most), None
    means, worsts = (figures.tolist() for figures in playouts(exits, weights, ports))
    return {port: Cost(means[i], worsts[i], exact=False) for i, port in enumerate(ports)}


def promising(candidates: Candidates, most: int) -> list[int]:
    """Open ports, from the highest entropy down."""
    bits = {port: round(candidates.information(port), 9) for port in candidates.open_ports}
    ports = list(bits)
    if len(ports) > most:
        # Among so many boards, ports of just the same entropy are alike by symmetry.
        ports = list({bits[port]: port for port in reversed(ports)}.values())
    return sorted(ports, key=lambda port: -bits[port])[:most]
