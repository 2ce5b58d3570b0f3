"""The exercise's example, and brute force with the plain tracer to check the fast code against."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from math import comb
from pathlib import Path
from random import Random

from boite_noire._box.puzzle import Puzzle

DATA = Path(__file__).parents[1] / "data"
RULES = ["left-turn", "classic"]
EXAMPLE = frozenset({(5, 3), (8, 1), (8, 6), (8, 7)})
EXAMPLE_CELLS = "5,3 8,1 8,6 8,7"
EXAMPLE_SHOTS = [(2, 23), (5, None), (16, 16), (31, 29), (6, 4), (10, 10), (26, 25)]
TWINS = [{(1, 1), (1, 3), (1, 5), (8, 3)}, {(1, 1), (1, 5), (8, 1), (8, 3)}]

FIXED_BOXES = [
    ((1, 1), 0),
    ((1, 1), 1),
    ((1, 5), 2),
    ((4, 1), 1),
    ((2, 2), 4),
    ((3, 3), 4),
    ((3, 5), 3),
    ((4, 4), 4),
    ((4, 4), 13),
    ((5, 4), 2),
    ((9, 8), 1),
]
SMALL_BOXES = [*FIXED_BOXES, ((3, 4), (1, 4)), ((3, 3), (0, 9))]


def exits(puzzle, board):
    return tuple(puzzle.fire(board, port) for port in puzzle.grid.ports)


@cache
def all_exits(puzzle):
    """The plain tracer is slow, so a test is cheapest on a box that another test has used."""
    if len(puzzle.counts) > 1:
        tables = (all_exits(replace(puzzle, counts=range(n, n + 1))) for n in puzzle.counts)
        return {board: row for table in tables for board, row in table.items()}
    boards = map(frozenset, combinations(puzzle.grid.cells, puzzle.counts[0]))
    return {board: exits(puzzle, board) for board in boards}


def fitting(puzzle, shots):
    table = all_exits(puzzle)
    return [board for board in table if all(table[board][p - 1] == out for p, out in shots)]


def open_ports(puzzle, boards):
    table = all_exits(puzzle)
    return tuple(p for p in puzzle.grid.ports if len({table[b][p - 1] for b in boards}) > 1)


def weights(puzzle, boards):
    priors = [1 / comb(puzzle.grid.area, len(board)) for board in boards]
    total = sum(priors)
    return {board: prior / total for board, prior in zip(boards, priors, strict=True)}


def probabilities(puzzle, boards):
    weight = weights(puzzle, boards)
    return [sum(weight[b] for b in boards if cell in b) for cell in puzzle.grid.cells]


def chances(puzzle, boards, port):
    found = {}
    for board, weight in weights(puzzle, boards).items():
        outcome = all_exits(puzzle)[board][port - 1]
        found[outcome] = found.get(outcome, 0) + weight
    return found


def hidden(puzzle, seed):
    return puzzle.deal(Random(seed))[0]


def some_shots(puzzle, seed, number=None):
    """True shots at a random board."""
    random, board, ports = Random(seed), hidden(puzzle, seed), puzzle.grid.ports
    number = random.randint(0, min(6, len(ports))) if number is None else number
    return [(port, puzzle.fire(board, port)) for port in random.sample(ports, number)]


def quiet():
    """Takes the notice that a kernel is being compiled."""


def box(rules="left-turn", size=(8, 8), balls=4):
    return Puzzle.of(rules, size, balls)


@cache
def unpruned(puzzle):
    """Two functions of a tuple of boards: its least total, and its least worst case."""
    table = all_exits(puzzle)

    def ways(boards):
        for port in open_ports(puzzle, boards):
            parts = {}
            for board in boards:
                parts.setdefault(table[board][port - 1], []).append(board)
            yield [tuple(part) for part in parts.values()]

    @cache
    def total(boards):
        return min((len(boards) + sum(map(total, way)) for way in ways(boards)), default=0)

    @cache
    def worst(boards):
        return min((1 + max(map(worst, way)) for way in ways(boards)), default=0)

    return total, worst
