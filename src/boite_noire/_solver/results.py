"""What a game or an analysis ends with, as plain values."""

from dataclasses import InitVar, dataclass

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import Board, Cell, Outcome, Shot
from boite_noire._deduction.candidates import Deduced
from boite_noire._solver.inquiry import Inquiry
from boite_noire._strategies.strategy import Strategy, next_port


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
        return self._asked().answer(lambda position: position.open_ports)

    def outcomes(self, port: int) -> dict[Outcome, float]:
        """The chance of each outcome at a port; sampled if the boards are too many to list."""
        return self._asked().answer(lambda position: position.outcomes(port))

    def boards(self, limit: int = 100) -> list[Board]:
        """The boards that fit, or `limit` of them if there are more. They are no random sample."""
        return self._asked().answer(lambda position: position.boards(limit))

    def costs(self) -> dict[int, float]:
        """For each open port, the rays that the game is expected to take, that one included.

        The cheapest comes first. With over 100 boards, the figures are estimates.
        """
        return self._asked().costs(self.next)

    def _asked(self) -> Inquiry:
        inquiry: Inquiry | None = vars(self).get("_inquiry")
        if inquiry is None:
            raise bad_input("no_box")
        return inquiry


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


def analysis_of(candidates: Deduced, strategy: Strategy, seed: int) -> Analysis:
    refined = candidates.refined()
    return analysis_with(refined, next_port(strategy, refined, seed))


def analysis_with(candidates: Deduced, port: int | None) -> Analysis:
    probabilities = candidates.box.grid.in_rows(candidates.probabilities())
    return Analysis(**vars(findings_of(candidates)), probabilities=probabilities, next=port)
