"""What follows from a game's shots. A coach is never shown the hidden board."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from boite_noire._box.box import Box
from boite_noire._box.grid import Shots
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import possible
from boite_noire._solver.results import Analysis, analysis_with

if TYPE_CHECKING:
    from boite_noire._strategies.by_name import NamedStrategy


class Coach:
    def __init__(self, box: Box, strategy: "NamedStrategy | None" = None, seed: int = 0) -> None:
        # Loaded here so that firing a ray does not wait for NumPy.
        from boite_noire._strategies.by_name import BEST

        self.box, self.seed = box, seed
        self.player = (strategy or BEST).load(box)
        self.busy = threading.Lock()
        """For threads that share a coach, since it thinks of one thing at a time."""
        self._positions: dict[Shots, Deduced] = {}
        self._advice: dict[Shots, int | None] = {}
        self._counts: dict[Shots, tuple[int, bool]] = {}
        self._counted: Deduced | None = None

    def position(self, shots: Shots) -> Deduced:
        """Raises ContradictionError if no board fits."""
        return possible(self._boards(shots), brief=True)

    def fits(self, shots: Shots) -> bool:
        """Whether any board does."""
        return self._boards(shots).count > 0

    def _boards(self, shots: Shots) -> Deduced:
        # Loaded here so that tracing does not wait for NumPy.
        from boite_noire._deduction.unlisted import candidates_for

        if shots in self._positions:
            return self._positions[shots]
        before = self._positions.get(shots[:-1])
        found = before.after(shots[-1]) if before else candidates_for(self.box, shots, self.seed)
        if found.count:
            # The others can be large, and only these are likely to be asked for again.
            near = {old: kept for old, kept in self._positions.items() if old in ((), shots[:-1])}
            self._positions = near | {shots: found}
        return found

    def latest(self, shots: Shots) -> Deduced | None:
        """The position after these shots if it is worked out already."""
        return self._positions.get(shots)

    def counted(self, shots: Shots) -> Deduced:
        """Exact if it can be. Someone is waiting, so an estimate is not refined."""
        if self._counted is None or self._counted.shots != shots:
            self._counted = self.position(shots).counted()
        return self._counted

    def count(self, shots: Shots) -> tuple[int, bool]:
        """The boards that fit, and whether that figure is exact."""
        if shots not in self._counts:
            self._counts[shots] = self.counted(shots).count, self.counted(shots).exact
        return self._counts[shots]

    def advice(self, shots: Shots) -> int | None:
        """The port to fire, or None once the answer is settled."""
        if shots not in self._advice:
            self._advice[shots] = self.player.port(self.position(shots), self.seed)
        return self._advice[shots]

    def analysis(self, shots: Shots) -> Analysis:
        return analysis_with(self.counted(shots), self.advice(shots))


CoachFor: TypeAlias = Callable[[Box], Coach]
