"""Hide a board, on request one that has no twin."""

from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.box import MOST_CELLS, Box
from boite_noire._box.grid import Board, Cell, Shots
from boite_noire._box.rules import Spot
from boite_noire._box.tracer import Ray, follow
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import deduce

if TYPE_CHECKING:
    from boite_noire._deduction.prover import Prover

MOST_DRAWS, MOST_MOVES = 100, 1000
FEW_MOVES = 600
SETBACKS = 0.05
"""The share of bad moves that are kept, so that the search gets out of a corner."""


def every_shot(box: Box, board: Board) -> Shots:
    return tuple((port, box.fire(board, port)) for port in box.grid.ports)


def with_every_ray(box: Box, board: Board) -> Deduced:
    """The board and its twins."""
    return deduce(box, every_shot(box, board), 0)


class Rivals:
    """Finds another board that gives the same shots."""

    def __init__(self, box: Box, *, few_shots: bool = False) -> None:
        self._box, area = box, box.grid.area
        crowded = box.boards > 10**8 and area <= 20 * box.counts[-1]
        # One prover for all the questions is then many times faster than deducing each afresh.
        self._proves = crowded or (few_shots and box.boards > 10**7 and area <= MOST_CELLS)

    @cached_property
    def _prover(self) -> "Prover":
        from boite_noire._deduction.prover import Prover

        return Prover(self._box)

    def one_of(self, board: Board, shots: Shots | None = None) -> Board | None:
        """With no `shots`, a twin."""
        check_time()
        shots = every_shot(self._box, board) if shots is None else shots
        if self._proves:
            return next(self._prover.others(self._prover.fits(shots), [board]), None)
        if near := self._one_ball_away(board, shots):
            return near
        return next((b for b in deduce(self._box, shots, 0).boards(2) if b != board), None)

    def _one_ball_away(self, board: Board, shots: Shots) -> Board | None:
        """The usual rival, and on a small box the quickest to find."""
        box = self._box
        free = set(box.grid.cells) - board
        for ball in sorted(board) if len(board) * len(free) <= FEW_MOVES else ():
            others = board - {ball}
            rays = [(follow(box.grid, box.rules, others, port), end) for port, end in shots]
            # A ray that needs this ball can be mended only from a cell that it looks at.
            places = free.intersection(*(in_sight(ray) for ray, end in rays if ray.outcome != end))
            rays.sort(key=lambda pair: pair[0].outcome == pair[1])
            for moved in (others | {cell} for cell in sorted(places)):
                if all(box.fire(moved, ray.entry) == end for ray, end in rays):
                    return moved
        return None


def in_sight(ray: Ray) -> set[Cell]:
    return {spot.seen_from(visit.cell, visit.heading) for visit in ray.steps for spot in Spot}


def has_twin(box: Box, board: Board) -> bool:
    return Rivals(box).one_of(board) is not None


def idle_balls(box: Box, board: Board) -> list[Cell]:
    """Those that could be taken away with no outcome changed: the usual cause of twins."""
    rays = [follow(box.grid, box.rules, board, port) for port in box.grid.ports]
    acting = [(ray.shot, ray.acting_balls) for ray in rays]
    return [
        ball
        for ball in sorted(board)
        if all(box.fire(board - {ball}, p) == end for (p, end), on in acting if ball in on)
    ]


def untwinned(box: Box, board: Board, rivals: Rivals, random: Random) -> Board | None:
    """Move the balls that no ray pins down, one at a time, until the board has no twin."""
    loose = idle_balls(box, board)
    for _ in range(MOST_MOVES):
        check_time()
        if not loose:
            if (twin := rivals.one_of(board)) is None:
                return board
            loose = sorted(board - twin or board)
        if not (loose and (free := [cell for cell in box.grid.cells if cell not in board])):
            return None
        moved = board - {random.choice(loose)} | {random.choice(free)}
        if len(idle := idle_balls(box, moved)) <= len(loose) or random.random() < SETBACKS:
            board, loose = moved, idle
    return None


def hide(box: Box, seed: int | None, *, unique: bool) -> Board:
    """One seed hides the same board as in `solve`, unless that one must be passed over."""
    random, rivals, drawn = Random(seed), Rivals(box), []
    for _ in range(MOST_DRAWS):
        drawn.append(board := box.deal(random)[0])
        if not unique or rivals.one_of(board) is None:
            return board
    if (found := untwinned(box, min(drawn, key=len), rivals, random)) is None:
        raise bad_input("no_unique", draws=MOST_DRAWS, moves=MOST_MOVES, box=box.description)
    return found
