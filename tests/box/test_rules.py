import json

import pytest
from support.reference import DATA, EXAMPLE, EXAMPLE_SHOTS, RULES, TWINS, box_of, exits, hidden

from boite_noire import InputError, trace
from boite_noire._box.tracer import follow


def test_the_exercises_seven_shots():
    assert [(port, trace(EXAMPLE, port)) for port, _ in EXAMPLE_SHOTS] == EXAMPLE_SHOTS


def test_the_same_shots_under_classic_rules():
    outcomes = [trace(EXAMPLE, port, rules="classic") for port, _ in EXAMPLE_SHOTS]
    assert outcomes == [23, None, 16, 4, 28, 10, None]


@pytest.mark.parametrize(
    ("port", "cells"),
    [(2, []), (31, [(4, 2), (4, 4)]), (6, [(6, 2), (4, 2)]), (26, [(7, 7), (7, 8)])],
)
def test_where_the_examples_rays_turn(port, cells):
    box = box_of()
    assert [step.cell for step in follow(box.grid, box.rules, EXAMPLE, port).turns] == cells


@pytest.mark.parametrize(("name", "games"), [("emacs-rays", 300), ("tatham-games", 60)])
def test_classic_rules_agree_with_other_programs(name, games):
    vectors = [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]
    assert len(vectors) == games
    for game in vectors:
        size = game["rows"], game["cols"]
        ports = range(1, 2 * sum(size) + 1)
        assert [trace(game["balls"], p, rules="classic", size=size) for p in ports] == game["exits"]


@pytest.mark.parametrize(
    ("board", "port", "outcome"),
    [
        pytest.param({(4, 3), (4, 5)}, 12, 12, id="between two balls"),
        pytest.param({(4, 3), (4, 4), (4, 5)}, 12, 11, id="a ball ahead does not stop a turn"),
        pytest.param({(3, 1), (4, 1)}, 3, None, id="absorption outranks the edge"),
        pytest.param(EXAMPLE, 4, 31, id="not reversible"),
    ],
)
def test_left_turn_choices(board, port, outcome):
    assert trace(board, port) == outcome


def test_known_twins_answer_alike():
    assert exits(box_of(), frozenset(TWINS[0])) == exits(box_of(), frozenset(TWINS[1]))


@pytest.mark.parametrize("rules", RULES)
def test_a_rule_set_is_reversible_exactly_if_it_says_so(rules):
    box = box_of(rules, (6, 7), (2, 12))
    answers = [exits(box, hidden(box, seed)) for seed in range(100)]
    found = all(a[out - 1] == port for a in answers for port, out in enumerate(a, 1) if out)
    assert found == box.rules.reversible


@pytest.mark.parametrize("rules", RULES)
def test_turning_the_board_turns_its_answers(rules):
    box = box_of(rules, (7, 7), (1, 12))
    for seed in range(50):
        board = hidden(box, seed)
        turned = frozenset((8 - column, row) for row, column in board)
        expected = [out and (out + 6) % 28 + 1 for out in exits(box, board)]
        assert list(exits(box, turned)) == expected[-7:] + expected[:-7]


def test_the_largest_box():
    assert trace([], 256, size=(64, 64)) == 65


@pytest.mark.parametrize(
    ("board", "port", "options", "message"),
    [
        ([], 0, {}, "port 0 does not exist: 8x8 has ports 1 to 32"),
        ([], 33, {}, "port 33"),
        ([], "3", {}, "port '3'"),
        ([], True, {}, "port True"),
        ([(0, 1)], 1, {}, r"cell \(0,1\) is outside"),
        ([(1, 9)], 1, {}, r"cell \(1,9\) is outside"),
        ([(2, 2), [2, 2]], 1, {}, r"cell \(2,2\) is given twice"),
        ([(1.5, 2)], 1, {}, "a cell is a pair"),
        ([], 1, {"rules": "modern"}, "unknown rules 'modern'"),
        ([], 1, {"size": (0, 8)}, "size 0x8 is out of range"),
        ([], 1, {"size": (8, 65)}, "size 8x65 is out of range"),
        ([], 1, {"size": 8}, "a size is a pair"),
    ],
)
def test_bad_arguments(board, port, options, message):
    with pytest.raises(InputError, match=message):
        trace(board, port, **options)
