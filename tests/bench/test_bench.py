import subprocess
import sys
from collections import Counter
from functools import partial
from random import Random
from statistics import mean, stdev

import pytest
from support.marks import slow
from support.reference import FIXED_BOXES, RULES, all_exits, box_of, quiet

from boite_noire import InputError, bench, outcome_table, solve, trace
from boite_noire._bench.every_board import on_every_board
from boite_noire._bench.score import Score, student_95
from boite_noire._strategies.player import Player
from boite_noire._strategies.strategy import entropy, random
from boite_noire._table import walk, whole


def histogram(box, strategy, seed=0, jobs=2):
    return sum(on_every_board(box, Player(strategy), seed, jobs, quiet), Counter())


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
    box = box_of(rules, size, balls)
    assert histogram(box, entropy) == histogram(box, partial(entropy))


@pytest.mark.parametrize("rules", RULES)
def test_a_bench_adds_up_the_games_that_solve_plays(rules):
    box = box_of(rules, (3, 3), 3)
    options = {"rules": rules, "size": (3, 3), "strategy": "entropy"}
    games = (solve(partial(box.fire, board), 3, **options) for board in all_exits(box))
    assert histogram(box, entropy) == Counter(game.rays for game in games)


@pytest.mark.slow
def test_the_kernel_plays_at_random_as_python_does():
    box = box_of("classic", (3, 4), 3)

    def means(strategy):
        return [Score(histogram(box, strategy, seed), True).mean for seed in range(60)]

    compiled = means(random)
    assert len(set(compiled)) > 20
    assert mean(compiled) == pytest.approx(mean(means(partial(random))), abs=0.05)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    box = box_of(balls=3)
    alone = histogram(box, random, 5, jobs=1)
    monkeypatch.setattr(walk, "ROWS_A_TASK", 300)
    assert histogram(box, random, 5, jobs=3) == alone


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
    assert Score({4: 1, 6: 1, 8: 2}, False).confidence_interval == pytest.approx(
        (3.453, 9.547), abs=0.005
    )
    assert Score({4: 1}, False).confidence_interval is None
    quantiles = [student_95(freedom) for freedom in (1, 3, 10, 1000)]
    assert quantiles == pytest.approx([12.706, 3.182, 2.228, 1.962], rel=0.002)


def first_port(position):
    return position.open_ports[0]


def test_the_library_gives_the_commands_figures(cli):
    options = "--size", "3x4", "--balls", 2, "--strategy", "entropy", "--against", "random"
    printed = cli("bench", *options, "--seed", 1, "--json").json
    score = bench("entropy", 2, size=(3, 4), against="random", seed=1)
    for key in ("boards", "total_rays", "mean", "worst", "exhaustive", "seed"):
        assert getattr(score, key) == printed[key]
    other = bench("random", 2, size=(3, 4), seed=1).mean
    assert printed["against"] == vars(score.against)
    assert (score.against.mean, score.against.confidence_interval) == (other, None)
    assert score.against.saved == pytest.approx(other - score.mean)
    assert f"{other - score.mean:.4f} a board" in cli("bench", *options, "--seed", 1).out


@pytest.mark.parametrize("balls", [2, (1, 3)], ids=["table", "deduction"])
def test_a_comparison_pairs_the_games_of_each_board(balls):
    box, ours, saved = box_of(size=(3, 4), balls=balls), [], []
    for number in range(11):
        fire = partial(box.fire, box.deal(Random(f"7 {number}"))[0])
        one, other = (solve(fire, balls, size=(3, 4), strategy=s) for s in (first_port, "entropy"))
        ours.append(one.rays)
        saved.append(other.rays - one.rays)
    # A lambda cannot go to another process, whatever `jobs` asks for.
    options = {"size": (3, 4), "games": 11, "against": "entropy", "seed": 7, "jobs": 2}
    score = bench(lambda position: first_port(position), balls, **options)
    margin = 2.228 * stdev(saved) / 11**0.5
    assert (score.histogram, margin > 0) == (Counter(ours), True)
    assert score.against.confidence_interval == pytest.approx(
        (mean(saved) - margin, mean(saved) + margin), abs=0.005
    )


@pytest.mark.slow
def test_a_comparison_is_the_same_in_one_process_and_in_several(cli):
    options = "bench", "--size", "4x4", "--balls", "2-3", "--games", 12, "--against", "random"
    alone, shared = (cli(*options, "--seed", 1, "--jobs", jobs).out for jobs in (1, 2))
    assert alone == shared
    assert "a board (estimate; 95% confidence interval" in alone


@pytest.mark.parametrize("progress", [None, True])
def test_the_library_shows_a_bar_only_when_watched_or_asked(capsys, progress):
    bench(first_port, 1, size=(3, 3), progress=progress)
    assert ("/9 boards" in capsys.readouterr().err) == bool(progress)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bench(balls=6), "games=N"),
        (lambda: bench(balls=(1, 2)), "games=N"),
        (lambda: bench(games=0), "games must be at least 1"),
        (lambda: bench(games=2.5), "games must be a whole number"),
        (lambda: outcome_table(8), "too many boards for a table"),
        (lambda: outcome_table((1, 2)), "not a range"),
    ],
)
def test_the_library_refuses_what_it_cannot_do(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("balls", [0, 2])
def test_the_outcome_table_is_the_plain_tracers(rules, balls):
    boards, exits = outcome_table(balls, rules=rules, size=(2, 3))
    assert boards.shape == (len({board.tobytes() for board in boards}), balls, 2)
    assert len(boards) == box_of(size=(2, 3), balls=balls).boards
    for board, row in zip(boards, exits.tolist(), strict=True):
        assert row == [trace(board, port, rules=rules, size=(2, 3)) or 0 for port in range(1, 11)]
