"""`analyze --explain`, `solve --explain`, and the `why` of `play`."""

import re
from pathlib import Path

import pytest
from support.reasons import played
from support.reference import (
    EXAMPLE,
    EXAMPLE_CELLS,
    EXAMPLE_SHOTS,
    RULES,
    box_of,
    fitting,
    open_ports,
    unpruned,
)

from boite_noire._base.language import Language
from boite_noire._game.coach import Coach
from boite_noire._game.hints import why_hint

ENGLISH = Language("en")
SHOTS = "\n".join(f"{entry} {outcome or 'H'}" for entry, outcome in EXAMPLE_SHOTS)


def flat(text):
    return " ".join(text.split())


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
    assert text.index(flat(steps[-1]["text"])) < text.index(Language(lang)("analysis.legend")[:20])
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
    text = flat(Path("report").read_text("utf-8"))
    assert text.index(flat(lesson[-1]["why"])) < text.index(Language(lang)("heading.real"))
    assert cli("check", "report", "--json").json["reports"][0]["verdict"] == "settled"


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
    assert Path("all.svg").read_text("utf-8").count(">Step ") >= len(steps) > 1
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
