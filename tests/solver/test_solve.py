from functools import partial

import pytest
from support import reference
from support.marks import slow
from support.reference import EXAMPLE, RULES, SMALL_BOXES, TWINS, box_of, exits, fitting, hidden

import boite_noire
from boite_noire import InputError, StrategyError, analyze, solve, trace
from boite_noire._deduction import budget, unlisted


def play(box, board, **options):
    settings = {"rules": box.rules.name, "size": box.size}
    return solve(partial(box.fire, board), box.balls, **settings, **options)


def assert_a_perfect_ending(box, board, solution):
    for done, (port, outcome) in enumerate(solution.shots):
        assert outcome == box.fire(board, port)
        assert port in reference.open_ports(box, fitting(box, solution.shots[:done]))
    left = fitting(box, solution.shots)
    assert not reference.open_ports(box, left)
    assert solution.guess in left
    assert solution.candidates == len(left) or not solution.exact
    assert solution.certain_balls == frozenset.intersection(*left)
    assert solution.certain_empty == set(box.grid.cells).difference(*left)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("strategy", ["entropy", slow("random")])
@pytest.mark.parametrize(("size", "balls"), SMALL_BOXES)
def test_no_ray_is_wasted_and_none_is_missing(rules, strategy, size, balls):
    box = box_of(rules, size, balls)
    for seed in range(5):
        board = hidden(box, seed)
        assert_a_perfect_ending(box, board, play(box, board, strategy=strategy, seed=seed))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("give_up", [False, True])
@pytest.mark.parametrize(("size", "balls"), [((3, 3), 4), slow((4, 4), 5)])
def test_the_ending_is_exact_even_when_all_else_is_estimated(
    rules, give_up, size, balls, monkeypatch
):
    for name in ("CHOOSING", "SHOWING", "ESTIMATING", "BUDGET", "SAMPLE", "LISTED_CELLS"):
        monkeypatch.setattr(budget if hasattr(budget, name) else unlisted, name, 4)
    if give_up:
        # As on a large box where every proof that may be given up is.
        monkeypatch.setattr(budget.Deducer, "limit", lambda *_: budget.ProofLimit(0, 1))
    box = box_of(rules, size, balls)
    for seed in range(10):
        board = hidden(box, seed)
        assert_a_perfect_ending(box, board, play(box, board))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("size", "balls"),
    [
        *(((8, 8), n) for n in (0, 1, 4, 64)),
        *(slow((8, 8), n) for n in (8, 16, 32, 63)),
        slow((10, 10), 5),
    ],
)
def test_full_size_games(rules, size, balls):
    box = box_of(rules, size, balls)
    board = hidden(box, 2)
    solution = play(box, board)
    assert len(solution.guess) == balls
    assert exits(box, solution.guess) == exits(box, board)
    assert solution.certain_balls <= board
    assert not solution.certain_empty & board


def test_twins_are_counted_and_their_common_balls_named():
    solution = solve(partial(trace, TWINS[0]))
    assert solution.candidates == 2
    assert solution.guess in TWINS
    assert solution.certain_balls == TWINS[0] & TWINS[1]


def test_analyze_advises_what_solve_plays():
    shots = solve(partial(trace, EXAMPLE)).shots
    advice = [analyze(shots[:done]).next for done in range(len(shots) + 1)]
    assert advice == [*(port for port, _ in shots), None]


def test_a_seed_repeats_the_random_strategy():
    box = box_of(balls=2)
    games = [play(box, hidden(box, 0), strategy="random", seed=s).shots for s in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_what_a_strategy_is_shown():
    box, seen = box_of("classic", (3, 5), 3), []

    def last_open_port(position):
        seen.append(position)
        return position.open_ports[-1]

    solution = play(box, hidden(box, 1), strategy=last_open_port)
    assert len(seen) == solution.rays > 1
    for done, position in enumerate(seen):
        boards = fitting(box, solution.shots[:done])
        assert (position.rules, position.size, position.balls) == ("classic", (3, 5), 3)
        assert list(position.shots) == solution.shots[:done]
        assert (position.candidates, position.exact) == (len(boards), True)
        chances = reference.chances(box, boards, 2)
        assert position.outcomes(2) == pytest.approx(chances)
        flat = [p for row in position.probabilities for p in row]
        assert flat == pytest.approx(reference.probabilities(box, boards))


@pytest.mark.parametrize("port", [2, 0, 99, None, "3", 3.0])
def test_a_strategy_must_choose_an_open_port(port):
    with pytest.raises(StrategyError, match="not an open port"):
        solve(partial(trace, [(5, 5), (7, 7)]), 2, strategy=lambda position: port)


@pytest.mark.parametrize("answer", [0, 33, "absorbed"])
def test_a_box_must_answer_with_a_port_or_none(answer):
    with pytest.raises(InputError, match=r"fire\(\d+\) returned"):
        solve(lambda port: answer, 1)


def test_solve_takes_no_board():
    with pytest.raises(InputError, match="needs a function"):
        solve(EXAMPLE)


def test_the_package_shows_only_its_public_names():
    assert [name for name in dir(boite_noire) if name[0] != "_"] == sorted(boite_noire.__all__)
