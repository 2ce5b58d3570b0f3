"""What a strategy may learn about the boards that still fit, however they are held."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from math import log2
from typing import TYPE_CHECKING, TypeAlias

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Amount, count_of
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Outcome, Shot, Shots, whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Exits: TypeAlias = "NDArray[np.uint8]"
"""`[board, port - 1]`: the exit port, or 0 for an absorbed ray."""
Weights: TypeAlias = "NDArray[np.float64]"
"""How likely each board is, the least likely counting 1."""

TIE = 1e-9
"""Entropies closer than this many bits are equal, so that rounding never picks the port."""
MOST_BALLS_LISTED = 5_000_000
"""On all the boards that a user asks for, counting at least 5 a board: about 700 MB of sets."""


def whole_at_least(name: str, value: object, least: int) -> int:
    """An argument that comes from a user."""
    try:
        number = whole(value)
    except TypeError:
        raise bad_input("integer", name=name, value=repr(value)) from None
    if number < least:
        raise bad_input("integer_least", name=name, value=number, least=least)
    return number


class Candidates(ABC):
    """Never changes. An absorbed ray is None, as in a shot; only in arrays is it 0."""

    box: Box
    shots: Shots
    is_listed = False
    """The outcomes of every board are at hand, so no chance comes from a sample."""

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
    def evident_ports(self) -> tuple[int, ...]:
        """The open ports that are known without a proof, or all of them if there is none such."""
        return self.open_ports

    @property
    def closed_ports(self) -> tuple[int, ...]:
        """Ports proven to have one outcome."""
        return tuple(port for port in self.box.grid.ports if port not in self.open_ports)

    @abstractmethod
    def chances(self, port: int) -> dict[Outcome, float]:
        """The chance of each outcome at a port."""

    def information(self, port: int) -> float:
        """The bits that a ray is expected to give: the entropy of its outcome."""
        return -sum(chance * log2(chance) for chance in self.chances(port).values())

    def most_telling(self) -> int:
        """The port of highest entropy, and the lowest among equals. Some port must be open."""
        best, most = 0, -1.0
        for port in self.evident_ports:
            if (bits := self.information(port)) > most + TIE:
                best, most = port, bits
        return best

    @abstractmethod
    def probabilities(self) -> list[float]:
        """Each cell's chance of holding a ball, in reading order."""

    def boards(self, limit: object) -> list[Board]:
        """Boards that fit: all of them, or else as many as a user's `limit`."""
        wanted = whole_at_least("limit", limit, 0)
        most = MOST_BALLS_LISTED // max(5, self.box.counts[-1])
        if min(wanted, self.count) > most:
            raise bad_input(
                "boards_many", most=Amount(most), boards=count_of(self.count, self.exact)
            )
        return self._boards(min(wanted, most))

    @abstractmethod
    def _boards(self, most: int) -> list[Board]: ...

    @abstractmethod
    def sample(self) -> "tuple[Exits, Weights | None]":
        """The outcomes of every board if `is_listed`, or else of some drawn at random.

        The weights are None where all those boards count alike.
        """

    def in_a_game(self) -> "Candidates":
        """The same boards as a game would know them, which is less well than a table does."""
        return self

    @abstractmethod
    def after(self, shot: Shot) -> "Candidates":
        """Those that also fit this shot."""

    def after_all(self, shots: Sequence[Shot]) -> "Candidates":
        return reduce(lambda candidates, shot: candidates.after(shot), shots, self)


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

    @abstractmethod
    def lean(self) -> "Deduced":
        """The same boards, without the bulky things that have been worked out from them."""

    def counted(self) -> "Deduced":
        """The same boards, for figures to show: exact if the memory budget allows."""
        return self

    def refined(self) -> "Deduced":
        """As `counted`, with a finer and slower estimate where that fails."""
        return self
