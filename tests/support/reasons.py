"""Seeded games and their steps, and the boards to check them against."""

from functools import cache
from itertools import islice
from random import Random

from boite_noire._deduction.deduce import deduce
from boite_noire._game.state import Game
from boite_noire._reasons.chain import explain
from boite_noire._reasons.desk import MOST_EFFORT, Desk
from boite_noire._reasons.known import cells_of
from boite_noire._reasons.several_rays import HardSteps
from support.reference import fitting, hidden, some_shots


@cache
def chains(box, games, fewest=2):
    cases = [
        some_shots(box, seed, min(fewest + seed % 6, 4 * box.grid.rows)) for seed in range(games)
    ]
    return [(shots, explain(deduce(box, shots, 0))) for shots in cases]


@cache
def with_hard_ones(box, games):
    """A small box seldom needs a hard step, so some are also asked for where easy ones exist."""
    steps = [step for _, (chain, _) in chains(box, games) for step in chain]
    for shots, (_, rest) in chains(box, games)[:5]:
        hard = HardSteps(Desk(box, shots, rest.certain), MOST_EFFORT)
        for find in (hard.many_ways, hard.dead_ends, hard.cross_checks, hard.suppositions):
            steps += islice(find(), 1)
    return steps


@cache
def giving(box, shot):
    return set(fitting(box, [shot] if shot else []))


def boards_with(box, known, shots=()):
    balls, empty = (set(cells_of(box.grid, cells)) for cells in known)
    boards = giving(box, None).intersection(*(giving(box, shot) for shot in shots))
    return {board for board in boards if balls <= board and not empty & board}


def played(box, seed, rays):
    game = Game(box, hidden(box, seed))
    for port in Random(seed).sample(box.grid.ports, rays):
        if port not in game.known:
            game.fire(port)
    return game


def certain_cells(game):
    boards = fitting(game.box, game.shots)
    return {c for c in game.box.grid.cells if len({c in board for board in boards}) == 1}
