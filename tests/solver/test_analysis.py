"""What an `Analysis` answers on request."""

import pickle
from dataclasses import asdict

import pytest
from support import reference
from support.reference import box_of, fitting, some_shots

from boite_noire import Analysis, InputError, analyze
from boite_noire._deduction import budget

PUZZLE = box_of("classic", (3, 4), (1, 4))
OPTIONS = {"balls": (1, 4), "rules": "classic", "size": (3, 4)}
SHOTS = [(2, None), (5, None), (12, None)]


def test_open_ports_and_outcomes_are_those_of_brute_force():
    state, boards = analyze(SHOTS, **OPTIONS), fitting(PUZZLE, SHOTS)
    assert state.open_ports == reference.open_ports(PUZZLE, boards)
    assert state.outcomes(7) == pytest.approx(reference.chances(PUZZLE, boards, 7))


@pytest.mark.parametrize("held", ["listed", "unlisted", "thinned"])
def test_the_boards_that_fit_are_listed_once_each(held, monkeypatch):
    if held != "listed":
        monkeypatch.setattr(budget, "LISTED_CELLS", 0)
    for name in ("CHOOSING", "SHOWING", "ESTIMATING", "BUDGET") if held == "thinned" else ():
        monkeypatch.setattr(budget, name, 4)
    state = analyze(SHOTS, strategy="entropy", **OPTIONS)
    assert state.exact == (held != "thinned")
    assert sorted(map(sorted, state.boards(10**9))) == sorted(map(sorted, fitting(PUZZLE, SHOTS)))
    assert [len(state.boards(limit)) for limit in (0, 3)] == [0, 3]
    assert len(state.boards()[0]) == min(map(len, fitting(PUZZLE, SHOTS))) or not state.exact


@pytest.mark.parametrize(("limit", "message"), [(-1, "least"), (1.5, "whole"), (10**7, "fewer")])
def test_a_bad_limit_is_refused(limit, message):
    with pytest.raises(InputError, match=message):
        analyze([], 8, strategy=lambda position: 1).boards(limit)


def test_the_command_gives_the_same_boards_and_costs(cli):
    shots = some_shots(PUZZLE, 1, 3)
    command = "analyze", "-", "--size", "3x4", "--balls", "1-4", "--rules", "classic"
    printed = cli(*command, "--boards", 2, "--costs", "--json", stdin=str(shots)).json
    state = analyze(shots, **OPTIONS)
    assert [frozenset(map(tuple, board)) for board in printed["boards"]] == state.boards(2)
    assert [(cost["port"], cost["rays"]) for cost in printed["costs"]] == [*state.costs().items()]
    assert next(iter(state.costs())) == state.next
    assert "2 of the boards that fit" in cli(*command, "--boards", 2, stdin=str(shots)).out


def test_a_finished_game_has_no_costs():
    assert analyze([], 0).costs() == {}


def test_an_analysis_is_still_a_plain_value():
    state = analyze(SHOTS, strategy=lambda position: 1, **OPTIONS)
    assert pickle.loads(pickle.dumps(state)).open_ports == state.open_ports
    copy = Analysis(**asdict(state))
    assert copy == state
    with pytest.raises(InputError, match="not made by analyze"):
        copy.boards()


def test_an_analysis_does_not_deduce_again(monkeypatch):
    state = analyze([(2, 23), (5, None)], 6, strategy="entropy")
    monkeypatch.setattr(budget, "narrow_all", None)
    copy = pickle.loads(pickle.dumps(state))
    assert state.next in copy.open_ports
    assert sum(copy.outcomes(state.next).values()) == pytest.approx(1)
    assert len(copy.boards(5)) == 5
