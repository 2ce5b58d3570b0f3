"""The compiled search against an unpruned one."""

from itertools import product

import numpy as np
import pytest
from support.marks import slow
from support.reference import RULES, all_exits, box_of, exits, fitting, hidden, some_shots, unpruned

from boite_noire._box.box import MOST_CELLS
from boite_noire._box.grid import Grid
from boite_noire._box.symmetry import lowest_alike, symmetries
from boite_noire._optimize import engine, hardness, mean, openings, search
from boite_noire._optimize.classes import classes_of
from boite_noire._optimize.counting import size_bound
from boite_noire._optimize.engine import Engine
from boite_noire._optimize.kernels.intrinsics import LOCAL_ITEMS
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
from boite_noire._proof.cover import open_ports
from boite_noire._proof.plain import PlainSearch
from boite_noire._strategies.tree_file import read_plan

BOXES = [
    ((1, 1), 0),
    ((1, 1), 1),
    ((1, 6), 2),
    ((2, 2), 1),
    ((2, 3), 3),
    slow((2, 4), 2),
    ((3, 3), 2),
    slow((3, 3), 3),
    slow((3, 3), 5),
    slow((3, 4), 2),
    slow((3, 4), 3),
    slow((4, 4), 2),
    slow((4, 3), 9),
]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), BOXES)
@pytest.mark.parametrize("whole_up_to", [3, 1000], ids=["by line", "by part"])
def test_optimize_agrees_with_an_unpruned_search(cli, rules, size, balls, whole_up_to, monkeypatch):
    monkeypatch.setattr(openings, "WHOLE_UP_TO", whole_up_to)
    monkeypatch.setattr(mean, "STEPPED_FROM", whole_up_to)
    box = box_of(rules, size, balls)
    total, worst = (least(tuple(all_exits(box))) for least in unpruned(box))
    settings = "--rules", rules, "--size", box.grid, "--balls", balls, "--json"
    for objective, key, least in (("mean", "total_rays", total), ("worst", "worst", worst)):
        # At the lowest effort it is the proof that must find the best tree.
        found = cli("optimize", *settings, "--objective", objective, "--effort", 0).json
        assert (found[key], found["lower_bound"], found["proven"]) == (least, least, True)
        replayed = cli("verify", found["file"], "--all", "--json").json
        assert (replayed["lower_bound"], replayed["proven"]) == (least, True)
        assert replayed["proof"]["reproved"] == replayed["proof"]["claims"]
        assert (replayed["total_rays"], replayed["worst"]) == (found["total_rays"], found["worst"])


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "most"), [((3, 3), 30), slow((4, 4), 250)])
@pytest.mark.parametrize("few", [0, engine.FEW], ids=["general", "vectors"])
@pytest.mark.parametrize("cache_bytes", [64, 10**6], ids=["full cache", "roomy cache"])
def test_every_cutoff_gives_the_optimum_or_a_true_bound(
    rules, size, most, few, cache_bytes, monkeypatch
):
    monkeypatch.setattr(engine, "FEW", few)
    box = box_of(rules, size, size[0])
    total, worst = unpruned(box)
    worker, checked = Engine(box, classes_of(box), cache_bytes), 0
    for seed in range(40):
        shots = some_shots(box, seed, size[0] - 2)
        boards = tuple(fitting(box, shots))
        if len(boards) > most:
            continue
        path, least, rays = tuple((p, out or 0) for p, out in shots), total(boards), worst(boards)
        for cutoff in (least // 2, least * 9 // 10, least - 1, least):
            assert cutoff <= worker.do(Task(PROVE, path, 0, cutoff)).value <= least
        for cutoff in (least + 1, INFINITE):
            assert worker.do(Task(PROVE, path, 0, cutoff)).value == least
        fits = [worker.do(Task(FIT, path, 0, n)).value for n in range(8)]
        assert fits == [n >= rays for n in range(8)]
        checked += len(boards) > most // 5
    assert checked >= 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "size", "balls"),
    [
        ("left-turn", (6, 6), 3),
        ("classic", (6, 6), 3),
        ("left-turn", (5, 7), 3),
        ("classic", (4, 6), 5),
        ("classic", (2, 9), 3),
        ("left-turn", (3, 14), 2),
    ],
)
def test_every_line_agrees_with_the_plain_search_on_larger_groups(rules, size, balls):
    """These are large enough for the cache, its symmetries and the narrowed outcomes to act."""
    box = box_of(rules, size, balls)
    classes = classes_of(box)
    table, worker, checked = classes.exits(box), Engine(box, classes, 10**7), 0
    for seed in range(200):
        path = tuple((p, out or 0) for p, out in some_shots(box, seed, 1 + seed % 3))
        rows = table[np.all([table[:, p - 1] == out for p, out in path], axis=0)]
        if not 100 < len(rows) < 200 or (checked := checked + 1) > 2:
            continue
        plain = PlainSearch(rows.tolist())
        for port in open_ports(rows):
            least = plain.total_after(port)
            for cutoff in (least * 9 // 10, least - 1, least):
                assert cutoff <= worker.do(Task(PROVE, path, port, cutoff)).value <= least
            assert worker.do(Task(PROVE, path, port, least + 1)).value == least
            for rays in range(2, 8):
                assert worker.do(Task(FIT, path, port, rays)).value == plain.finishes_after(
                    port, rays
                )
    assert checked


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [((3, 3), 3), slow((4, 4), 3), slow((2, 5), 4)])
def test_the_hardest_classes_refute_only_what_the_whole_group_refutes(
    rules, size, balls, monkeypatch
):
    monkeypatch.setattr(engine, "SUBSETS_FROM", 0)
    monkeypatch.setattr(hardness, "FEWEST", 2)
    box = box_of(rules, size, balls)
    classes = classes_of(box)
    table, worker, spared = classes.exits(box), Engine(box, classes, 10**6), 0
    for seed in range(10):
        path = tuple((p, out or 0) for p, out in some_shots(box, seed, 1))
        rows = table[table[:, path[0][0] - 1] == path[0][1]]
        plain = PlainSearch(rows.tolist())
        for port, rays in product(open_ports(rows), range(1, 7)):
            task = Task(FIT, path, port, rays)
            assert worker.do(task).value == plain.finishes_after(port, rays)
            spared += worker._fails_on_a_subset(task, classes.fitting(path))
    assert spared >= 20


@pytest.mark.parametrize("rules", RULES)
def test_hardness_is_the_same_under_every_symmetry(rules):
    box = box_of(rules, (4, 4), 3)
    rows = classes_of(box).rows
    scores = sum(hardness.trials(box, rows)).tolist()
    by_row = dict(zip(map(tuple, rows[:, :16].tolist()), scores, strict=True))
    assert len(set(scores)) > 20
    for moved, (row, score) in product(symmetries(box), by_row.items()):
        shots = sorted((moved[port], moved[end]) for port, end in enumerate(row, 1))
        assert by_row[tuple(end for _, end in shots)] == score


@pytest.mark.parametrize("rules", RULES)
def test_the_bound_from_a_size_never_passes_the_least_total(rules):
    for box in (box_of(rules, (1, 7), 1), box_of(rules, (3, 3), 3)):
        total, _ = unpruned(box)
        rows = classes_of(box).rows[:, : len(box.grid.ports)]
        tallies = [np.unique(column, return_counts=True)[1] for column in rows.T]
        limits = max(map(len, tallies)), len(rows) - min(map(max, tallies))
        assert len(rows) <= size_bound(len(rows), *limits) <= total(tuple(all_exits(box)))
    assert size_bound(5, 2, 1) == 5 + 4 + 3 + 2


@pytest.mark.parametrize(("rules", "size"), [("left-turn", (4, 5)), ("classic", (4, 4))])
def test_a_symmetry_only_reorders_the_words_of_a_groups_key(rules, size):
    box = box_of(rules, size, 3)
    classes = classes_of(box)
    keys = engine.class_keys(box, classes.rows)

    def words(port, outcome):
        return keys[classes.fitting(((port, outcome),))].sum(axis=0, dtype=np.uint32).tolist()

    moved = [words(moves[2], moves[0]) for moves in symmetries(box)]
    assert len({tuple(key) for key in moved}) == len(moved)
    assert len({tuple(sorted(key)) for key in moved}) == 1
    assert not set(words(2, 0)) & set(words(1, 0))


def test_a_playout_is_not_shared_with_its_mirror_image():
    box, effort = box_of("classic", (6, 6), 3), Effort(14)
    warm = Engine(box, classes_of(box), 10**7)
    for moves in symmetries(box):
        task = Task(BUILD, ((moves[2], 0),), 0, effort=effort)
        assert warm.do(task).tree == Engine(box, classes_of(box), 64).do(task).tree


def test_a_task_that_outgrows_its_stack_starts_again_with_more(monkeypatch):
    box = box_of("classic", (5, 5), 3)
    tasks = [Task(BUILD, (), 0, effort=Effort(40, 4, 2)), Task(PROVE, (), 1, INFINITE)]
    tasks += [Task(FIT, (), 0, rays) for rays in range(4, 9)]
    roomy = [Engine(box, classes_of(box), 10**6).do(task)[::2] for task in tasks]
    monkeypatch.setattr(engine, "STACK", 3)
    for task, expected in zip(tasks, roomy, strict=True):
        worker = Engine(box, classes_of(box), 10**6)
        assert worker.do(task)[::2] == expected
        assert worker._scratch(0).room > 4 * box.boards + engine.SPARE


def test_the_stack_arrays_fit_every_box_that_may_be_searched_and_no_other_is_taken():
    grids = (Grid(min(64, MOST_CELLS // side), side) for side in range(1, 65))
    assert max(len(grid.ports) for grid in grids) + 2 <= LOCAL_ITEMS
    with pytest.raises(ValueError, match="too short for 168 ports"):
        Engine(box_of(size=(20, 64), balls=0), classes_of(box_of(size=(2, 2), balls=0)), 64)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_a_box_with_more_than_32_ports(rules):
    box = box_of(rules, (2, 16), 2)
    total, worst = unpruned(box)
    worker, checked = Engine(box, classes_of(box), 10**6), 0
    for seed in range(30):
        shots = some_shots(box, seed, 4)
        boards, path = tuple(fitting(box, shots)), tuple((p, out or 0) for p, out in shots)
        if 3 < len(boards) <= 14:
            assert worker.do(Task(PROVE, path, 0, INFINITE)).value == total(boards)
            fits = [worker.do(Task(FIT, path, 0, worst(boards) - less)).value for less in (0, 1)]
            assert fits == [1, 0]
            checked += 1
    assert checked >= 3


@pytest.mark.parametrize(
    ("rules", "size", "count", "firsts"),
    [
        slow("left-turn", (5, 5), 4, 5),
        ("left-turn", (3, 6), 2, 9),
        slow("classic", (5, 5), 8, 3),
        ("classic", (3, 6), 4, 5),
    ],
)
def test_symmetries_carry_boards_to_boards(rules, size, count, firsts):
    box = box_of(rules, size, 3)
    answers = {tuple(out or 0 for out in row) for row in all_exits(box).values()}
    maps = symmetries(box)
    assert (len({tuple(moves) for moves in maps}), len(set(lowest_alike(box, ()).values()))) == (
        count,
        firsts,
    )
    for seed in range(30):
        row = exits(box, hidden(box, seed))
        for moves in maps:
            moved = {moves[port]: moves[out or 0] for port, out in enumerate(row, 1)}
            assert tuple(moved[port] for port in box.grid.ports) in answers


@pytest.mark.slow
def test_twins_are_merged_into_weighted_classes():
    classes = classes_of(box_of("classic", balls=3))
    rows, weight = classes.rows, classes.weight
    assert (len(rows), len(np.unique(rows, axis=0)), weight.sum()) == (41_644, 41_644, 41_664)


def test_a_tree_costs_what_was_promised_whatever_the_cache_holds():
    box, effort = box_of("classic", (6, 6), 3), Effort(40, 8, 2)
    warm, cold = (Engine(box, classes_of(box), size) for size in (10**7, 64))
    promised = warm.do(Task(IMPROVE, (), 0, effort=effort)).value
    built = [worker.do(Task(BUILD, (), 0, effort=effort)) for worker in (warm, cold)]
    assert (built[0].value, built[0].tree) == (promised, built[1].tree)
    assert promised < warm.do(Task(IMPROVE, (), 0, effort=Effort(2))).value


@pytest.mark.parametrize("most", [2, 30, 220])
def test_polishing_keeps_the_top_of_a_tree_and_solves_what_lies_below(cli, most, monkeypatch):
    box = box_of("classic", (3, 4), 3)
    total, _ = unpruned(box)
    monkeypatch.setattr(search, "GREEDY", Effort(2))
    command = "optimize", "--rules", "classic", "--size", "3x4", "--balls", 3, "--effort", 0
    greedy = cli(*command, "--no-proof", "--output", "s.tree", "--json").json["total_rays"]
    tree = read_plan("s.tree").tree

    def expected(shots):
        boards, (port, _) = fitting(box, shots), tree.locate(shots)
        if len(boards) <= most or port is None:
            return total(tuple(boards))
        outcomes = {all_exits(box)[board][port - 1] for board in boards}
        return len(boards) + sum(expected([*shots, (port, out)]) for out in outcomes)

    polished = cli(*command, "--polish", most, "--output", "s.tree", "--json").json["total_rays"]
    assert polished == expected([]) == cli("verify", "s.tree", "--json").json["total_rays"]
    assert (polished < greedy) == (most > 2)
    assert cli(*command, "--polish", most, "--objective", "worst").status == 2


def test_a_proof_of_depth_goes_straight_on_from_an_earlier_tree(cli, monkeypatch):
    box = box_of("classic", (3, 4), 3)
    least = unpruned(box)[1](tuple(all_exits(box)))
    monkeypatch.setattr(search, "GREEDY", Effort(2))
    monkeypatch.setattr("boite_noire._optimize.worst.WorstSearch.improve", None)
    command = "optimize", "--rules", "classic", "--size", "3x4", "--balls", 3, "--effort", 0
    command += "--objective", "worst", "--output", "s.tree", "--json"
    assert cli(*command, "--no-proof").json["worst"] > least
    found = cli(*command).json
    assert (found["worst"], found["proven"]) == (least, True)
    assert cli("verify", "s.tree", "--json").json["worst"] == least


def test_a_stopped_engine_gives_no_result():
    box = box_of(balls=2)
    worker = Engine(box, classes_of(box), 10**6)
    worker.stop()
    with pytest.raises(StoppedError):
        worker.do(Task(PROVE, (), 0, INFINITE))


@pytest.mark.parametrize(
    ("rules", "balls", "total", "worst"),
    [
        ("left-turn", 1, 162, 4),
        ("classic", 1, 148, 4),
        slow("left-turn", 2, 7905, 5),
        slow("classic", 2, 7260, 5),
        slow("left-turn", 3, 226_073, 8),
        slow("classic", 3, 209_760, 8),
    ],
)
def test_known_optima_of_8x8(cli, rules, balls, total, worst):
    command = "optimize", "--rules", rules, "--balls", balls, "--json"
    mean, safest = cli(*command).json, cli(*command, "--objective", "worst").json
    assert (mean["total_rays"], safest["worst"]) == (total, worst)
    assert mean["proven"]
    assert safest["proven"]
    assert safest["total_rays"] < 1.02 * total
