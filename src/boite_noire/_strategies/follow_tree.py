"""The strategy that follows a stored tree, and looks ahead when someone has left it."""

from boite_noire._strategies.lookahead import compared
from boite_noire._strategies.strategy import Position, entropy, information
from boite_noire._strategies.tree import RatedTree

PORTS_WEIGHED = 10
"""Of a large set's ports, those of highest entropy."""
ALL_PORTS_UP_TO = 3000


class TreeStrategy:
    def __init__(self, plan: RatedTree) -> None:
        self.plan = plan

    def __call__(self, position: Position, /) -> int:
        port, used = self.plan.tree.locate(position.shots)
        if port is not None and used == len(position.shots):
            return port
        if port is None and self.plan.compact:
            return entropy(position)
        return self._look_ahead(position)

    def _look_ahead(self, position: Position) -> int:
        ports = sorted(position.open_ports, key=lambda port: -round(information(position, port), 9))
        if position.candidates > ALL_PORTS_UP_TO:
            ports = ports[:PORTS_WEIGHED]
        cost = dict(zip(ports, compared(position._candidates, ports), strict=True))
        safest = self.plan.objective == "worst"
        return min(ports, key=lambda port: (safest * cost[port].worst, cost[port].mean))
