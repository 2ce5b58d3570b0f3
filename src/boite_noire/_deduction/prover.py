"""Yes-or-no questions about the boards that fit, answered exactly by a SAT solver.

It needs no count and no list, so it still works where those outgrow memory. Each port has a
variable for each place of the maze, forced true wherever its ray goes. A shot then forbids every
end but its own: rays never loop, so that one must be reached.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, Shots
from boite_noire._deduction.maze import Fork, maze_of
from boite_noire._deduction.sat import Formula

Literals = tuple[int, ...]


class Prover:
    """Conditions on the hidden board are literals; `find` looks for a board that meets some."""

    def __init__(self, box: Box) -> None:
        self.formula = Formula()
        self._box = box
        self._maze = maze_of(box.rules, box.grid)
        self._cells = self.formula.new(box.grid.area)
        self._more_than = self.formula.counter(self._cells, box.counts[-1] + 1)
        self._moves = [
            (place, unless, target)
            for place, fork in self._maze.forks.items()
            for unless, target in self._branches(fork, ())
        ]
        self._rays: dict[int, range] = {}
        self._shots: dict[Shot, int] = {}
        self._given_up = Counter[int]()
        self.settled: set[Shot] = set()

    def holds(self, cell: int, ball: bool) -> int:
        return self._cells[cell] if ball else -self._cells[cell]

    def counts(self, counts: range) -> list[int]:
        """The number of balls is one of these, which must not exceed the box's."""
        low, high = counts[0], counts[-1]
        at_least = self._more_than[low - 1 : low] if low else ()
        return [*at_least, *(-more for more in self._more_than[high : high + 1])]

    def gives(self, shot: Shot) -> int:
        if shot not in self._shots:
            port, outcome = shot
            ways = [shot]
            if self._box.rules.reversible and outcome and outcome != port:
                ways.append((outcome, port))
            literal = self.formula.new(1)[0]
            for entry, end in ways:
                allowed, reaches = self._maze.ends(entry, end), self._ray(entry)
                for place in range(self._maze.reflected + 1):
                    if place not in allowed:
                        self.formula.add(-literal, -reaches[place])
            self._shots[shot] = literal
        return self._shots[shot]

    def avoids(self, shot: Shot) -> list[int]:
        port, outcome = shot
        return [-self._ray(port)[end] for end in self._maze.ends(port, outcome)]

    def fits(self, shots: Iterable[Shot]) -> list[int]:
        """The board is one of the box's and gives these shots."""
        return [*self.counts(self._box.counts), *map(self.gives, shots)]

    def settle(self, shots: Shots, certain: dict[int, bool]) -> "Prover":
        """From now on, every board fits these. That is three times faster than conditions."""
        facts = [*self.fits(shots), *(self.holds(*cell) for cell in certain.items())]
        self.settled.update(shots)
        self.formula.add_all([[fact] for fact in facts])
        return self

    def find(self, conditions: Iterable[int]) -> Board | None:
        model = self.formula.model(conditions)
        if model is None:
            return None
        return frozenset(cell for i, cell in enumerate(self._box.grid.cells) if model[i] > 0)

    def others(self, conditions: list[int], found: Iterable[Board]) -> Iterator[Board]:
        """Every board that meets the conditions, except those already found."""
        differs, cells = self.formula.new(1)[0], self._box.grid.cells

        def exclude(board: Board) -> None:
            self.formula.require_room()
            self.formula.add(
                -differs, *(self.holds(i, c not in board) for i, c in enumerate(cells))
            )

        for known in found:
            exclude(known)
        while (board := self.find([*conditions, differs])) is not None:
            yield board
            exclude(board)

    def allows(self, conditions: Iterable[int], conflicts: int | None) -> bool | None:
        """Whether some board meets them; None if so many conflicts do not tell."""
        return self.formula.allows(conditions, conflicts)

    def certain(
        self, doubted: dict[int, bool], conflicts: int | None, failures: int
    ) -> dict[int, bool]:
        """The facts about cells that are proven before `failures` proofs are given up."""
        proven: dict[int, bool] = {}
        doubted = {place: doubted[place] for place in sorted(doubted, key=self._hardness)}
        while doubted and failures:
            (place, ball), *rest = doubted.items()
            possible = self.allows([self.holds(place, not ball)], conflicts)
            if possible:
                model = self.formula.last_model
                rest = [(i, fact) for i, fact in rest if (model[i] > 0) == fact]
            elif possible is None:
                failures -= 1
                self._given_up[place] += 1
            else:
                proven[place] = ball
                self.formula.add(self.holds(place, ball))
            doubted = dict(rest)
        return proven

    def _hardness(self, place: int) -> tuple[int, int]:
        """Proofs come sooner near the rim, and one hard cell must not always stand in the way."""
        (row, column), grid = self._box.grid.cells[place], self._box.grid
        return self._given_up[place], min(
            row, column, grid.rows + 1 - row, grid.columns + 1 - column
        )

    def _branches(self, fork: Fork, unless: Literals) -> Iterator[tuple[Literals, int]]:
        """Each next place, after the literals of which any one keeps the ray from going there."""
        if isinstance(fork, int):
            yield unless, fork
        else:
            cell, if_ball, if_empty = fork
            yield from self._branches(if_ball, (*unless, self.holds(cell, False)))
            yield from self._branches(if_empty, (*unless, self.holds(cell, True)))

    def _ray(self, port: int) -> range:
        if port not in self._rays:
            self.formula.require_room()
            self._rays[port] = reaches = self.formula.new(self._maze.size)
            self.formula.add(reaches[self._maze.start(port)])
            first = reaches[0]
            self.formula.add_all(
                [(-first - place, *unless, first + to) for place, unless, to in self._moves]
            )
        return self._rays[port]
