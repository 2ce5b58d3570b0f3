"""What each ray is expected to cost, from any position, with no compiled code.

The work is bounded by counts and not by a clock, so the advice is the same on every machine.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import log2
from random import Random
from typing import NamedTuple

import numpy as np

from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Shots
from boite_noire._box.symmetry import lowest_alike
from boite_noire._deduction.candidates import Candidates, Exits, Weights
from boite_noire._strategies.playouts import playouts, uneven
from boite_noire._strategies.replay import TWINS, replay
from boite_noire._strategies.small_search import OutOfStepsError, SmallSearch
from boite_noire._strategies.strategy import Position, entropy, information
from boite_noire._strategies.tree import RatedTree, Tree

SOLVED_UP_TO = 100
"""Boards for which an exact answer is tried."""
PLAYED_UP_TO = 12_000
"""Boards in the playout of each port. More are sampled."""
MEASURED_UP_TO = 1 << 18
"""Boards in the one playout that the others are measured against."""
FEWEST_GAMES, MOST_GAMES = 3, 24
"""Played in its place when there are more boards."""


class Cost(NamedTuple):
    """From here to the end of the game, this ray included."""

    mean: float
    worst: int
    exact: bool
    """Each figure is the least possible. Otherwise they are from a playout."""
    error: float = 0.0
    """The standard error of a mean that comes from random games."""


def compared(candidates: Candidates, ports: Sequence[int]) -> list[Cost]:
    """For each of these open ports. Trust only the differences: a sample's games end early."""
    alike = lowest_alike(candidates.box, candidates.shots)
    distinct = list(dict.fromkeys(alike[port] for port in ports))
    listed, found = candidates.listed(PLAYED_UP_TO), None
    if listed and candidates.count <= SOLVED_UP_TO:
        with suppress(OutOfStepsError):
            search = SmallSearch(*listed)
            found = {port: Cost(*search.cost(port), exact=True) for port in distinct}
    if found is None:
        exits, weights = listed or (candidates.exits(PLAYED_UP_TO), None)
        found = dict(zip(distinct, played_out(exits, distinct, weights), strict=True))
    return [found[alike[port]] for port in ports]


def costs(
    candidates: Candidates,
    ports: Sequence[int],
    plan: RatedTree | None = None,
    advised: int | None = None,
) -> list[Cost]:
    """As `compared`, but each mean stands by itself.

    One port is measured without bias, and the others by how much worse their playouts are. It is
    the port of the `plan`, a tree for the least mean, else the `advised` one, else the cheapest.
    None is put below it, since a playout can flatter a ray that a deeper search turned down.
    """
    first = port_of(plan, candidates.shots) or advised
    weighed = [*ports, first] if first else ports
    rough = dict(zip(weighed, compared(candidates, weighed), strict=True))
    if all(cost.exact for cost in rough.values()):
        return [rough[port] for port in ports]
    first = first or min(ports, key=lambda port: rough[port].mean)
    mean, error = measured(candidates, first, plan)
    extra = {port: max(0, rough[port].mean - rough[first].mean) for port in ports}
    return [rough[port]._replace(mean=mean + extra[port], error=error) for port in ports]


def port_of(plan: RatedTree | None, shots: Shots) -> int | None:
    """The tree's next port, if these are the shots that lead to it."""
    port, used = plan.tree.locate(shots) if plan else (None, 0)
    return port if used == len(shots) else None


def played_out(exits: Exits, ports: list[int], weights: "Weights | None" = None) -> list[Cost]:
    """Fire each port, then entropy's rays."""
    weights = None if weights is None else uneven(weights)
    return [
        Cost(float(np.average(rays, weights=weights)), int(rays.max()), exact=False)
        for rays in playouts(exits, ports, weights)
    ]


def followed(exits: Exits, tree: Tree) -> float:
    """The mean rays of the tree, on boards that are equally likely."""
    check_time()
    levels = replay(exits, tree)
    return sum(int(level.sizes[level.ports != TWINS].sum()) for level in levels) / len(exits)


def measured(candidates: Candidates, port: int, plan: RatedTree | None) -> tuple[float, float]:
    """The mean of `port`, then the tree's rays or else entropy's; and its standard error."""
    if plan and not candidates.shots:
        return plan.total_rays / plan.box.boards, 0
    if (mean := on_every_board(candidates, port, plan, MEASURED_UP_TO)) is not None:
        return mean, 0
    # A game's thinking grows quickly with the digits of the count.
    games = min(MOST_GAMES, max(FEWEST_GAMES, 12_000 // candidates.count.bit_length() ** 2))
    rays = np.array(random_games(candidates, port, plan, games, Random(0)))
    return float(rays.mean()), float(rays.std(ddof=1) / games**0.5)


def on_every_board(
    candidates: Candidates, port: int, plan: RatedTree | None, most: int
) -> float | None:
    if not (listed := candidates.listed(most)):
        return None
    exits, weights = listed
    if plan and port_of(plan, candidates.shots):
        return followed(exits, plan.tree) - len(candidates.shots)
    return played_out(exits, [port], weights)[0].mean


def random_games(
    candidates: Candidates, port: int, plan: RatedTree | None, games: int, random: Random
) -> list[float]:
    """The rays of each. Outcomes are drawn until the boards are few enough to play them all."""
    if (mean := on_every_board(candidates, port, plan, PLAYED_UP_TO)) is not None:
        return [mean] * games
    chances, bits = candidates.chances(port), information(Position(candidates, 0), port)
    # Evenly spaced draws give each outcome close to its share of the games.
    outcomes = sorted(chances, key=chances.__getitem__)
    limits = np.cumsum([chances[outcome] for outcome in outcomes[:-1]])
    drawn = limits.searchsorted((np.arange(games) + random.random()) / games)
    rays = []
    for outcome, share in Counter(outcomes[i] for i in drawn).items():
        after, rest = candidates.after((port, outcome)), [0.0] * share
        if after.open_ports:
            following = port_of(plan, after.shots) or entropy(Position(after, 0))
            rest = random_games(after, following, plan, share, random)
        # A rare outcome shortens the game. This term averages zero, and cancels most of that luck.
        luck = (-log2(chances[outcome]) - bits) / max(bits, 2)
        rays += [1 + luck + later for later in rest]
    return rays
