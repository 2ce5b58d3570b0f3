"""Reports, maps and drawings, as the commands print them."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.reference import DATA, EXAMPLE, EXAMPLE_CELLS

from boite_noire import analyze
from boite_noire._deduction import budget

GRID = DATA / "example" / "grid.txt"
SHOTS = DATA / "example" / "shots.txt"
TWIN = "1,1 1,3 1,5 8,3"


def test_the_french_report_has_the_exercises_layout(cli):
    shots = cli("solve", "--board", GRID, "--json").json["shots"]
    history = "".join(
        f"LANCEMENT : {entry} " + (f"SORTIE : {out}\n" if out else "ABSORPTION\n")
        for entry, out in shots
    )
    assert cli("solve", "--board", GRID, "--lang", "fr", "--seed", 1).out == (
        f"Grille réelle\n{GRID.read_text()}\nGrille supposée\n{GRID.read_text()}\n"
        f"Nombre de rayons tirés : {len(shots)}\n\nHistorique des tirs\n{history}\n"
        "# boite-noire format=1 rules=left-turn size=8x8 balls=4 strategy=best seed=1\n"
    )


def test_the_english_report_has_the_same_parts(cli):
    parts = (
        "Real grid",
        "BI",
        "Guessed grid",
        "BI",
        "Number of rays fired: 2",
        "Shot history",
        "FIRED",
    )
    assert re.search(
        ".*".join(parts), cli("solve", "--board", "2,2", "--size", "4x5").out, re.DOTALL
    )


def test_the_json_report(cli):
    report = cli("solve", "--board", "-", "--json", "--counts", stdin=EXAMPLE_CELLS).json
    assert report["real"] == report["guess"] == sorted(map(list, EXAMPLE))
    assert report["rays"] == len(report["shots"]) == len(report["counts"])
    assert (report["candidates"], report["counts"][-1]) == (1, 1)
    assert report["counts"][0] == analyze(report["shots"][:1]).candidates


def test_twins_are_reported(cli):
    out = cli("solve", "--board", TWIN, "--counts").out
    assert "Twins: 2 boards" in out
    assert "Certain balls: (1,1) (1,5) (8,3)\n" in out
    assert "# 2 boards left" in out


def test_estimates_say_what_they_are(cli, monkeypatch):
    for name in ("CHOOSING", "SHOWING", "ESTIMATING", "BUDGET"):
        monkeypatch.setattr(budget, name, 200)
    out = cli("analyze", "-", "--balls", 9, stdin="4 H").out
    assert re.search(r"an estimated [\d,]+,000 boards", out)
    assert "Estimated chance" in out
    assert cli("analyze", "-", "--balls", 9, "--json", stdin="4 H").json["exact"] is False


def test_analyze_the_example(cli):
    state = cli("analyze", SHOTS, "--json").json
    assert (state["candidates"], state["exact"]) == (4, True)
    assert state["probabilities"][7] == [0.25, 0, 0.75, 0, 0, 0.5, 1, 0]
    out = cli("analyze", SHOTS).out
    assert " 8 │ 25   ·  75   ·   ·  50   ●   · │ 17\n" in out
    assert f"Next ray: port {state['next']}\n" in out


def test_trace_draws_the_path_and_its_turns(cli):
    out = cli("trace", GRID, "--lang", "en", 6).out
    assert (
        " 4 ←────┐  ·  +  ·  ·  ·  · │ 21\n"
        " 5 │ ·  │ (●) ·  ·  ·  ·  · │ 20\n"
        " 6 →────┘  ·  +  ·  ·  ·  · │ 19\n"
    ) in out
    assert "FIRED: 6 EXIT: 4  # turns at (6,2) (4,2)" in out


@pytest.mark.parametrize("option", ["--svg", "--output"])
def test_trace_as_svg(cli, option):
    assert cli("trace", GRID, 6, 5, option, "rays.svg").status == 0
    lines = ElementTree.parse("rays.svg").findall(".//{*}polyline")
    assert len(lines) == 2
    assert lines[0].get("points").split()[1:3] == ["80,208", "80,144"]


@pytest.mark.parametrize("rules", ["left-turn", "classic"])
@pytest.mark.parametrize("size", ["1x1", "7x12", "27x24"])
def test_every_ray_of_any_board_can_be_drawn(cli, rules, size):
    rows, columns = map(int, size.split("x"))
    cells = [
        (r + 1, c + 1) for r in range(rows) for c in range(columns) if (r * r + 5 * c) % 13 < 1
    ]
    options = "--rules", rules, "--size", size, "--svg", "rays.svg", "--output", "rays.txt"
    assert cli("trace", str(cells), *options).status == 0
    assert len(ElementTree.parse("rays.svg").findall(".//{*}polyline")) == 2 * (rows + columns)
    assert Path("rays.txt").read_text("utf-8").count("FIRED") == 4 * (rows + columns)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    "command",
    [
        ["solve", "--board", TWIN, "--counts", "--seed", 1],
        ["trace", GRID],
        ["analyze", SHOTS],
        ["analyze", SHOTS, "--costs"],
        ["bench", "--balls", 2],
        ["tree", "--balls", 2],
        ["optimize", "--help"],
        ["bench", "--balls", 2, "--games", 20],
        ["solve", "--help"],
    ],
    ids=lambda command: command[0],
)
def test_output_fits_80_columns_and_has_no_colour_in_a_pipe(cli, command, language):
    status, out, err = cli("--lang", language, *command)
    assert (status, err) == (0, "")
    assert max(map(len, out.splitlines())) <= 80
    assert "\x1b" not in out
