"""Why a ray is advised: what it may show, and how it compares with the others."""

from typing import NamedTuple

from boite_noire._base.language import Message, count_of, rounded
from boite_noire._box.box import MOST_CELLS
from boite_noire._box.grid import outcome_message
from boite_noire._box.symmetry import lowest_alike
from boite_noire._deduction.candidates import Deduced
from boite_noire._strategies.costs import port_costs
from boite_noire._strategies.lookahead import Cost
from boite_noire._strategies.player import Player


def outlook(position: Deduced, port: int) -> Message:
    chances = position.chances(port)
    if len(chances) == 1:
        return Message("hint.rare")
    likeliest = max(chances, key=chances.__getitem__)
    left = sum(chances[outcome] * boards for outcome, boards in position.counts(port).items())
    percent = round(100 * chances[likeliest])
    return Message(
        "hint.ray" if position.has_exact_chances else "hint.ray_estimate",
        n=len(chances),
        outcome=outcome_message((port, likeliest)),
        percent=percent if percent < 100 else Message("word.over", amount=99),
        left=rounded(max(1, round(left)), 2),
        boards=count_of(position.count, position.exact),
    )


class Advice(NamedTuple):
    position: Deduced
    advised: int
    costs: dict[int, Cost]
    """For each open port, the cheapest first. Empty on a grid too large to look ahead on."""

    @classmethod
    def of(cls, position: Deduced, player: Player, advised: int) -> "Advice":
        small = position.box.grid.area <= MOST_CELLS
        return cls(position, advised, port_costs(position, player, advised) if small else {})

    @property
    def alike(self) -> set[int]:
        """The advised port, and those that only a symmetry of the shots tells from it."""
        lowest = lowest_alike(self.position.box, self.position.shots)
        return {port for port in self.costs if lowest[port] == lowest[self.advised]}

    @property
    def next_best(self) -> int | None:
        alike = self.alike
        return next((port for port in self.costs if port not in alike), None)

    def messages(self, named: int | None = None) -> list[Message]:
        messages = [outlook(self.position, self.advised)]
        if self.advised in self.costs:
            exact, other = self.costs[self.advised].exact, self.next_best
            key = "why.advised" if exact else "why.advised_estimate"
            rays = self._figure(self._shown(self.advised))
            messages.append(Message(key, port=self.advised, rays=rays))
            if other:
                key = "why.next_unlike" if len(self.alike) > 1 else "why.next_best"
                messages.append(self._against(key, other))
            else:
                messages.append(Message("why.all_alike" if len(self.costs) > 1 else "why.only"))
        if named and named != self.advised:
            messages.append(self._named(named))
        return messages

    def _named(self, port: int) -> Message:
        position = self.position
        if port in self.costs and self.advised in self.costs:
            return self._against("why.named", port)
        if port in position.closed_ports:
            outcome = outcome_message((port, next(iter(position.chances(port)))))
            return Message("why.closed", port=port, outcome=outcome)
        if port in position.open_ports:
            return Message("why.named_outlook", port=port, outlook=outlook(position, port))
        return Message("why.nearly_closed", port=port)

    @property
    def _decimals(self) -> int:
        """Estimates from random games share one error, so their differences keep a decimal."""
        return 1 if self.costs[self.advised].error else 2

    def _shown(self, port: int) -> float:
        return round(self.costs[port].mean, self._decimals)

    def _figure(self, rays: float) -> Message:
        whole, part = f"{rays:.{self._decimals}f}".split(".")
        return Message("why.figure", whole=whole, part=part)

    def _against(self, key: str, port: int) -> Message:
        """The gap is that of the two figures as they are shown."""
        gap = self._shown(port) - self._shown(self.advised)
        side = "why.more" if gap > 0 else "why.fewer" if gap < 0 else "why.same"
        by = Message(side, rays=self._figure(abs(gap)))
        return Message(key, port=port, rays=self._figure(self._shown(port)), gap=by)
