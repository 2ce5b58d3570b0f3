"""Hide a board, on request one that has no twin."""

from random import Random

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import Board
from boite_noire._box.puzzle import Puzzle
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import deduce

MOST_DRAWS = 100


def with_every_ray(puzzle: Puzzle, board: Board) -> Deduced:
    """The board and its twins."""
    return deduce(puzzle, [(port, puzzle.fire(board, port)) for port in puzzle.grid.ports], 0)


def has_twin(puzzle: Puzzle, board: Board) -> bool:
    return len(with_every_ray(puzzle, board).certain()) < puzzle.grid.area


def hide(puzzle: Puzzle, seed: int | None, *, unique: bool) -> Board:
    """One seed hides the same board as in `solve`, unless that one must be passed over."""
    random = Random(seed)
    for _ in range(MOST_DRAWS):
        board = puzzle.deal(random)[0]
        if not (unique and has_twin(puzzle, board)):
            return board
    raise bad_input("no_unique", draws=MOST_DRAWS, puzzle=puzzle.description)
