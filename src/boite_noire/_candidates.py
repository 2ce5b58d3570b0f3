"""What a strategy may learn about the boards that still fit, however they are held."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from boite_noire._grid import Board, Shot
from boite_noire._puzzle import Puzzle

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

TIE = 1e-9
"""Entropies closer than this many bits are equal, so that rounding never picks the port."""


class Candidates(ABC):
    """Never changes. Outcomes are coded as the exit port, or 0 for an absorbed ray."""

    puzzle: Puzzle
    shots: tuple[Shot, ...]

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
        """The ports on which two fitting boards differ. Never an estimate."""

    @abstractmethod
    def chances(self, port: int) -> dict[int, float]:
        """The chance of each outcome at a port."""

    @abstractmethod
    def probabilities(self) -> list[float]:
        """Each cell's chance of holding a ball, in reading order."""

    @abstractmethod
    def exits(self, most: int) -> "NDArray[np.uint8]":
        """`[board, port - 1]`: the outcomes of every board, or of a sample of at most `most`."""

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
    def certain(self) -> dict[int, bool]:
        """For each cell on which all fitting boards agree, whether it holds a ball. Proven."""

    @abstractmethod
    def guess(self) -> Board:
        """A likeliest board that fits; among equals, the one with the likeliest cells."""

    def refined(self) -> "Deduced":
        """The same boards, with the whole memory budget spent on making the figures exact."""
        return self
