"""`best`, `safest` and strategy files: follow a tree where there is one, and else look ahead.

The choice depends on neither the seed nor the way in which the boards are held.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from boite_noire._deduction.budget import is_history_free
from boite_noire._deduction.candidates import Candidates, Deduced, Exits, Weights
from boite_noire._deduction.deduce import deduce
from boite_noire._deduction.unlisted import most_listed
from boite_noire._strategies.disorder import tallied
from boite_noire._strategies.lookahead import SOLVED_UP_TO
from boite_noire._strategies.playouts import playouts, sample_of, uneven
from boite_noire._strategies.small_search import OutOfStepsError, SmallSearch
from boite_noire._strategies.strategy import Position, entropy
from boite_noire._strategies.tree import RatedTree

WHOLE_UP_TO = 60_000
"""Boards that are all played out..."""
SAMPLED = 30_000
"""...and how many are drawn from more."""
GAMES = 150_000
"""Played out for one choice. That sets how many ports are tried, within these limits:"""
FEWEST_PORTS, MOST_PORTS = 4, 32


@dataclass(frozen=True)
class Planner:
    objective: str
    """`mean` or `worst`."""
    plan: RatedTree | None = None
    trusted: bool = False
    """The tree is a shipped one, so each of its ports is known to be open."""

    def __call__(self, position: Position, /) -> int:
        if self.plan:
            port, used = self.plan.tree.locate(position.shots)
            if port is not None and used == len(position.shots):
                return port
            if port is None and self.plan.compact:
                return entropy(position)
        return self._look_ahead(position._candidates)

    def _look_ahead(self, candidates: Candidates) -> int:
        most = most_listed(candidates.box)
        if not isinstance(candidates, Deduced) and candidates.count > most:
            # A table knows more than a game does, but has to play as the game would.
            candidates = deduce(candidates.box, candidates.shots, 0)
        near = candidates.count <= 2 * most and is_history_free(candidates.box)
        if isinstance(candidates, Deduced) and near:
            # Whether a count is exact can depend on the order in which the shots were applied.
            candidates = candidates.counted()
        if listed := candidates.listed(most):
            return cheapest_port(*listed, self.objective == "worst")
        return entropy(Position(candidates, 0))


def cheapest_port(exits: Exits, weights: Weights, safest: bool) -> int:
    if len(exits) <= SOLVED_UP_TO:
        with suppress(OutOfStepsError):
            return SmallSearch(exits, weights).cheapest(safest)
    chances = uneven(weights)
    tried = GAMES // (len(exits) if len(exits) <= WHOLE_UP_TO else SAMPLED)
    ports = promising(exits, chances, min(max(tried, FEWEST_PORTS), MOST_PORTS))
    if len(exits) > WHOLE_UP_TO:
        exits, chances = sample_of(exits, weights, SAMPLED), None
    rays = playouts(exits, ports, chances)
    means = np.average(rays, axis=1, weights=chances).round(9)
    return ports[int(np.lexsort((means, safest * rays.max(axis=1)))[0])]


def promising(exits: Exits, weights: "Weights | None", most: int) -> list[int]:
    """Open ports, from the highest entropy down."""
    [disorder] = tallied(exits, np.arange(len(exits)), np.array([len(exits)]), weights)
    scores = (disorder / (len(exits) if weights is None else weights.sum())).round(9).tolist()
    ports = (np.flatnonzero((exits != exits[0]).any(axis=0)) + 1).tolist()
    if len(ports) > most:
        # Among so many boards, ports of just the same entropy are alike by symmetry.
        ports = list({scores[port - 1]: port for port in reversed(ports)}.values())
    return sorted(ports, key=lambda port: scores[port - 1])[:most]
