"""Par: the rays that `best` fires on a board. Over many boards, no ray is chosen twice."""

from functools import lru_cache, partial

from boite_noire._box.box import Box
from boite_noire._box.grid import Board
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import Solver, played
from boite_noire._strategies.by_name import BEST


class Par:
    def __init__(self, box: Box) -> None:
        self.opening, self._player = deduce(box, (), 0), BEST.load(box)

    def on(self, board: Board) -> int:
        solver = Solver(self._player, partial(self.opening.box.fire, board))
        return len(played(self.opening, solver).shots)


par_for = lru_cache(maxsize=4)(Par)
