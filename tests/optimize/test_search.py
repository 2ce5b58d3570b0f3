"""The compiled search against an unpruned one."""

import numpy as np
import pytest
from support.reference import RULES, all_exits, box, exits, fitting, hidden, some_shots, unpruned

from boite_noire._optimize import engine, openings
from boite_noire._optimize.classes import classes_of
from boite_noire._optimize.engine import Engine
from boite_noire._optimize.symmetry import first_ports, symmetries
from boite_noire._optimize.tasks import (
    BUILD,
    FIT,
    IMPROVE,
    INFINITE,
    PROVE,
    Effort,
    StoppedError,
    Task,
)

BOXES = [
    ((1, 1), 0),
    ((1, 1), 1),
    ((1, 6), 2),
    ((2, 2), 1),
    ((2, 3), 3),
    ((2, 4), 2),
    ((3, 3), 2),
    ((3, 3), 3),
    ((3, 3), 5),
    ((3, 4), 2),
    ((3, 4), 3),
    ((4, 4), 2),
    ((4, 3), 9),
]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), BOXES)
@pytest.mark.parametrize("whole_up_to", [3, 1000], ids=["by line", "by part"])
def test_optimize_agrees_with_an_unpruned_search(cli, rules, size, balls, whole_up_to, monkeypatch):
    monkeypatch.setattr(openings, "WHOLE_UP_TO", whole_up_to)
    puzzle = box(rules, size, balls)
    total, worst = (least(tuple(all_exits(puzzle))) for least in unpruned(puzzle))
    settings = "--rules", rules, "--size", puzzle.grid, "--balls", balls, "--json"
    for objective, key, least in (("mean", "total_rays", total), ("worst", "worst", worst)):
        # At the lowest effort it is the proof that must find the best tree.
        found = cli("optimize", *settings, "--objective", objective, "--effort", 1).json
        assert (found[key], found["lower_bound"], found["proven"]) == (least, least, True)
        replayed = cli("verify", found["file"], "--json").json
        assert (replayed["total_rays"], replayed["worst"]) == (found["total_rays"], found["worst"])


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("few", [0, 48], ids=["general", "vectors"])
@pytest.mark.parametrize("cache_bytes", [64, 10**6], ids=["full cache", "roomy cache"])
def test_every_cutoff_gives_the_optimum_or_a_true_bound(rules, few, cache_bytes, monkeypatch):
    monkeypatch.setattr(engine, "FEW", few)
    puzzle = box(rules, (4, 4), 4)
    total, worst = unpruned(puzzle)
    worker, checked = Engine(puzzle, classes_of(puzzle), cache_bytes), 0
    for seed in range(40):
        shots = some_shots(puzzle, seed, 2)
        boards = tuple(fitting(puzzle, shots))
        if len(boards) > 250:
            continue
        path, least, rays = tuple((p, out or 0) for p, out in shots), total(boards), worst(boards)
        for cutoff in (least // 2, least * 9 // 10, least - 1, least):
            assert cutoff <= worker.do(Task(PROVE, path, 0, cutoff)).value <= least
        for cutoff in (least + 1, INFINITE):
            assert worker.do(Task(PROVE, path, 0, cutoff)).value == least
        fits = [worker.do(Task(FIT, path, 0, n)).value for n in range(8)]
        assert fits == [n >= rays for n in range(8)]
        checked += len(boards) > 48
    assert checked >= 5


@pytest.mark.parametrize("rules", RULES)
def test_a_box_with_more_than_32_ports(rules):
    puzzle = box(rules, (2, 16), 2)
    total, worst = unpruned(puzzle)
    worker, checked = Engine(puzzle, classes_of(puzzle), 10**6), 0
    for seed in range(30):
        shots = some_shots(puzzle, seed, 4)
        boards, path = tuple(fitting(puzzle, shots)), tuple((p, out or 0) for p, out in shots)
        if 3 < len(boards) <= 14:
            assert worker.do(Task(PROVE, path, 0, INFINITE)).value == total(boards)
            fits = [worker.do(Task(FIT, path, 0, worst(boards) - less)).value for less in (0, 1)]
            assert fits == [1, 0]
            checked += 1
    assert checked >= 3


@pytest.mark.parametrize(
    ("rules", "size", "count", "firsts"),
    [
        ("left-turn", (5, 5), 4, 5),
        ("left-turn", (3, 6), 2, 9),
        ("classic", (5, 5), 8, 3),
        ("classic", (3, 6), 4, 5),
    ],
)
def test_symmetries_carry_boards_to_boards(rules, size, count, firsts):
    puzzle = box(rules, size, 3)
    answers = {tuple(out or 0 for out in row) for row in all_exits(puzzle).values()}
    maps = symmetries(puzzle)
    assert (len({tuple(moves) for moves in maps}), len(first_ports(puzzle))) == (count, firsts)
    for seed in range(30):
        row = exits(puzzle, hidden(puzzle, seed))
        for moves in maps:
            moved = {moves[port]: moves[out or 0] for port, out in enumerate(row, 1)}
            assert tuple(moved[port] for port in puzzle.grid.ports) in answers


def test_twins_are_merged_into_weighted_classes():
    rows, weight = classes_of(box("classic", balls=3))
    assert (len(rows), len(np.unique(rows, axis=0)), weight.sum()) == (41_644, 41_644, 41_664)


def test_a_tree_costs_what_was_promised_whatever_the_cache_holds():
    puzzle, effort = box("classic", (6, 6), 3), Effort(40, 8, 2)
    warm, cold = (Engine(puzzle, classes_of(puzzle), size) for size in (10**7, 64))
    promised = warm.do(Task(IMPROVE, (), 0, effort=effort)).value
    built = [worker.do(Task(BUILD, (), 0, effort=effort)) for worker in (warm, cold)]
    assert (built[0].value, built[0].tree) == (promised, built[1].tree)
    assert promised < warm.do(Task(IMPROVE, (), 0, effort=Effort(2))).value


def test_a_stopped_engine_gives_no_result():
    puzzle = box(balls=2)
    worker = Engine(puzzle, classes_of(puzzle), 10**6)
    worker.stop()
    with pytest.raises(StoppedError):
        worker.do(Task(PROVE, (), 0, INFINITE))


@pytest.mark.parametrize(
    ("rules", "balls", "total", "worst"),
    [
        ("left-turn", 1, 162, 4),
        ("classic", 1, 148, 4),
        ("left-turn", 2, 7905, 5),
        ("classic", 2, 7260, 5),
        ("classic", 3, 209_760, 8),
    ],
)
def test_known_optima_of_8x8(cli, rules, balls, total, worst):
    command = "optimize", "--rules", rules, "--balls", balls, "--json"
    mean, safest = cli(*command).json, cli(*command, "--objective", "worst").json
    assert (mean["total_rays"], safest["worst"]) == (total, worst)
    assert mean["proven"]
    assert safest["proven"]
    assert safest["total_rays"] < 1.02 * total
