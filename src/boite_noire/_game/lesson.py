"""One of the solver's games, told to a student: why each ray was fired, and what it proved."""

from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.grid import Shot
from boite_noire._deduction.candidates import Deduced
from boite_noire._game.why import Advice
from boite_noire._reasons.chain import Rest, rest_of, steps_of
from boite_noire._reasons.known import NOTHING
from boite_noire._reasons.steps import Step
from boite_noire._strategies.player import Player


class ToldRay(NamedTuple):
    shot: Shot
    why: list[Message]
    expected: dict[int, float]
    """The rays still expected with its port, and with the best of the others."""
    boards: int
    exact: bool
    steps: list[Step]


class Lesson:
    """Is shown each position in turn, and keeps only the last."""

    def __init__(self, player: Player) -> None:
        self._player, self._known = player, NOTHING
        self._last: Deduced | None = None
        self.opening: list[Step] = []
        """What the number of balls proves before any ray."""
        self.rays: list[ToldRay] = []

    @property
    def rest(self) -> Rest | None:
        return rest_of(self._last) if self._last else None

    def watch(self, position: Deduced) -> None:
        before, now = self._last, position.counted()
        steps = list(steps_of(now, self._known))
        for step in steps:
            self._known = self._known.plus(step.found)
        if before is None:
            self.opening = steps
        else:
            shot = now.shots[-1]
            compared = Advice.of(before, self._player, shot[0])
            ports = (port for port in (shot[0], compared.next_best) if port in compared.costs)
            expected = {port: compared.costs[port].mean for port in ports if port}
            why = compared.messages()
            self.rays.append(ToldRay(shot, why, expected, now.count, now.exact, steps))
        self._last = now
