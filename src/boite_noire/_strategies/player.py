"""A strategy made ready for one box. Every ray that is fired or advised is chosen here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from boite_noire._box.grid import Shots, whole
from boite_noire._deduction.candidates import Candidates
from boite_noire._strategies.strategy import Position, Strategy, entropy, failure

if TYPE_CHECKING:
    from boite_noire._strategies.tree import RatedTree

MOST_REMEMBERED = 20_000


@dataclass(frozen=True, eq=False)
class Player:
    strategy: Strategy
    """What chooses where there is no tree to follow."""
    steady: bool = False
    """Known to use no chance, so that games with the same shots get the same port."""
    objective: str | None = None
    """`mean` or `worst`, if it looks ahead."""
    plan: "RatedTree | None" = None
    shipped: bool = False
    """The plan is one of ours, so its ports are known to be open, and its games to be over."""
    _ports: dict[Shots, int | None] = field(default_factory=dict, init=False)

    def port(self, candidates: Candidates, seed: int) -> int | None:
        """Where to fire, or None once the candidates are one board or twins."""
        return self.port_after(candidates.shots, lambda: candidates, seed)

    def port_after(self, shots: Shots, deduced: Callable[[], Candidates], seed: int) -> int | None:
        """As `port`, but the candidates are worked out only if the choice needs them."""
        strategy, port = self.strategy, None
        if self.plan:
            port, used = self.plan.tree.locate(shots)
            if port is None and self.plan.compact:
                strategy = entropy
            elif used < len(shots):
                port = None
            elif self.shipped:
                return port
        if shots in self._ports:
            return self._ports[shots]
        if (candidates := deduced()).evident_ports:
            port = checked(port or strategy(Position(candidates, seed)), candidates)
        else:
            port = None
        if len(self._ports) >= MOST_REMEMBERED:
            self._ports.clear()
        if self.steady:
            self._ports[shots] = port
        return port


def checked(port: object, candidates: Candidates) -> int:
    try:
        if whole(port) in candidates.evident_ports or whole(port) in candidates.open_ports:
            return whole(port)
    except TypeError:
        pass
    ports = " ".join(map(str, candidates.open_ports))
    raise failure("strategy_port", port=repr(port), n=len(candidates.shots), ports=ports)
