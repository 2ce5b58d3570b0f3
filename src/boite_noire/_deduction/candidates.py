"""What a strategy may learn about the boards that still fit, however they are held."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, TypeAlias

from boite_noire._box.grid import Board, Outcome, Shot, Shots
from boite_noire._box.puzzle import Puzzle

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Exits: TypeAlias = "NDArray[np.uint8]"
"""`[board, port - 1]`: the exit port, or 0 for an absorbed ray."""
Weights: TypeAlias = "NDArray[np.float64]"
"""How likely each board is, the least likely counting 1."""

TIE = 1e-9
"""Entropies closer than this many bits are equal, so that rounding never picks the port."""


class Candidates(ABC):
    """Never changes. An absorbed ray is None, as in a shot; only in arrays is it 0."""

    puzzle: Puzzle
    shots: Shots

    @property
    @abstractmethod
    def count(self) -> int:
        """How many boards fit the shots."""

    @property
    def exact(self) -> bool:
        """False where the count and the probabilities are estimates."""
        return True

    @property
    @abstractmethod
    def open_ports(self) -> tuple[int, ...]:
        """Ports on which two fitting boards differ. Empty only once proven that none does.

        On a large box, a port where only a very rare board differs may be left out.
        """

    @property
    def closed_ports(self) -> tuple[int, ...]:
        """Ports proven to have one outcome."""
        return tuple(port for port in self.puzzle.grid.ports if port not in self.open_ports)

    @abstractmethod
    def chances(self, port: int) -> dict[Outcome, float]:
        """The chance of each outcome at a port."""

    @abstractmethod
    def probabilities(self) -> list[float]:
        """Each cell's chance of holding a ball, in reading order."""

    @abstractmethod
    def exits(self, most: int) -> Exits:
        """The outcomes of every board, or of a sample of at most `most`."""

    def listed(self, most: int) -> tuple[Exits, Weights] | None:
        """The outcomes and the weight of every board, if there are at most `most` to list."""
        import numpy as np

        return (self.exits(most), np.ones(self.count)) if self.count <= most else None

    @abstractmethod
    def after(self, shot: Shot) -> "Candidates":
        """Those that also fit this shot."""


class Deduced(Candidates):
    """Candidates that can also say what a report needs."""

    @abstractmethod
    def after(self, shot: Shot) -> "Deduced": ...

    @property
    def has_exact_chances(self) -> bool:
        """False where the chances of outcomes may come from a sample."""
        return True

    @abstractmethod
    def counts(self, port: int) -> dict[Outcome, float]:
        """The boards that give each outcome. With a range of balls, not in step with `chances`."""

    @abstractmethod
    def certain(self) -> dict[int, bool]:
        """For each cell on which all fitting boards are proven to agree, whether it holds a ball.

        That is every such cell, except on a large box in the middle of a game.
        """

    def certain_so_far(self) -> dict[int, bool]:
        """As many of those as are known with no more thinking."""
        return self.certain()

    @abstractmethod
    def guess(self) -> Board:
        """A likeliest board that fits; among equals, the one with the likeliest cells."""

    def counted(self) -> "Deduced":
        """The same boards, with the whole memory budget spent on making the figures exact."""
        return self

    def refined(self) -> "Deduced":
        """As `counted`, with a finer estimate where that fails."""
        return self
