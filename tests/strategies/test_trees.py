"""Strategy files, the shipped trees, `verify`, `tree`, and advice off the tree."""

import hashlib
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from support import reference
from support.marks import slow
from support.reference import DATA, RULES, all_exits, box_of, exits, fitting, some_shots, unpruned

from boite_noire import InputError, analyze, solve
from boite_noire._deduction.deduce import deduce
from boite_noire._strategies.by_name import shipped_plan
from boite_noire._strategies.costs import costs
from boite_noire._strategies.lookahead import played_out
from boite_noire._strategies.replay import replay, solved
from boite_noire._strategies.tree import Tree
from boite_noire._strategies.tree_file import decode_plan, encode_plan, read_plan

STORED = DATA / "format-1-search" / "classic-5x6-3-mean.tree"
NO_TREE = Tree.from_preorder(b"")
SHIPPED = [(rules, balls) for rules in RULES for balls in range(1, 6)]


def saved(plan, **changes):
    Path("s.tree").write_bytes(encode_plan(replace(plan, **changes)))
    return "s.tree"


@pytest.mark.parametrize(("rules", "balls"), [p if p[1] < 3 else slow(*p) for p in SHIPPED])
@pytest.mark.parametrize("name", ["best", "safest"])
def test_shipped_trees_do_what_they_claim(cli, rules, balls, name):
    plan = shipped_plan(box_of(rules, balls=balls), "mean" if name == "best" else "worst")
    score = cli("verify", name, "--rules", rules, "--balls", balls, "--json").json
    assert (score["total_rays"], score["worst"]) == (plan.total_rays, plan.worst)


@pytest.mark.parametrize(
    ("rules", "totals", "worsts"),
    [
        ("left-turn", [162, 7905, 226_073, 4_457_873, 66_339_179], [4, 5, 8, 10, 13]),
        ("classic", [148, 7260, 209_760, 4_246_332, 65_468_432], [4, 5, 8, 11, 14]),
    ],
)
def test_shipped_trees_have_these_figures(rules, totals, worsts):
    for balls, total in enumerate(totals, 1):
        best, safest = (shipped_plan(box_of(rules, balls=balls), o) for o in ("mean", "worst"))
        assert (best.total_rays, safest.worst) == (total, worsts[balls - 1])
        assert best.proven == safest.proven == (balls < 5)


@pytest.mark.parametrize(("rules", "balls"), SHIPPED)
def test_solve_follows_the_shipped_tree(rules, balls):
    box = box_of(rules, balls=balls)
    plan, board = shipped_plan(box, "worst"), reference.hidden(box, 1)
    game = solve(partial(box.fire, board), balls, rules=rules, strategy="safest")
    assert exits(box, game.guess) == exits(box, board)
    assert game.rays <= plan.worst
    for done, (port, _) in enumerate(game.shots):
        assert plan.tree.locate(tuple(game.shots[:done]))[0] in (port, *[None] * plan.compact)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [("5x5", 3), ("6x6", 2)])
@pytest.mark.parametrize("name", ["best", "safest"])
@pytest.mark.slow
def test_the_small_presets_have_proven_trees(cli, rules, size, balls, name):
    options = "--rules", rules, "--size", size, "--balls", balls, "--jobs", 1, "--json"
    assert cli("verify", name, "--all", *options).json["proven"]


def test_bench_uses_the_best_tree_by_default(cli):
    assert cli("bench", "--balls", 3, "--json").json["total_rays"] == 226_073


@pytest.mark.parametrize("compact", [[], ["--compact"]], ids=["whole", "compact"])
@pytest.mark.slow
def test_solve_bench_and_verify_agree_on_a_strategy_file(cli, compact):
    box = box_of("classic", (3, 4), 3)
    found = cli("optimize", "--size", "3x4", "--balls", 3, "--rules", "classic", "--json", *compact)
    path = Path(found.json["file"])
    options = {"rules": "classic", "size": (3, 4), "strategy": path}
    games = Counter(solve(partial(box.fire, b), 3, **options).rays for b in all_exits(box))
    for command in (["verify", path], ["bench", "--strategy", path]):
        score = cli(*command, "--json").json
        assert score["histogram"] == {str(rays): n for rays, n in games.items()}
        assert score["total_rays"] == found.json["total_rays"]


@pytest.mark.slow
def test_compacting_shrinks_a_tree_and_changes_nothing(cli):
    settings = "optimize", "--size", "5x6", "--balls", 3, "--rules", "classic"
    cli(*settings, "--output", "whole.tree", "--no-proof", "--effort", 3)
    Path("short.tree").write_bytes(Path("whole.tree").read_bytes())
    cli(*settings, "--output", "short.tree", "--no-proof", "--effort", 1, "--compact")
    assert len(read_plan("short.tree").tree) < len(read_plan("whole.tree").tree) / 2
    trees = [
        cli("tree", "--strategy", name, "--json").json for name in ("whole.tree", "short.tree")
    ]
    assert trees[0] == trees[1]


def test_a_strategy_file_of_format_1_still_plays(cli):
    assert cli("verify", STORED, "--json").json["total_rays"] == read_plan(STORED).total_rays
    assert cli("solve", "--strategy", STORED, "--json").json["size"] == [5, 6]


def test_verify_loads_nothing_of_the_search():
    command = [sys.executable, "-X", "importtime", "-m", "boite_noire", "verify", str(STORED)]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "_strategies.replay" in imported
    assert not re.search(r"numba|_optimize\.(?!options|tasks|sole_use)|_table\.(?!whole)", imported)


def test_verify_names_a_board_on_which_the_tree_stops_early(cli):
    plan = read_plan(STORED)
    last = np.arange(len(plan.tree)) == len(plan.tree) - 1
    status, _, err = cli("verify", saved(plan, tree=plan.tree.without(last)))
    cells = [(int(r), int(c)) for r, c in re.findall(r"\((\d),(\d)\)", err)]
    port = int(re.search(r"port (\d+)", err)[1])
    assert status == 1
    assert plan.box.fire(frozenset(cells[:3]), port) != plan.box.fire(frozenset(cells[3:]), port)


def test_verify_catches_a_wasted_ray_and_a_false_total(cli):
    plan = read_plan(STORED)
    ports = plan.tree.port.copy()
    ports[1] = ports[0]
    wasteful = Tree(ports, plan.tree.outcome, plan.tree.children)
    status, _, err = cli("verify", saved(plan, tree=wasteful))
    assert (status, "is already known" in err) == (1, True)
    status, _, err = cli("verify", saved(plan, total_rays=plan.total_rays - 1, lower_bound=0))
    assert (status, "the file claims" in err) == (1, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-40], "cut short or altered"),
        (lambda data: data.replace(b'"balls": 3', b'"balls": 4'), "cut short or altered"),
        (lambda data: data.replace(b"strategy 1", b"strategy 2"), "format version 2"),
        (lambda data: b"my notes", "not a strategy file"),
    ],
)
@pytest.mark.parametrize("command", [["verify"], ["solve", "--strategy"], ["optimize", "--output"]])
def test_a_damaged_strategy_file_is_refused_and_left_alone(cli, change, message, command):
    Path("s.tree").write_bytes(data := change(STORED.read_bytes()))
    status, _, err = cli(*command, "s.tree")
    assert (status, Path("s.tree").read_bytes()) == (2, data)
    assert message in err


def test_a_strategy_file_for_another_box_is_refused(cli):
    status, _, err = cli("solve", "--strategy", STORED, "--balls", 4)
    assert (status, "is a strategy for 5x6, 3 balls" in err) == (2, True)


def test_damage_under_a_fresh_checksum_never_crashes():
    random, body, refused = Random(0), STORED.read_bytes()[:-32], 0
    for _ in range(500):
        at = random.randrange(260)
        data = body[:at] + random.choice([b"", b"9", b"-", b'"', b"[", b"\xff"]) + body[at + 1 :]
        try:
            decode_plan(data + hashlib.sha256(data).digest())
        except InputError:
            refused += 1
    assert refused > 400


@pytest.mark.parametrize("strategy", ["best", "safest", "entropy"])
@pytest.mark.slow
def test_the_json_tree_can_be_followed_to_the_end(cli, strategy):
    box, options = box_of("classic", balls=2), ("--rules", "classic", "--balls", 2, "--json")
    root, total = cli("tree", "--strategy", strategy, *options).json, 0
    for answers in all_exits(box).values():
        node = root
        while node:
            total += 1
            node = node["then"].get(str(answers[node["fire"] - 1] or "absorbed"))
    assert total == cli("bench", "--strategy", strategy, *options).json["total_rays"]


def test_the_crib(cli):
    whole = cli("tree", "--balls", 1).out
    assert len(set(re.findall(r"found (\(\d,\d\))", whole))) == 64
    assert "…" not in whole
    assert whole == cli("tree", "--balls", 1, "--depth", 4).out
    assert re.search(
        r"\n├ absorbed: … \(\d+ boards\)\n├", cli("tree", "--balls", 2, "--depth", 1).out
    )
    assert cli("tree", "--depth", 1, "--json").json["more"] is True


@pytest.mark.parametrize("rules", RULES)
def test_replaying_no_tree_is_entropy(cli, rules):
    table = all_exits(box_of(rules, (4, 4), 4))
    matrix = np.array([[out or 0 for out in row] for row in table.values()], np.uint8)
    histogram = sum(
        (solved(level, i) for i, level in enumerate(replay(matrix, NO_TREE))), Counter()
    )
    options = "--size", "4x4", "--rules", rules, "--strategy", "entropy", "--json"
    expected = cli("bench", *options).json["histogram"]
    assert {str(rays): n for rays, n in histogram.items()} == expected


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.slow
def test_costs_of_small_sets_are_exact_and_playouts_never_beat_them(rules):
    box, checked = box_of(rules, (4, 4), 4), 0
    total, worst = unpruned(box)
    for seed in range(12):
        shots = some_shots(box, seed, 3)
        candidates = deduce(box, shots, 0)
        if candidates.count > 70:
            continue
        for port, cost in zip(
            candidates.open_ports, costs(candidates, candidates.open_ports), strict=True
        ):
            parts = [
                tuple(fitting(box, [*shots, (port, o or None)])) for o in candidates.chances(port)
            ]
            assert cost.exact
            assert cost.mean == pytest.approx(1 + sum(map(total, parts)) / candidates.count)
            assert cost.worst == 1 + max(map(worst, parts))
            assert played_out(candidates, [port], 100)[port].mean >= cost.mean - 1e-9
            checked += 1
    assert checked > 30


@pytest.mark.slow
def test_advice_off_the_tree_is_the_cheapest_port_and_not_always_entropys(cli):
    differs = 0
    for seed in range(8):
        shots = some_shots(box_of(balls=2), seed, 2)
        state = cli("analyze", "-", "--balls", 2, "--costs", "--json", stdin=str(shots)).json
        rays = {cost["port"]: cost["rays"] for cost in state["costs"]}
        assert rays.get(state["next"]) == min(rays.values(), default=None)
        differs += state["next"] != analyze(shots, 2, strategy="entropy").next
    assert differs


def test_the_trees_shots_count_in_any_order():
    box = box_of()
    shots = solve(partial(box.fire, reference.EXAMPLE)).shots
    assert analyze(shots[2::-1]).next == shots[3][0]


@pytest.mark.slow
def test_costs_from_a_sample_are_close_to_those_from_every_board():
    candidates = deduce(box_of(), [(2, 23)], 0)
    whole = played_out(candidates, [7], candidates.count)[7]
    assert costs(candidates, [7])[0].mean == pytest.approx(whole.mean, abs=0.25)
