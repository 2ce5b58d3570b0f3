"""`checker/bound.c` accepts the optimum that the plain search finds, and refuses one more."""

import re
import subprocess
from itertools import count
from pathlib import Path

import pytest
from support.marks import slow
from support.reference import RULES, all_exits, box_of

from boite_noire._proof.plain import PlainSearch
from boite_noire._strategies.by_name import SHIPPED_FOLDER
from boite_noire._strategies.tree_file import read_plan

SOURCE = Path(__file__).parents[2] / "checker" / "bound.c"
BOXES = [
    ((1, 6), 2),
    ((8, 1), 1),
    ((2, 3), 3),
    ((3, 3), 2),
    slow((4, 4), 15),
    slow((2, 5), 2),
    slow((3, 3), 4),
    slow((3, 4), 2),
    ((3, 4), 11),
    slow((7, 8), 1),
]


@pytest.fixture(scope="module")
def bound(program, tmp_path_factory):
    built = tmp_path_factory.mktemp("checker") / "bound"
    options = "-O3", "-march=native", "-pthread", "-Wall", "-Wextra", "-Werror"
    subprocess.run([program("cc"), *options, "-o", built, SOURCE, "-lm"], check=True)
    return lambda *given: subprocess.run([built, *map(str, given)], capture_output=True, text=True)


def least_by_first_ray(box, objective):
    rows = [[out or 0 for out in row] for row in all_exits(box).values()]
    search = PlainSearch(rows)
    ports = [port for port in box.grid.ports if len({row[port - 1] for row in rows}) > 1]
    if objective == "mean":
        return {port: search.total_after(port) for port in ports}
    return {port: next(n for n in count() if search.finishes_after(port, n)) for port in ports}


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), BOXES)
@pytest.mark.parametrize("objective", ["mean", "worst"])
def test_it_agrees_with_the_plain_search(bound, rules, size, balls, objective):
    box = box_of(rules, size, balls)
    least, asked = least_by_first_ray(box, objective), (rules, *size, balls, objective)
    optimum, dearest = min(least.values()), max(least, key=least.get)
    shown, refused = bound(*asked, optimum), bound(*asked, optimum + 1)
    assert (shown.returncode, refused.returncode, "NOT shown" in refused.stdout) == (0, 1, True)
    classes = len(set(all_exits(box).values()))
    assert shown.stdout.startswith(f"{box.boards} boards, {classes} classes")
    alone = [bound(*asked, least[dearest] + more, dearest).returncode for more in (0, 1)]
    assert alone == [0, 1]


@pytest.mark.parametrize("rules", RULES)
def test_some_of_those_boxes_have_twins(rules):
    rows = all_exits(box_of(rules, (3, 4), 11)).values()
    assert len(set(rows)) < len(rows)


def small_shipped():
    for path in sorted(SHIPPED_FOLDER.glob("*.tree")):
        if balls := re.search(r"-([123])-", path.name):
            large = balls[1] == "3" and "8x8" in path.name
            yield pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * large)


@pytest.mark.parametrize("path", list(small_shipped()))
def test_it_agrees_with_the_shipped_trees_on_several_threads(bound, path):
    plan = read_plan(path)
    asked = "-j", 3, plan.box.rules.name, *plan.box.size, plan.box.balls, plan.objective
    assert [bound(*asked, plan.reached + more).returncode for more in (0, 1)] == [0, 1]


@pytest.mark.parametrize("balls", [0, 4])
def test_a_box_with_one_board_needs_no_ray(bound, balls):
    assert [bound("classic", 2, 2, balls, "mean", total).returncode for total in (0, 1)] == [0, 1]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "classic 3 3 1 mean",
        "Classic 3 3 1 mean 9",
        "classic 9 3 1 mean 9",
        "classic 3 3 10 mean 9",
        "classic 3 3 1 best 9",
        "classic 3 3 1 mean 4,457",
        "classic 3 3 1 mean 9 13",
        "classic 8 8 6 worst 9",
        "-x classic 3 3 1 mean 9",
    ],
)
def test_bad_usage(bound, line):
    refused = bound(*line.split())
    assert (refused.returncode, refused.stdout, "usage:" in refused.stderr) == (2, "", True)
