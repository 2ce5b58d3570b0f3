"""Compare estimates with exact figures, at each position of seeded games where both can be had.

The estimates are the coarsest that are ever shown: those held between two rays.
"""

from functools import partial
from random import Random
from statistics import mean

import numpy as np

from boite_noire._box.box import Box
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import Solver, played
from boite_noire._strategies.player import Player
from boite_noire._strategies.strategy import entropy

BOXES = [((8, 8), 12), ((10, 10), 6), ((10, 10), (4, 10)), ((12, 12), 8), ((10, 14), 11)]
GAMES = 2


def errors(box: Box, seed: int) -> list[tuple[float, float, float]]:
    """For each position: the mean and the largest error on a cell, and that on the count."""
    fire, found = partial(box.fire, box.deal(Random(seed))[0]), []
    positions = []
    played(
        deduce(box, (), seed),
        Solver(Player(entropy), fire),
        lambda t: positions.append(t.position()),
    )
    for estimate in positions:
        if not estimate.exact and (exact := estimate.counted()).exact:
            gaps = np.abs(np.subtract(estimate.probabilities(), exact.probabilities()))
            found.append((gaps.mean(), gaps.max(), abs(estimate.count / exact.count - 1)))
    return found


def main() -> None:
    print("| Box, balls | Positions | Mean error on a cell | Largest | Error on the count, mean |")
    print("|---|--:|--:|--:|--:|")
    for size, balls in BOXES:
        puzzles = [Box.of(rules, size, balls) for rules in ("left-turn", "classic")]
        found = [row for p in puzzles for seed in range(GAMES) for row in errors(p, seed)]
        if found:
            means, largest, counts = zip(*found, strict=True)
            name = f"{puzzles[0].grid}, {'-'.join(map(str, np.ravel(balls)))}"
            print(
                f"| {name} | {len(found)} | {mean(means):.4f} | {max(largest):.3f} "
                f"| {mean(counts):.1%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
