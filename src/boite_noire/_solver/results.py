"""What a game or an analysis ends with, as plain values."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import InitVar, dataclass, replace
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.grid import Board, Cell, Outcome, Shot
from boite_noire._deduction.candidates import Deduced
from boite_noire._strategies.player import Player
from boite_noire._strategies.strategy import Position, entropy


@dataclass(frozen=True, kw_only=True)
class Findings:
    shots: list[Shot]
    """(entry, exit) pairs in the order fired; the exit of an absorbed ray is None."""
    candidates: int
    """How many boards fit the shots; an estimate unless `exact`."""
    exact: bool
    guess: frozenset[Cell]
    """A likeliest board that fits every shot."""
    certain_balls: frozenset[Cell]
    """Cells that hold a ball on every fitting board. Proven, even if not `exact`."""
    certain_empty: frozenset[Cell]
    """Cells that hold a ball on none. Proven, even if not `exact`."""


@dataclass(frozen=True, kw_only=True)
class Solution(Findings):
    """A finished game. `guess` is the hidden board or, if `candidates` > 1, maybe a twin of it."""

    @property
    def rays(self) -> int:
        return len(self.shots)


class Inquiry(NamedTuple):
    """What an analysis keeps for further questions. It is small, and can be pickled."""

    candidates: Deduced
    player: Player
    seconds: float

    @classmethod
    def of(cls, candidates: Deduced, player: Player, seconds: float) -> "Inquiry":
        # Costs never call a strategy, and find a shipped tree by themselves.
        plain = replace(player, strategy=entropy, plan=None if player.shipped else player.plan)
        return cls(candidates.lean(), plain, seconds)


@dataclass(frozen=True, kw_only=True)
class Analysis(Findings):
    """What some shots prove, and what to fire next."""

    probabilities: tuple[tuple[float, ...], ...]
    """`[row - 1][column - 1]` is that cell's chance of holding a ball."""
    next: int | None
    """The port to fire, or None once no ray can tell two fitting boards apart."""
    _inquiry: InitVar[Inquiry | None] = None
    """No field, so that it takes no part in comparing, printing or `asdict`."""

    def __post_init__(self, _inquiry: Inquiry | None) -> None:
        object.__setattr__(self, "_inquiry", _inquiry)

    @property
    def open_ports(self) -> tuple[int, ...]:
        """Ports where two fitting boards differ, in rising order."""
        with self._asked() as asked:
            return asked.candidates.open_ports

    def outcomes(self, port: int) -> dict[Outcome, float]:
        """The chance of each outcome at a port; sampled if the boards are too many to list."""
        with self._asked() as asked:
            return Position(asked.candidates, 0).outcomes(port)

    def boards(self, limit: int = 100) -> list[Board]:
        """The boards that fit, or `limit` of them if there are more. They are no random sample."""
        with self._asked() as asked:
            return asked.candidates.boards(limit)

    def costs(self) -> dict[int, float]:
        """For each open port, the rays that the game is expected to take, that one included.

        The cheapest comes first. With over 100 boards, the figures are estimates.
        """
        # Loaded here so that tracing does not wait for NumPy.
        from boite_noire._strategies.costs import port_costs

        with self._asked() as asked:
            asked.candidates.box.require_searchable()
            costs = port_costs(asked.candidates, asked.player, self.next)
        return {port: cost.mean for port, cost in costs.items()}

    @contextmanager
    def _asked(self) -> Iterator[Inquiry]:
        inquiry: Inquiry | None = vars(self).get("_inquiry")
        if inquiry is None:
            raise bad_input("no_box")
        with time_limit(TimeLimit(inquiry.seconds)):
            yield inquiry


@dataclass
class KnownSoFar:
    """What can still be reported if deduction does not finish."""

    shots: list[Shot]
    last: Deduced | None = None
    """The latest position that was worked out, which may lack the last shot."""

    def certain(self, ball: bool) -> frozenset[Cell]:
        if self.last is None:
            return frozenset()
        cells, known = self.last.box.grid.cells, self.last.certain_so_far()
        return frozenset(cells[place] for place, state in known.items() if state == ball)


def findings_of(candidates: Deduced) -> Findings:
    cells, certain = candidates.box.grid.cells, candidates.certain()
    return Findings(
        shots=list(candidates.shots),
        candidates=candidates.count,
        exact=candidates.exact,
        guess=candidates.guess(),
        certain_balls=frozenset(cells[place] for place, ball in certain.items() if ball),
        certain_empty=frozenset(cells[place] for place, ball in certain.items() if not ball),
    )


def solution_of(candidates: Deduced) -> Solution:
    return Solution(**vars(findings_of(candidates.refined())))


def analysis_with(candidates: Deduced, port: int | None) -> Analysis:
    probabilities = candidates.box.grid.in_rows(candidates.probabilities())
    return Analysis(**vars(findings_of(candidates)), probabilities=probabilities, next=port)
