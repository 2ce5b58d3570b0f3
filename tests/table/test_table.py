"""The table of every board's outcomes, against the plain tracer and known counts."""

import numpy as np
import pytest
from support import reference
from support.marks import slow
from support.reference import FIXED_BOXES, RULES, all_exits, box_of, fitting, quiet, some_shots

from boite_noire import analyze
from boite_noire._box import rules
from boite_noire._box.rules import Action, RuleSet, Spot
from boite_noire._table import fill
from boite_noire._table.jit import workers
from boite_noire._table.whole import whole_table


def outcome_table(box):
    exits = np.zeros((box.boards, box.row_bytes), np.uint8)
    with workers(2, quiet) as pool:
        fill.fill_table(exits, box, pool)
    return exits[:, : len(box.grid.ports)]


def assert_table_matches_tracer(box):
    balls = fill.balls_of(box, np.arange(box.boards))
    boards = [frozenset(box.grid.cells[place] for place in row) for row in balls]
    rows = [tuple(out or None for out in row) for row in outcome_table(box).tolist()]
    assert dict(zip(boards, rows, strict=True)) == all_exits(box)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [*FIXED_BOXES, slow((5, 5), 3), slow((2, 64), 1)])
def test_the_table_agrees_with_the_plain_tracer(rules, size, balls, monkeypatch):
    monkeypatch.setattr(fill, "ROWS_A_TASK", 37)
    assert_table_matches_tracer(box_of(rules, size, balls))


@pytest.mark.parametrize(
    ("rules", "balls", "boards", "answers", "with_twin"),
    [
        ("left-turn", 3, 41_664, 41_664, 0),
        ("left-turn", 4, 635_376, 635_204, 328),
        slow("left-turn", 5, 7_624_512, 7_594_031, 58_512),
        ("classic", 3, 41_664, 41_644, 40),
        slow("classic", 4, 635_376, 633_040, 4_532),
        slow("classic", 5, 7_624_512, 7_400_641, 397_964),
    ],
)
def test_known_counts_of_twins(rules, balls, boards, answers, with_twin):
    words = outcome_table(box_of(rules, balls=balls)).view(np.uint64)
    # Rows are told apart by a 64-bit digest: sorting them whole would take ten times as long.
    digests = np.zeros(len(words), np.uint64)
    for word in words.T:
        digests = (digests ^ word) * np.uint64(0x9E3779B97F4A7C15)
        digests ^= digests >> np.uint64(29)
    sizes = np.unique(digests, return_counts=True)[1]
    assert (len(words), len(sizes), sizes[sizes > 1].sum()) == (boards, answers, with_twin)


@pytest.mark.parametrize("rules", RULES)
def test_rows_of_the_table_agree_with_brute_force(rules):
    box = box_of(rules, (4, 4), 4)
    for seed in range(8):
        candidates, shots = whole_table(box, 1, quiet), some_shots(box, seed, seed // 2)
        for shot in shots:
            candidates = candidates.after(shot)
        boards = fitting(box, shots)
        assert candidates.count == len(boards)
        assert candidates.open_ports == reference.open_ports(box, boards)
        assert candidates.probabilities() == pytest.approx(reference.probabilities(box, boards))
        assert candidates.chances(6) == pytest.approx(reference.chances(box, boards, 6))


def test_a_third_rule_set_takes_one_function(monkeypatch):
    def right_turn(ball):
        if ball(Spot.HERE):
            return Action.ABSORB
        return Action.RIGHT if any(map(ball, rules.CORNERS)) else Action.STRAIGHT

    monkeypatch.setitem(rules.RULE_SETS, "right-turn", RuleSet("right-turn", right_turn))
    box = box_of("right-turn", (4, 4), 3)
    shots = some_shots(box, 1, 3)
    assert_table_matches_tracer(box)
    assert analyze(shots, 3, rules="right-turn", size=(4, 4)).candidates == len(fitting(box, shots))
