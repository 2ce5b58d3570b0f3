"""What each open port is expected to cost, as a figure that stands by itself."""

from collections import Counter
from collections.abc import Sequence
from math import log2
from random import Random

import numpy as np

from boite_noire._box.grid import Shots
from boite_noire._deduction.candidates import Candidates
from boite_noire._strategies.by_name import shipped_plan
from boite_noire._strategies.lookahead import Cost, compared, played_out
from boite_noire._strategies.player import Player
from boite_noire._strategies.replay import TWINS, replay
from boite_noire._strategies.tree import RatedTree

FEWEST_GAMES, MOST_GAMES = 3, 24
"""Random games that measure a port, where the boards are too many to list."""
FINISHED_WHOLE = 12_000
"""Boards that are all played at the end of such a game."""


def port_costs(candidates: Candidates, player: Player, advised: int | None) -> dict[int, Cost]:
    """For each open port, the cheapest first and the advised one first among equals.

    They go by the best tree at hand: the shipped one, or the player's own.
    """
    plans = filter(None, (player.plan, shipped_plan(candidates.box, "mean")))
    plan = min(plans, key=lambda plan: plan.total_rays, default=None)
    # Other strategies do not aim at the least mean, so their advice says nothing of it.
    first = advised if player.objective == "mean" else None
    ports = candidates.open_ports
    pairs = zip(ports, costs(candidates, ports, plan, first) if ports else (), strict=True)
    return dict(sorted(pairs, key=lambda pair: (round(pair[1].mean, 9), pair[0] != advised)))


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


def measured(candidates: Candidates, port: int, plan: RatedTree | None) -> tuple[float, float]:
    """The mean of `port`, then the tree's rays or else entropy's; and its standard error."""
    if plan and not candidates.shots:
        return plan.total_rays / plan.box.boards, 0
    if candidates.is_listed:
        return on_every_board(candidates, port, plan), 0
    # A game's thinking grows quickly with the digits of the count.
    games = min(MOST_GAMES, max(FEWEST_GAMES, 12_000 // candidates.count.bit_length() ** 2))
    rays = np.array(random_games(candidates, port, plan, games, Random(0)))
    return float(rays.mean()), float(rays.std(ddof=1) / games**0.5)


def on_every_board(candidates: Candidates, port: int, plan: RatedTree | None) -> float:
    if not (plan and port_of(plan, candidates.shots)):
        return played_out(candidates, [port], candidates.count)[port].mean
    rounds = replay(candidates.sample()[0], plan.tree)
    total = sum(int(each.sizes[each.ports != TWINS].sum()) for each in rounds)
    return total / candidates.count - len(candidates.shots)


def random_games(
    candidates: Candidates, port: int, plan: RatedTree | None, games: int, random: Random
) -> list[float]:
    """The rays of each. Outcomes are drawn until the boards are few enough to play them all."""
    if candidates.is_listed and candidates.count <= FINISHED_WHOLE:
        return [on_every_board(candidates, port, plan)] * games
    chances, bits = candidates.chances(port), candidates.information(port)
    # Evenly spaced draws give each outcome close to its share of the games.
    outcomes = sorted(chances, key=chances.__getitem__)
    limits = np.cumsum([chances[outcome] for outcome in outcomes[:-1]])
    drawn = limits.searchsorted((np.arange(games) + random.random()) / games)
    rays = []
    for outcome, share in Counter(outcomes[i] for i in drawn).items():
        after, rest = candidates.after((port, outcome)), [0.0] * share
        if after.evident_ports:
            following = port_of(plan, after.shots) or after.most_telling()
            rest = random_games(after, following, plan, share, random)
        # A rare outcome shortens the game. This term averages zero, and cancels most of that luck.
        luck = (-log2(chances[outcome]) - bits) / max(bits, 2)
        rays += [1 + luck + later for later in rest]
    return rays
