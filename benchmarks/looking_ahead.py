"""Print the rays that `best` saves over `entropy` on boxes that have no shipped tree.

A small box is played on every board. On a large one, `bench --against` needs many hundreds of games
to see so small a difference, so this takes the luck out: wherever `best` turns from entropy's port
during a game, both ports are played out on every board left. Over a game those gains add up, on
average, to the rays saved.
"""

import argparse
import time
from functools import partial
from math import sqrt
from random import Random
from statistics import mean, stdev

from run import RULES

from boite_noire import bench
from boite_noire._bench.score import student_95
from boite_noire._box.box import Box
from boite_noire._deduction.deduce import deduce
from boite_noire._solver.loop import Solver, played
from boite_noire._strategies.by_name import BEST
from boite_noire._strategies.lookahead import played_out

SMALL = [((5, 6), 3), ((7, 8), 3), ((8, 9), 3), ((5, 5), 4), ((6, 6), 4), ((5, 5), 5)]
LARGE = [((8, 8), 6), ((8, 8), 8), ((8, 8), (3, 6)), ((10, 10), 5)]


def gain_in_a_game(box: Box, seed: int) -> float:
    fire = partial(box.fire, box.deal(Random(seed))[0])
    positions = []
    played(
        deduce(box, (), 0), Solver(BEST.load(box), fire), lambda t: positions.append(t.position())
    )
    gain = 0.0
    for position, (port, _) in zip(positions, positions[-1].shots, strict=False):
        greedy = position.most_telling()
        if greedy != port:
            costs = played_out(position, [greedy, port], position.count)
            gain += costs[greedy].mean - costs[port].mean
    return gain


def row(box: Box, games: int) -> str:
    if (box.size, box.balls) in LARGE:
        gains = [gain_in_a_game(box, seed) for seed in range(games)]
        margin = student_95(games - 1) * stdev(gains) / sqrt(games)
        return f"{games} games | {mean(gains):.2f} ± {margin:.2f} | |"
    start = time.process_time()
    score = bench("best", box.balls, rules=box.rules.name, size=box.size, against="entropy")
    saved, seconds = score.against.saved, time.process_time() - start
    share = saved / score.against.mean
    return f"All {score.boards:,} | {saved:.3f} ({share:.1%}) | {seconds:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--boxes", choices=["small", "large"], nargs="*", default=["small", "large"]
    )
    parser.add_argument("--games", type=int, default=12, help="on each large box")
    args = parser.parse_args()
    print(
        "| Box, balls | Rules | Boards | Rays saved a board | `bench`, s |\n|---|---|---|--:|--:|"
    )
    for size, balls in SMALL * ("small" in args.boxes) + LARGE * ("large" in args.boxes):
        for rules in RULES:
            box = Box.of(rules, size, balls)
            span = "-".join(map(str, balls)) if isinstance(balls, tuple) else balls
            print(f"| {size[0]}x{size[1]}, {span} | `{rules}` | {row(box, args.games)}", flush=True)


if __name__ == "__main__":
    main()
