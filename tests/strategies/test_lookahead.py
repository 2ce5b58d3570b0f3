"""`best` and `safest` where they look ahead."""

from collections import Counter
from functools import partial
from random import Random

import numpy as np
import pytest
from support import reference
from support.marks import slow
from support.reference import RULES, all_exits, box_of, fitting, hidden, some_shots, unpruned

from boite_noire import ContradictionError, analyze, bench, solve, trace
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._bench.outline import branches, outline
from boite_noire._deduction import budget
from boite_noire._deduction.deduce import deduce
from boite_noire._game.coach import Coach
from boite_noire._solver.loop import Solver, played
from boite_noire._strategies import disorder, lookahead, small_search
from boite_noire._strategies.by_name import load_strategy
from boite_noire._strategies.player import Player
from boite_noire._strategies.playouts import playouts, sample_of
from boite_noire._strategies.strategy import entropy
from boite_noire._table.whole import whole_table
from boite_noire._views.crib import as_json


@pytest.fixture
def _every_stage(monkeypatch):
    """On a tiny box: entropy, then playouts on a sample, playouts on all, and the exact search."""
    monkeypatch.setattr(budget, "LISTED_CELLS", 2400)
    for name, value in {"WHOLE_UP_TO": 40, "SAMPLED": 30, "GAMES": 150, "SOLVED_UP_TO": 8}.items():
        monkeypatch.setattr(lookahead, name, value)


@pytest.mark.parametrize("balls", [3, (1, 3)])
@pytest.mark.parametrize("rules", [slow("left-turn"), "classic"])
def test_playouts_are_the_games_that_entropy_plays(rules, balls, monkeypatch):
    monkeypatch.setattr(disorder, "OUTCOMES_A_CHUNK", 300)
    box = box_of(rules, (3, 4), balls)
    start = deduce(box, (), 0)
    exits, weights = start.sample()
    for port, mean, worst in zip((2, 5), *playouts(exits, weights, [2, 5]), strict=True):
        rays = []
        for row in exits.tolist():
            answers = [None, *(outcome or None for outcome in row)]
            solver = Solver(Player(entropy), answers.__getitem__)
            rays.append(len(played(start.after((port, answers[port])), solver).shots))
        assert (mean, worst) == (pytest.approx(np.average(rays, weights=weights)), max(rays))


@pytest.mark.parametrize("rules", RULES)
def test_few_boards_are_played_as_well_as_can_be(rules):
    box = box_of(rules, (3, 3), 3)
    total, worst = (least(tuple(all_exits(box))) for least in unpruned(box))
    assert bench("best", 3, rules=rules, size=(3, 3)).total_rays == total
    assert bench("safest", 3, rules=rules, size=(3, 3)).worst == worst


def test_playouts_take_over_from_a_search_that_grows_too_large(monkeypatch):
    monkeypatch.setattr(small_search, "SOLVED_STEPS", 0)
    assert bench("best", 2, size=(3, 4), against="entropy").against.saved > 0


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.slow
def test_looking_ahead_beats_entropy(rules):
    options = {"balls": 4, "rules": rules, "size": (4, 4)}
    best, safest, greedy = (bench(name, **options) for name in ("best", "safest", "entropy"))
    assert best.total_rays < 0.985 * greedy.total_rays
    assert safest.worst < greedy.worst


@pytest.mark.usefixtures("_every_stage")
@pytest.mark.parametrize("name", ["best", "safest"])
@pytest.mark.slow
def test_bench_plays_the_games_of_solve_at_every_stage(name):
    box, options = box_of("classic", (3, 4), 3), {"rules": "classic", "size": (3, 4)}
    games = (solve(partial(box.fire, b), 3, strategy=name, **options) for b in all_exits(box))
    assert bench(name, 3, **options).histogram == Counter(game.rays for game in games)


def assert_the_same_advice(box, seed):
    options = {"balls": box.balls, "rules": box.rules.name, "size": box.size}
    shots = solve(partial(box.fire, hidden(box, seed)), seed=1, **options).shots
    coach = Coach(box, seed=2)
    for done, (port, _) in enumerate(shots):
        assert coach.advice(tuple(shots[:done])) == port
        assert analyze(shots[:done][::-1], seed=3, **options).next == port


@pytest.mark.usefixtures("_every_stage")
@pytest.mark.parametrize("balls", [4, slow((2, 4))])
def test_solve_analyze_and_hints_agree_whatever_the_seed_and_the_order(balls):
    assert_the_same_advice(box_of("classic", (4, 4), balls), 0)


@pytest.mark.slow
def test_they_agree_on_a_full_size_box():
    assert_the_same_advice(box_of("left-turn", (8, 8), 6), 1)


@pytest.mark.slow
@pytest.mark.usefixtures("_every_stage")
def test_they_agree_where_the_boards_are_thinned(monkeypatch):
    for name, most in {"CHOOSING": 60, "SHOWING": 60, "BUDGET": 4000}.items():
        monkeypatch.setattr(budget, name, most)
    assert_the_same_advice(box_of("classic", (5, 5), 6), 0)


def test_the_search_is_short_where_rays_set_boards_apart_one_by_one(monkeypatch):
    monkeypatch.setattr(small_search, "SOLVED_STEPS", 1000)
    position = deduce(box_of(balls=63), (), 0)
    assert lookahead.exact_search(position).cheapest(safest=False) in position.open_ports


def test_playouts_are_the_same_where_the_default_integer_has_32_bits(monkeypatch):
    exits, _ = deduce(box_of(size=(4, 4), balls=2), (), 0).sample()
    ports = [1, 2, 3]
    wide = playouts(exits, None, ports)
    monkeypatch.setattr(np, "arange", partial(np.arange, dtype=np.int32))
    monkeypatch.setattr(np, "intp", np.int32)
    with time_limit(TimeLimit(10)):
        assert np.array_equal(playouts(exits, None, ports), wide)


def test_a_sample_follows_the_weights_and_not_the_order():
    exits, weights = deduce(box_of(size=(3, 4), balls=(1, 2)), (), 0).sample()
    order = np.random.default_rng(0).permutation(len(exits))
    sample = sample_of(exits, weights, 1000)
    assert (sample == sample_of(exits[order], weights[order], 1000)).all()
    absorbed = np.average(exits[:, 0] == 0, weights=weights)
    assert (sample[:, 0] == 0).mean() == pytest.approx(absorbed, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("balls", [1, 2, 4])
def test_a_lying_box_is_caught_at_the_first_answer_that_cannot_be(balls):
    box, caught = box_of(balls=balls), 0
    for seed in range(6):
        random, shots = Random(seed), []

        def lie(port, random=random, shots=shots):
            shots.append((port, random.choice([None, *box.grid.ports])))
            return shots[-1][1]

        try:
            guess = solve(lie, balls).guess
        except ContradictionError:
            caught += 1
            assert deduce(box, shots[:-1], 0).count
        else:
            assert [(port, trace(guess, port)) for port, _ in shots] == shots
    assert caught


@pytest.mark.parametrize("balls", [2, slow(4), slow(5)])
def test_skipping_down_the_tree_plays_the_same_game(balls):
    box = box_of("classic", balls=balls)
    fire = partial(box.fire, hidden(box, 4))
    solver = Solver(load_strategy("best", box), fire)
    last = played(deduce(box, (), 0), solver, lambda trail: trail.position())
    assert solve(fire, balls, rules="classic").shots == list(last.shots)


@pytest.mark.parametrize("name", ["best", "entropy"])
@pytest.mark.parametrize("depth", [1, 2, slow(30)])
def test_a_tree_unfolds_by_levels_as_it_does_by_positions(name, depth):
    box = box_of("classic", (6, 6), 2)
    table, strategy = whole_table(box, 1, reference.quiet), load_strategy(name, box)
    assert as_json(branches(table, strategy, depth)) == as_json(outline(table, strategy, 0, depth))


def test_a_table_and_a_game_list_the_boards_in_the_same_order():
    box = box_of("classic", (3, 4), 3)
    shots = some_shots(box, 1, 1)
    table = whole_table(box, 1, reference.quiet).after(shots[0])
    assert table.boards(1000) == deduce(box, shots, 0).boards(1000)
    assert set(table.boards(1000)) == set(fitting(box, shots))
