"""The exercise's example, and brute force with the plain tracer to check the fast code against."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from math import comb
from pathlib import Path
from random import Random

from boite_noire._box.box import Box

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


def exits(box, board):
    return tuple(box.fire(board, port) for port in box.grid.ports)


@cache
def all_exits(box):
    """The plain tracer is slow, so a test is cheapest on a box that another test has used."""
    if len(box.counts) > 1:
        tables = (all_exits(replace(box, counts=range(n, n + 1))) for n in box.counts)
        return {board: row for table in tables for board, row in table.items()}
    boards = map(frozenset, combinations(box.grid.cells, box.counts[0]))
    return {board: exits(box, board) for board in boards}


def fitting(box, shots):
    table = all_exits(box)
    return [board for board in table if all(table[board][p - 1] == out for p, out in shots)]


def open_ports(box, boards):
    table = all_exits(box)
    return tuple(p for p in box.grid.ports if len({table[b][p - 1] for b in boards}) > 1)


def weights(box, boards):
    priors = [1 / comb(box.grid.area, len(board)) for board in boards]
    total = sum(priors)
    return {board: prior / total for board, prior in zip(boards, priors, strict=True)}


def probabilities(box, boards):
    weight = weights(box, boards)
    return [sum(weight[b] for b in boards if cell in b) for cell in box.grid.cells]


def chances(box, boards, port):
    found = {}
    for board, weight in weights(box, boards).items():
        outcome = all_exits(box)[board][port - 1]
        found[outcome] = found.get(outcome, 0) + weight
    return found


def hidden(box, seed):
    return box.deal(Random(seed))[0]


def some_shots(box, seed, number=None):
    """True shots at a random board."""
    random, board, ports = Random(seed), hidden(box, seed), box.grid.ports
    number = random.randint(0, min(6, len(ports))) if number is None else number
    return [(port, box.fire(board, port)) for port in random.sample(ports, number)]


def quiet():
    """Takes the notice that a kernel is being compiled."""


def box_of(rules="left-turn", size=(8, 8), balls=4):
    return Box.of(rules, size, balls)


@cache
def unpruned(box):
    """Two functions of a tuple of boards: its least total, and its least worst case."""
    table = all_exits(box)

    def ways(boards):
        for port in open_ports(box, boards):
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
