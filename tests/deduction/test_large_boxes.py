"""Boxes where proofs may be put off and figures estimated, and where deduction must give up."""

import json
from itertools import combinations
from random import Random

import numpy as np
import pytest
from support import reference
from support.endless import endless_command, make_endless
from support.marks import slow
from support.reference import RULES, box_of, fitting, hidden, some_shots
from support.terminal import at_terminal, finish, posix

from boite_noire import UnfinishedError, analyze, solve, trace
from boite_noire._base import time_limit
from boite_noire._deduction import budget, sat, unlisted
from boite_noire._deduction.deduce import deduce


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("share", "seen"), [slow(1, {None}), (0.5, {None, True, False})])
def test_what_is_claimed_holds_when_proofs_are_given_up(rules, share, seen, monkeypatch):
    allows, random, verdicts = sat.Formula.allows, Random(0), set()

    def giving_up(formula, assumed, conflicts=None):
        """No proof is hard on a box that brute force can check, so chance decides."""
        if conflicts is None:
            return allows(formula, assumed)
        verdicts.add(verdict := None if random.random() < share else allows(formula, assumed))
        return verdict

    monkeypatch.setattr(sat.Formula, "allows", giving_up)
    for name in ("CHOOSING", "SHOWING", "ESTIMATING", "BUDGET"):
        monkeypatch.setattr(budget, name, 8)
    monkeypatch.setattr(unlisted, "SAMPLE", 4)
    monkeypatch.setattr(
        budget.Deducer, "limit", lambda *_: budget.ProofLimit(conflicts=1, failures=2)
    )
    box, put_off = box_of(rules, (4, 4), (3, 4)), 0
    for seed in range(30):
        shots = some_shots(box, seed)
        candidates, boards = deduce(box, shots, seed).refined(), fitting(box, shots)
        open_ports = set(reference.open_ports(box, boards))
        assert set(candidates.open_ports) <= open_ports
        assert bool(candidates.open_ports) == bool(open_ports)
        assert not open_ports & set(candidates.closed_ports)
        for place, ball in candidates.certain().items():
            assert {box.grid.cells[place] in board for board in boards} == {ball}
        assert candidates.guess() in boards
        put_off += set(candidates.open_ports) < open_ports
    assert put_off
    assert verdicts == seen


def test_the_prover_gives_up_at_its_limit_and_only_then():
    formula = sat.Formula()
    pigeons = [formula.new(7) for _ in range(8)]
    for holes in pigeons:
        formula.add(*holes)
    for one, other in combinations(pigeons, 2):
        for mine, yours in zip(one, other, strict=True):
            formula.add(-mine, -yours)
    assert formula.allows([], 2) is None
    assert formula.allows([], 10**9) is False


@pytest.mark.parametrize("rules", [slow("left-turn"), "classic"])
@pytest.mark.parametrize(
    ("size", "balls"),
    [((9, 9), (3, 5)), slow((10, 10), (4, 10)), slow((12, 12), 8), slow((64, 64), 1)],
)
def test_a_game_on_a_large_box(rules, size, balls):
    box = box_of(rules, size, balls)
    board = hidden(box, 0)
    found = solve(lambda port: box.fire(board, port), balls, rules=rules, size=size)
    assert len(found.guess) in box.counts
    assert box.telling_ports(found.guess, board) == []
    assert found.certain_balls <= board
    assert not found.certain_empty & board


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_estimates_on_a_range_are_close_to_the_exact_figures(rules, monkeypatch):
    box = box_of(rules, (10, 10), (4, 6))
    shots = [(port, box.fire(hidden(box, 3), port)) for port in (3, 14, 26, 37)]
    exact = analyze(shots, (4, 6), rules=rules, size=(10, 10))
    for name in ("CHOOSING", "SHOWING", "ESTIMATING"):
        monkeypatch.setattr(budget, name, 1000)
    monkeypatch.setattr(budget.Deducer, "counted", lambda self, knowledge: knowledge)
    estimate = analyze(shots, (4, 6), rules=rules, size=(10, 10), seed=1)
    assert (exact.exact, estimate.exact) == (True, False)
    assert np.abs(np.subtract(estimate.probabilities, exact.probabilities)).mean() < 0.02


def test_a_range_draws_the_count_first():
    box, random = box_of("classic", (8, 8), (3, 6)), Random(0)
    counts = [len(box.deal(random)[0]) for _ in range(4000)]
    assert [counts.count(n) for n in range(3, 7)] == pytest.approx([1000] * 4, rel=0.1)
    assert analyze([], (3, 6)).probabilities[0][0] == pytest.approx(4.5 / 64)


@pytest.mark.slow
def test_time_runs_out_with_the_shots_and_what_they_proved(monkeypatch):
    board, fired = {(2, 2), (5, 7), (9, 3)}, []

    class Clock:
        """Each ray takes a minute, and thinking none."""

        monotonic = staticmethod(lambda: 60 * len(fired))

    def fire(port):
        fired.append((port, trace(board, port, size=(10, 10))))
        return fired[-1][1]

    monkeypatch.setattr(time_limit, "time", Clock)
    with pytest.raises(UnfinishedError, match="within 150 s") as caught:
        solve(fire, 3, size=(10, 10), time=150)
    assert (list(caught.value.shots), len(fired)) == (fired, 3)
    assert caught.value.certain_balls <= board
    assert caught.value.certain_empty
    assert not caught.value.certain_empty & board


@pytest.mark.parametrize(
    ("options", "message"),
    [("5x4 3 0.1", "within 0.1 s"), ("64x64 300 600", "cannot hold this many boards")],
)
def test_solve_gives_what_is_known_and_status_1(cli, options, message, monkeypatch):
    make_endless("_solver.loop.played", monkeypatch.setattr)
    size, balls, seconds = options.split()
    game = "solve", "--size", size, "--balls", balls, "--time", seconds, "--seed", 1
    status, out, err = cli(*game, "--json")
    report = json.loads(out)
    assert (status, message in err, report["unfinished"], report["guess"]) == (1, True, True, None)
    assert len(report["real"]) == int(balls)
    assert cli(*game, "--output", "report").status == 1
    assert cli("trace", "report", 1, "--json").json["real"] == report["real"]


@pytest.mark.slow
def test_the_provers_memory_is_bounded(cli, monkeypatch):
    monkeypatch.setattr(sat, "MOST_CLAUSES", 100)
    status, out, err = cli(
        "analyze", "-", "--size", "12x12", "--balls", 12, stdin="4 H 20 H 9 H 2 44"
    )
    assert (status, "memory budget" in err, "FIRED: 20 ABSORBED" in out) == (1, True, True)


def test_a_contradiction_is_told_even_if_it_cannot_be_diagnosed(cli, monkeypatch):
    monkeypatch.setattr(sat, "MOST_CLAUSES", 100)
    status, _, err = cli("analyze", "-", stdin="2 23\n2 H")
    assert (status, "no board fits" in err, "a smaller set may conflict" in err) == (1, True, True)


@pytest.mark.slow
def test_a_dialogue_and_a_bench_run_out_of_time_too(cli):
    options = "--size", "12x20", "--balls", 15, "--time", 0
    status, out, err = cli("play", *options, stdin="5\nhint\n9\ngive up\n")
    assert (status, (out + err).count("did not finish"), "rays fired: 2" in out) == (0, 2, True)
    status, out, _ = cli("assist", "--json", *options)
    assert (status, json.loads(out)["unfinished"]) == (1, True)
    assert cli("bench", "--games", 1, *options)[::2] == (
        1,
        "boite-noire: deduction did not finish within 0 s; --time allows more\n",
    )


def test_a_wide_box_fits_80_columns(cli):
    out = cli("analyze", "-", "--size", "12x20", "--balls", 2, stdin="1 52").out
    out += cli("assist", "--size", "12x20", "--balls", 2, stdin="1 52\nshow").out
    assert "<1" in out.rpartition("column")[2]
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.slow
@posix
def test_long_thinking_shows_that_it_is_alive(tmp_path):
    (shots := tmp_path / "shots").write_text("2 23\n5 H")
    command = endless_command("_cli.commands.one_game.deduce")
    child = at_terminal("analyze", str(shots), command=command)
    child.expect(r"thinking \[00:0")
    child.sendintr()
    assert finish(child)[0] == 130
