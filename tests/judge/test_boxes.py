import json
from itertools import combinations

import pytest
from support.marks import slow
from support.reference import RULES, box_of

from boite_noire._box.tracer import follow
from boite_noire._judge.trials import chosen_boards

TURN = "elif ball(1, 1) or ball(1, -1) or ball(-1, 1) or ball(-1, -1):"
EACH_BALL = "else:\n          for _ in range(sum(ball(a, b) for a in (1, -1) for b in (1, -1))):"


@pytest.fixture
def spoiled(python, examples):
    """The example box, with one piece of its source replaced."""

    def command(old, new):
        rays, holder = ((examples / f"{name}.py").read_text() for name in ("rays", "box"))
        source = holder.replace("from rays import trace", rays)
        assert old in source
        return python(source.replace(old, new))

    return command


def judged(referee, command, *options):
    status, out, _ = referee("--box", command, "--json", *options)
    [program] = json.loads(out)["programs"]
    assert status == (program["difference"] is not None)
    return program, program["difference"]


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_the_chosen_boards_reach_every_case_of_the_rules_that_any_board_does(rules):
    def cases(boards):
        rays = (follow(box.grid, box.rules, b, p) for b in boards for p in box.grid.ports)
        return {
            (step.cell in box.grid, step.heading, step.action, *offsets(step))
            for ray in rays
            for step in ray.steps
        }

    def offsets(step):
        return [(row - step.cell[0], column - step.cell[1]) for row, column in step.balls]

    box = box_of(rules, (4, 4))
    every = (frozenset(c) for n in (1, 2, 3, 4) for c in combinations(box.grid.cells, n))
    assert cases(chosen_boards(box)) == cases(every)


def test_a_turn_for_each_ball_is_found_with_two_balls(referee, spoiled):
    program, found = judged(referee, spoiled(TURN, EACH_BALL))
    real = frozenset(map(tuple, found["real"]))
    assert (len(real), found["fewest"]) == (2, True)
    assert found["got"] != found["expected"] == box_of(size=(4, 4)).fire(real, found["port"])
    assert "turns once for each ball" in program["problems"][1]


@pytest.mark.parametrize("language", ["en", slow("fr")])
def test_a_difference_is_drawn(referee, spoiled, language):
    classic = spoiled('rules == "classic"', "True")
    out = referee("--box", classic, "--size", "3x3", "--lang", language).out
    assert (out.count("(●)"), "--rules classic" in out, "--box" in out) == (2, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "real"),
    [
        ("{(1, 1), (1, 4), (4, 2)} <= balls", [[1, 1], [1, 4], [4, 2]]),
        ("len(balls) > 9 or balls == {(1, 1), (4, 4)}", [[1, 1], [4, 4]]),
    ],
    ids=["a part of the board", "other cells"],
)
def test_a_crowded_board_is_shrunk(referee, spoiled, fault, real):
    command = spoiled("print(trace(", f"print(1 if {fault} else trace(")
    found = judged(referee, command, "--balls", 14, "--games", 10)[1]
    assert (found["real"], found["fewest"]) == (real, True)


@pytest.mark.slow
def test_a_box_that_keeps_the_last_board(referee, spoiled):
    command = spoiled("balls = set(", "balls = globals().get('balls', set()) | set(")
    assert "earlier board" in judged(referee, command)[0]["problems"][-1]


@pytest.mark.parametrize(
    ("source", "cause"),
    [("input(); input(); print(17)", "from 1 to 12"), slow("raise SystemExit(3)", "status 3")],
)
def test_a_failure_is_a_difference_and_no_absorption(referee, python, source, cause):
    program, found = judged(referee, python(source), "--size", "3x3")
    assert (program["verdict"], found["got"], found["real"]) == ("failed", "failed", [])
    assert cause in program["problems"][0]
