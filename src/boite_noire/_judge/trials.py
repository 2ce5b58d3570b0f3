"""Boards of few balls that put a tracer through every rule, in every direction."""

from collections.abc import Iterator
from itertools import combinations

from boite_noire._box.box import MOST_CELLS, Box
from boite_noire._box.grid import Board, Cell, Grid
from boite_noire._box.rules import Spot
from boite_noire._box.tracer import follow

PATCH = 3
"""The side of the square of cells that a rule can see."""


def patches(grid: Grid) -> list[list[Cell]]:
    """One in the middle of the grid, and one in each corner."""
    down, across = max(0, grid.rows - PATCH), max(0, grid.columns - PATCH)
    offsets = [(down // 2, across // 2), (0, 0), (0, across), (down, 0), (down, across)]
    return [
        [(r, c) for r, c in grid.cells if 0 < r - top <= PATCH and 0 < c - left <= PATCH]
        for top, left in dict.fromkeys(offsets)
    ]


def situations(box: Box, board: Board) -> Iterator[object]:
    """Wherever a ray meets a ball: its heading, and which spots hold balls or lie outside."""
    grid = box.grid
    # A ray along any other row or column meets no ball.
    rows, columns = ({cell[axis] + by for cell in board for by in (-1, 0, 1)} for axis in (0, 1))
    for (row, column), port in grid.port_at.items():
        if not (row in rows if 1 <= row <= grid.rows else column in columns):
            continue
        for step in follow(grid, box.rules, board, port).steps:
            if step.balls:
                squares = (spot.seen_from(step.cell, step.heading) for spot in Spot)
                yield step.heading, *(at in board if at in grid else None for at in squares)


def chosen_boards(box: Box) -> list[Board]:
    """No ball, each lone ball, then each cluster of two or three that shows a ray something new."""
    grid, areas = box.grid, patches(box.grid)
    lone = grid.cells if grid.area <= MOST_CELLS else sorted({c for area in areas for c in area})
    boards = [frozenset[Cell](), *(frozenset([cell]) for cell in lone)]
    seen = set[object]()
    for balls in (2, 3):
        for board in (frozenset(cells) for area in areas for cells in combinations(area, balls)):
            if new := set(situations(box, board)) - seen:
                seen |= new
                boards.append(board)
    return boards
