"""Par: the rays that `best` fires on a board. Over many boards, no ray is chosen twice."""

from functools import cached_property, lru_cache

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import deduce
from boite_noire._strategies.by_name import BEST, shipped_plan
from boite_noire._strategies.strategy import next_port


class Par:
    def __init__(self, box: Box) -> None:
        self.box, self._strategy = box, BEST.load(box)
        self._plan = shipped_plan(box, "mean")
        self._ports: dict[Shots, int | None] = {}

    @cached_property
    def opening(self) -> Deduced:
        return deduce(self.box, (), 0)

    def on(self, board: Board) -> int:
        shots: Shots = ()
        position = None
        if self._plan:
            # Reading the tree needs no deduction, which is nearly all the cost of a game.
            while port := self._plan.tree.locate(shots)[0]:
                shots += ((port, self.box.fire(board, port)),)
            if not self._plan.compact:
                return len(shots)
            position = deduce(self.box, shots, 0)
        while True:
            if shots not in self._ports:
                position = position or self.opening
                for shot in shots[len(position.shots) :]:
                    position = position.after(shot)
                self._ports[shots] = next_port(self._strategy, position, 0)
            if (port := self._ports[shots]) is None:
                return len(shots)
            shots += ((port, self.box.fire(board, port)),)


par_for = lru_cache(maxsize=4)(Par)
