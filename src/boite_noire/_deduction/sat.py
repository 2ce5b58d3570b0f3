"""A thin layer over the SAT solver: variables, clauses, counting and an interruptible search."""

from collections.abc import Iterable, Sequence
from itertools import count

from boite_noire._base.errors import UnfinishedError, missing_library
from boite_noire._base.language import Message
from boite_noire._base.time_limit import check_time

# The solver is deaf to Ctrl-C, so it works in slices of this many conflicts.
SLICE = 500
MOST_CLAUSES = 6_000_000
"""About 700 MB, with what the solver keeps for each."""


class Formula:
    """Clauses, and a search for a model that can be interrupted."""

    def __init__(self) -> None:
        try:
            from pysat.solvers import Solver
        except ModuleNotFoundError as error:
            raise missing_library(error) from None
        self._solver = Solver(name="glucose4")
        self._variables = self._clauses = 0

    def new(self, number: int) -> range:
        self._variables += number
        return range(self._variables - number + 1, self._variables + 1)

    def require_room(self) -> None:
        """Call it between two whole parts of a formula, where stopping leaves nothing half said."""
        check_time()
        if self._clauses > MOST_CLAUSES:
            raise UnfinishedError(Message("error.formula_large"))

    def add(self, *clause: int) -> None:
        self._clauses += 1
        self._solver.add_clause(clause)

    def add_all(self, clauses: Sequence[Sequence[int]]) -> None:
        self._clauses += len(clauses)
        self._solver.append_formula(clauses)

    def counter(self, variables: Sequence[int], limit: int) -> Sequence[int]:
        """New variables, of which number i is true exactly when more than i of these are."""
        if len(variables) <= 1:
            return variables
        half = len(variables) // 2
        left, right = self.counter(variables[:half], limit), self.counter(variables[half:], limit)
        total = self.new(min(len(variables), limit))
        for i in range(len(left) + 1):
            self.require_room()
            for j in range(len(right) + 1):
                if 0 < i + j <= len(total):
                    reached = [-side[n - 1] for side, n in ((left, i), (right, j)) if n]
                    self.add(*reached, total[i + j - 1])
                if i + j < len(total):
                    self.add(*left[i : i + 1], *right[j : j + 1], -total[i + j])
        return total

    def allows(self, assumed: Iterable[int], conflicts: int | None = None) -> bool | None:
        """Whether there is a model; None if that takes more than so many conflicts."""
        assumed = list(assumed)
        for spent in count(0, SLICE) if conflicts is None else range(0, conflicts, SLICE):
            check_time()
            self._solver.conf_budget(SLICE if conflicts is None else min(SLICE, conflicts - spent))
            # Without expect_interrupt, python-sat takes over SIGINT and jumps out of the solver.
            found: bool | None = self._solver.solve_limited(assumed, expect_interrupt=True)
            if found is not None:
                return found
        return None

    @property
    def last_model(self) -> list[int]:
        model: list[int] = self._solver.get_model()
        return model

    def model(self, assumed: Iterable[int]) -> list[int] | None:
        return self.last_model if self.allows(assumed) else None
