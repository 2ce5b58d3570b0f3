from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from support.marks import slow
from support.reference import EXAMPLE_SHOTS, RULES, box_of, fitting, some_shots

from boite_noire import ContradictionError, analyze, solve
from boite_noire._deduction import contradiction


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("grid", [(3, 3), slow((3, 4))], ids=str)
def test_a_diagnosis_agrees_with_brute_force(rules, grid):
    box, sizes = box_of(rules, grid, 3), set()
    other = box_of(next(name for name in RULES if name != rules), grid, 3)
    for seed in range(40):
        shots = some_shots(Random(seed).choice([other, box_of(rules, grid, (1, 6))]), seed, 7)
        if fitting(box, shots):
            continue
        diagnosis = contradiction.diagnose(box, shots, box.grid.area)
        size = len(diagnosis.culprits)
        assert diagnosis.smallest
        assert set(diagnosis.culprits) <= set(shots)
        assert not fitting(box, diagnosis.culprits)
        assert all(fitting(box, fewer) for fewer in combinations(shots, size - 1))
        assert diagnosis.other_rules == [other.rules.name] * bool(fitting(other, shots))
        any_count = replace(box, counts=range(box.grid.area + 1))
        assert diagnosis.other_counts == sorted({len(b) for b in fitting(any_count, shots)})
        sizes.add(size)
    assert len(sizes) >= 3


def test_one_port_with_two_outcomes():
    with pytest.raises(ContradictionError, match=r"(?s)shot 1.*shot 4") as caught:
        analyze([*EXAMPLE_SHOTS[:3], (2, None)])
    assert caught.value.shots == ((2, 23), (2, None))


def test_the_other_rule_set_is_suggested():
    with pytest.raises(ContradictionError, match="would fit the left-turn rules"):
        analyze(EXAMPLE_SHOTS, rules="classic")


def test_another_number_of_balls_is_suggested():
    with pytest.raises(ContradictionError, match=r"would fit with 4-\d+ balls"):
        analyze(EXAMPLE_SHOTS, balls=3)


def test_a_contradiction_among_too_many_boards_to_hold():
    with pytest.raises(ContradictionError) as caught:
        analyze([(4, None), (12, None), (20, 5), (28, 5)], balls=20, rules="classic")
    assert caught.value.shots == ((20, 5), (28, 5))


def test_nothing_unproven_is_claimed_when_time_runs_out(monkeypatch):
    monkeypatch.setattr(contradiction, "SECONDS", -1)
    with pytest.raises(ContradictionError, match="best found") as caught:
        analyze(EXAMPLE_SHOTS, balls=3)
    assert "would fit" not in str(caught.value)
    assert list(caught.value.shots) == EXAMPLE_SHOTS


def test_a_box_that_gives_an_impossible_answer():
    with pytest.raises(ContradictionError):
        solve(lambda port: None, balls=1)
