"""`analyze --explain`, `solve --explain`, and the hints and `why` of `play`."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from support.reference import (
    EXAMPLE,
    EXAMPLE_CELLS,
    EXAMPLE_SHOTS,
    RULES,
    TWINS,
    box_of,
    fitting,
    hidden,
    open_ports,
    unpruned,
)

from boite_noire._base.language import Language
from boite_noire._game.coach import Coach
from boite_noire._game.hints import give_hint, why_hint
from boite_noire._game.state import Game, Help, Mark

ENGLISH = Language("en")
SHOTS = "\n".join(f"{entry} {outcome or 'H'}" for entry, outcome in EXAMPLE_SHOTS)


def flat(text):
    return " ".join(text.split())


def played(box, seed, rays):
    game = Game(box, hidden(box, seed))
    for port in Random(seed).sample(box.grid.ports, rays):
        if port not in game.known:
            game.fire(port)
    return game


def certain_cells(game):
    boards = fitting(game.box, game.shots)
    return {c for c in game.box.grid.cells if len({c in board for board in boards}) == 1}


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_analyze_argues_the_certain_cells_and_its_text_reads_back(cli, lang):
    found = cli("analyze", "-", "--explain", "--json", "--lang", lang, stdin=SHOTS).json
    steps = found["steps"]
    assert {tuple(step) for step in steps} == {("technique", "shots", "balls", "empty", "text")}
    for key in ("balls", "empty"):
        assert sorted(cell for step in steps for cell in step[key]) == found[f"certain_{key}"]
    cli("analyze", "-", "--explain", "--lang", lang, "--output", "told", stdin=SHOTS)
    text = flat(Path("told").read_text("utf-8"))
    assert all(flat(step["text"]) in text for step in steps)
    again = cli("analyze", "told", "--json")
    assert (again.json["shots"], again.err) == (found["shots"], "")
    assert "steps" not in again.json


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_solve_tells_each_ray_and_its_report_still_passes_check(cli, lang):
    game = "solve", "--size", "3x5", "--balls", 3, "--seed", 2, "--lang", lang
    found, box = cli(*game, "--explain", "--json").json, box_of(size=(3, 5), balls=3)
    lesson = found.pop("lesson")
    assert found == cli(*game, "--json").json
    assert [ray["shot"] for ray in lesson] == found["shots"]
    for fired, ray in enumerate(lesson, 1):
        assert ray["candidates"] == len(fitting(box, found["shots"][:fired]))
        assert all(shot in found["shots"][:fired] for s in ray["steps"] for shot in s["shots"])
    balls = [cell for ray in lesson for step in ray["steps"] for cell in step["balls"]]
    assert sorted(balls) == found["certain_balls"]
    cli(*game, "--explain", "--output", "report")
    assert flat(lesson[0]["why"]) in flat(Path("report").read_text("utf-8"))
    assert cli("check", "report", "--json").json["reports"][0]["verdict"] == "settled"


@pytest.mark.parametrize("rules", RULES)
def test_hints_go_through_the_certain_cells_once_and_skip_what_is_marked(rules):
    for seed in range(6):
        game, told = played(box_of(rules, (3, 5), 3), seed, 2 + seed), Counter()
        marked = set(sorted(certain_cells(game))[::3])
        game.mark(Mark.BALL, marked & game.hidden)
        game.mark(Mark.EMPTY, marked - game.hidden)
        while step := give_hint(game, Help.CELL).step:
            assert step.balls <= game.hidden
            assert not step.empty & game.hidden
            told.update(step.balls | step.empty)
        assert told == Counter(certain_cells(game) - marked)


@pytest.mark.parametrize("rules", RULES)
def test_a_provable_mistake_comes_first_and_no_other_is_given_away(rules):
    for seed in range(3):
        for cell in box_of(size=(3, 5)).grid.cells:
            game = played(box_of(rules, (3, 5), 3), seed, 3 + seed)
            game.mark(Mark.EMPTY if cell in game.hidden else Mark.BALL, [cell])
            hint = give_hint(game)
            assert hint.mistake == (cell if cell in certain_cells(game) else None)
            if hint.mistake and cell not in hint.step.balls | hint.step.empty:
                assert "several steps" in ENGLISH(hint.message)


def test_the_terminal_draws_the_step_of_a_mistake(cli):
    out = cli("play", "--board", EXAMPLE_CELLS, stdin="2\nball 2,6\nhint").out
    assert "Hint 2/3. The ball that you placed at (2,6) is wrong. Only way." in flat(out)
    assert "1 │[×][×][×][×][×][×][×][×]│ 24\n   2 →────────────────────────→ 23" in out


def test_the_last_hint_says_where_a_twins_last_ball_can_be():
    game = Game(box_of(), frozenset(TWINS[0]))
    for port in game.box.grid.ports:
        game.fire(port)
    while (hint := give_hint(game, Help.CELL)).step:
        pass
    assert "yet to place the balls at (1,1), (1,5) and (8,3)" in ENGLISH(hint.message)
    assert ENGLISH(hint.message).endswith("The last ball is at (1,3) or (8,1).")


@pytest.mark.parametrize("rules", RULES)
def test_why_gives_the_least_mean_of_each_port(rules):
    box, compared = box_of(rules, (3, 5), 3), 0
    total, _ = unpruned(box)
    for seed in range(6):
        shots = played(box, seed, 3).shots
        boards = fitting(box, shots)
        if not (ports := open_ports(box, boards)) or len(boards) > 30:
            continue
        rays = {}
        for port in ports:
            outcomes = {box.fire(board, port) for board in boards}
            parts = (tuple(b for b in boards if box.fire(b, port) == o) for o in outcomes)
            rays[port] = 1 + sum(map(total, parts)) / len(boards)
        worst, hint = (
            max(ports, key=rays.get),
            why_hint(Coach(box), shots, max(ports, key=rays.get)),
        )
        text, least = ENGLISH(hint.message), min(rays.values())
        assert f"With port {hint.port}, the game takes {least:.2f} more rays" in text
        other, figure = re.search(r"is (\d+), with ([\d.]+),", text).groups()
        assert figure == f"{rays[int(other)]:.2f}" == f"{sorted(rays.values())[1]:.2f}"
        assert worst == hint.port or f"Port {worst} takes {rays[worst]:.2f}," in text
        compared += 1
    assert compared > 1


def test_why_in_play_counts_as_help_and_names_a_wasted_ray(cli):
    lines = [*(str(port) for port, _ in EXAMPLE_SHOTS), "why 23", "why 99", "why me", "quit"]
    status, out, err = cli("play", "--board", EXAMPLE_CELLS, "--json", stdin="\n".join(lines))
    said = flat(out + err)
    assert box_of().fire(EXAMPLE, 23) == 2
    assert "Port 23 would waste a ray, because its outcome is already certain (exit at 2)" in said
    assert "! port 99 does not exist" in said
    assert "! type why alone" in said
    assert (status, '"kind": "ray"' in Path("boite-noire-1.json").read_text()) == (0, True)


def test_one_step_is_given_alone_and_drawn(cli):
    options = "analyze", "-", "--size", "3x5", "--balls", 2
    steps = cli(*options, "--svg", "all.svg", "--json", stdin="1 15\n2 H").json["steps"]
    assert Path("all.svg").read_text("utf-8").count(">Step ") == len(steps) > 1
    assert cli(*options, "--step", 2, "--json", stdin="1 15\n2 H").json["steps"] == [steps[1]]
    out = cli(*options, "--step", 2, "--svg", "one.svg", stdin="1 15\n2 H").out
    assert flat(steps[1]["text"]) in flat(out)
    assert re.findall(r"Step \d", out + Path("one.svg").read_text("utf-8")) == ["Step 2"] * 2
    status, _, err = cli(*options, "--step", 10**20, stdin="1 15\n2 H")
    assert (status, f"has {len(steps)} steps" in err) == (2, True)


def test_assist_compares_ports_too(cli):
    out = flat(cli("assist", "--size", "3x5", "--balls", 2, stdin="1 15\nwhy 1\nhint").out)
    assert "Port 1 would waste a ray" in out
    assert out.count("possible outcomes") == 2
