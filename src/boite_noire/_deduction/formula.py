"""A thin layer over the SAT solver: variables, clauses, counting and an interruptible search."""

from collections.abc import Iterable, Sequence

from pysat.solvers import Solver

from boite_noire._patience import tick

# The solver is deaf to Ctrl-C, so it works in slices of this many conflicts.
SLICE = 500


class Formula:
    """Clauses, and a search for a model that can be interrupted."""

    def __init__(self) -> None:
        self._solver = Solver(name="glucose4")
        self._variables = 0

    def new(self, count: int) -> range:
        self._variables += count
        return range(self._variables - count + 1, self._variables + 1)

    def add(self, *clause: int) -> None:
        self._solver.add_clause(clause)

    def counter(self, variables: Sequence[int], limit: int) -> Sequence[int]:
        """New variables, of which number i is true exactly when more than i of these are."""
        if len(variables) <= 1:
            return variables
        half = len(variables) // 2
        left, right = self.counter(variables[:half], limit), self.counter(variables[half:], limit)
        total = self.new(min(len(variables), limit))
        for i in range(len(left) + 1):
            for j in range(len(right) + 1):
                if 0 < i + j <= len(total):
                    reached = [-side[n - 1] for side, n in ((left, i), (right, j)) if n]
                    self.add(*reached, total[i + j - 1])
                if i + j < len(total):
                    self.add(*left[i : i + 1], *right[j : j + 1], -total[i + j])
        return total

    def model(self, assumed: Iterable[int]) -> list[int] | None:
        assumed = list(assumed)
        while True:
            tick()
            self._solver.conf_budget(SLICE)
            # Without expect_interrupt, python-sat takes over SIGINT and jumps out of the solver.
            found = self._solver.solve_limited(assumed, expect_interrupt=True)
            if found is not None:
                return self._solver.get_model() if found else None
