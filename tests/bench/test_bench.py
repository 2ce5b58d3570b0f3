import subprocess
import sys
from collections import Counter
from functools import partial
from statistics import mean

import pytest
from support.marks import slow
from support.reference import FIXED_BOXES, RULES, all_exits, box, quiet

from boite_noire import solve
from boite_noire._bench.every_board import on_every_board
from boite_noire._bench.score import Score, student_95
from boite_noire._strategies.strategy import entropy, random
from boite_noire._table import walk, whole


def histogram(puzzle, strategy, seed=0, jobs=2):
    return sum(on_every_board(puzzle, strategy, seed, jobs, quiet), Counter())


@pytest.mark.parametrize(("rules", "total"), [("left-turn", 4_608_731), slow("classic", 4_357_467)])
def test_entropy_on_every_board_of_the_exercise(cli, rules, total):
    score = cli("bench", "--strategy", "entropy", "--rules", rules, "--json").json
    assert (score["boards"], score["total_rays"], score["exhaustive"]) == (635_376, total, True)
    assert score["mean"] == total / 635_376
    assert sum(int(rays) * n for rays, n in score["histogram"].items()) == total
    assert score["worst"] == max(map(int, score["histogram"]))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [*FIXED_BOXES, slow((6, 6), 3)])
def test_the_kernel_plays_entropy_as_python_does(rules, size, balls, monkeypatch):
    monkeypatch.setattr(walk, "ROWS_A_TASK", 50)
    puzzle = box(rules, size, balls)
    assert histogram(puzzle, entropy) == histogram(puzzle, partial(entropy))


@pytest.mark.parametrize("rules", RULES)
def test_a_bench_adds_up_the_games_that_solve_plays(rules):
    puzzle = box(rules, (3, 3), 3)
    games = (solve(partial(puzzle.fire, b), 3, rules=rules, size=(3, 3)) for b in all_exits(puzzle))
    assert histogram(puzzle, entropy) == Counter(game.rays for game in games)


@pytest.mark.slow
def test_the_kernel_plays_at_random_as_python_does():
    puzzle = box("classic", (3, 4), 3)

    def means(strategy):
        return [Score(histogram(puzzle, strategy, seed), True).mean for seed in range(60)]

    compiled = means(random)
    assert len(set(compiled)) > 20
    assert mean(compiled) == pytest.approx(mean(means(partial(random))), abs=0.05)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    puzzle = box(balls=3)
    alone = histogram(puzzle, random, 5, jobs=1)
    monkeypatch.setattr(walk, "ROWS_A_TASK", 300)
    assert histogram(puzzle, random, 5, jobs=3) == alone


@pytest.mark.slow
def test_cached_kernels_give_the_same_result_in_later_processes(cli):
    arguments = ["bench", "--size", "5x5", "--balls", "3", "--json"]
    expected = cli(*arguments).out
    for _ in range(2):
        command = [sys.executable, "-m", "boite_noire", *arguments]
        assert subprocess.check_output(command, text=True) == expected


@pytest.mark.slow
def test_random_games_estimate_the_exhaustive_mean(cli):
    settings = "bench", "--size", "5x5", "--balls", 3, "--seed", 1, "--json"
    score = cli(*settings, "--games", 1500).json
    low, high = score["confidence_interval"]
    assert (score["boards"], score["exhaustive"]) == (1500, False)
    assert low < cli(*settings).json["mean"] < high < low + 0.2


@pytest.mark.slow
def test_games_by_deduction_match_games_over_the_table(cli, monkeypatch):
    settings = "bench", "--size", "4x5", "--balls", 3, "--games", 30, "--seed", 1, "--json"
    over_the_table = cli(*settings, "--strategy", "random").json
    monkeypatch.setattr(whole, "TABLE_BYTES", 0)
    assert cli(*settings, "--strategy", "random").json == over_the_table


def test_the_confidence_interval():
    assert Score({4: 1, 6: 1, 8: 2}, False).interval == pytest.approx((3.453, 9.547), abs=0.005)
    assert Score({4: 1}, False).interval is None
    quantiles = [student_95(freedom) for freedom in (1, 3, 10, 1000)]
    assert quantiles == pytest.approx([12.706, 3.182, 2.228, 1.962], rel=0.002)
