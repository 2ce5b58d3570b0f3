import subprocess
import sys
from collections import Counter
from functools import partial
from statistics import mean

import numpy as np
import pytest
from support import reference
from support.reference import FIXED_BOXES, RULES, all_exits, box, fitting, some_shots

from boite_noire import analyze, solve
from boite_noire._bench.every_board import on_every_board
from boite_noire._bench.score import Score, student_95
from boite_noire._box import rules
from boite_noire._box.rules import Action, RuleSet, Spot
from boite_noire._strategies.strategy import entropy, random
from boite_noire._table import fill, walk, whole
from boite_noire._table.jit import workers
from boite_noire._table.whole import whole_table


def quiet():
    """Takes the notice that a kernel is being compiled."""


def histogram(puzzle, strategy, seed=0, jobs=2):
    return sum(on_every_board(puzzle, strategy, seed, jobs, quiet), Counter())


def outcome_table(puzzle):
    exits = np.zeros((puzzle.boards, puzzle.row_bytes), np.uint8)
    with workers(2, quiet) as pool:
        fill.fill_table(exits, puzzle, pool)
    return exits[:, : len(puzzle.grid.ports)]


def assert_table_matches_tracer(puzzle):
    balls = fill.balls_of(puzzle, np.arange(puzzle.boards))
    boards = [frozenset(puzzle.grid.cells[place] for place in row) for row in balls]
    rows = [tuple(out or None for out in row) for row in outcome_table(puzzle).tolist()]
    assert dict(zip(boards, rows, strict=True)) == all_exits(puzzle)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [*FIXED_BOXES, ((5, 5), 3), ((2, 64), 1)])
def test_the_table_agrees_with_the_plain_tracer(rules, size, balls, monkeypatch):
    monkeypatch.setattr(fill, "ROWS_A_TASK", 37)
    assert_table_matches_tracer(box(rules, size, balls))


@pytest.mark.parametrize(
    ("rules", "balls", "boards", "answers", "with_twin"),
    [
        ("left-turn", 3, 41_664, 41_664, 0),
        ("left-turn", 4, 635_376, 635_204, 328),
        ("left-turn", 5, 7_624_512, 7_594_031, 58_512),
        ("classic", 3, 41_664, 41_644, 40),
        ("classic", 4, 635_376, 633_040, 4_532),
        ("classic", 5, 7_624_512, 7_400_641, 397_964),
    ],
)
def test_known_counts_of_twins(rules, balls, boards, answers, with_twin):
    words = outcome_table(box(rules, balls=balls)).view(np.uint64)
    # Rows are told apart by a 64-bit digest: sorting them whole would take ten times as long.
    digests = np.zeros(len(words), np.uint64)
    for word in words.T:
        digests = (digests ^ word) * np.uint64(0x9E3779B97F4A7C15)
        digests ^= digests >> np.uint64(29)
    sizes = np.unique(digests, return_counts=True)[1]
    assert (len(words), len(sizes), sizes[sizes > 1].sum()) == (boards, answers, with_twin)


@pytest.mark.parametrize(("rules", "total"), [("left-turn", 4_608_731), ("classic", 4_357_467)])
def test_entropy_on_every_board_of_the_exercise(cli, rules, total):
    score = cli("bench", "--strategy", "entropy", "--rules", rules, "--json").json
    assert (score["boards"], score["total_rays"], score["exhaustive"]) == (635_376, total, True)
    assert score["mean"] == total / 635_376
    assert sum(int(rays) * n for rays, n in score["histogram"].items()) == total
    assert score["worst"] == max(map(int, score["histogram"]))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [*FIXED_BOXES, ((6, 6), 3)])
def test_the_kernel_plays_entropy_as_python_does(rules, size, balls, monkeypatch):
    monkeypatch.setattr(walk, "ROWS_A_TASK", 50)
    puzzle = box(rules, size, balls)
    assert histogram(puzzle, entropy) == histogram(puzzle, partial(entropy))


@pytest.mark.parametrize("rules", RULES)
def test_a_bench_adds_up_the_games_that_solve_plays(rules):
    puzzle = box(rules, (3, 4), 3)
    games = (solve(partial(puzzle.fire, b), 3, rules=rules, size=(3, 4)) for b in all_exits(puzzle))
    assert histogram(puzzle, entropy) == Counter(game.rays for game in games)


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


@pytest.mark.parametrize("rules", RULES)
def test_rows_of_the_table_agree_with_brute_force(rules):
    puzzle = box(rules, (4, 4), 4)
    for seed in range(8):
        candidates, shots = whole_table(puzzle, 1, quiet), some_shots(puzzle, seed, seed // 2)
        for shot in shots:
            candidates = candidates.after(shot)
        boards = fitting(puzzle, shots)
        assert candidates.count == len(boards)
        assert candidates.open_ports == reference.open_ports(puzzle, boards)
        assert candidates.probabilities() == pytest.approx(reference.probabilities(puzzle, boards))
        assert candidates.chances(6) == pytest.approx(reference.chances(puzzle, boards, 6))


def test_a_third_rule_set_takes_one_function(monkeypatch):
    def right_turn(ball):
        if ball(Spot.HERE):
            return Action.ABSORB
        return Action.RIGHT if any(map(ball, rules.CORNERS)) else Action.STRAIGHT

    monkeypatch.setitem(rules.RULE_SETS, "right-turn", RuleSet("right-turn", right_turn))
    puzzle = box("right-turn", (4, 4), 3)
    shots = some_shots(puzzle, 1, 3)
    assert_table_matches_tracer(puzzle)
    assert analyze(shots, 3, rules="right-turn", size=(4, 4)).candidates == len(
        fitting(puzzle, shots)
    )


def test_cached_kernels_give_the_same_result_in_later_processes(cli):
    arguments = ["bench", "--size", "5x5", "--balls", "3", "--json"]
    expected = cli(*arguments).out
    for _ in range(2):
        command = [sys.executable, "-m", "boite_noire", *arguments]
        assert subprocess.check_output(command, text=True) == expected


def test_random_games_estimate_the_exhaustive_mean(cli):
    settings = "bench", "--size", "5x5", "--balls", 3, "--seed", 1, "--json"
    score = cli(*settings, "--games", 1500).json
    low, high = score["confidence_interval"]
    assert (score["boards"], score["exhaustive"]) == (1500, False)
    assert low < cli(*settings).json["mean"] < high < low + 0.2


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
