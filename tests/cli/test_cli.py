import json
import re
from pathlib import Path

import pytest
from support.marks import slow
from support.reference import DATA, EXAMPLE_SHOTS

from boite_noire._cli.program import COMMANDS
from boite_noire._strategies import by_name

GRID = DATA / "example" / "grid.txt"
SHOTS = DATA / "example" / "shots.txt"


def test_a_seed_repeats_a_game_and_an_unseeded_report_tells_its_seed(cli):
    first = cli("solve", "--balls", 2, "--strategy", "random", "--json").json
    again = cli("solve", "--balls", 2, "--strategy", "random", "--json", "--seed", first["seed"])
    assert again.json == first
    boards = [cli("solve", "--balls", 2, "--json", "--seed", seed).json["real"] for seed in (1, 2)]
    assert boards[0] != boards[1]


@pytest.mark.parametrize("form", [["--lang", "fr"], ["--lang", "en"], ["--json"]], ids=str)
def test_a_report_reads_back_with_its_settings(cli, form):
    game = "solve", "--rules", "classic", "--size", "3x4", "--balls", "5-7", "--seed", 4, "--counts"
    report = cli(*game, "--json").json
    assert cli(*game, *form, "--output", "report").status == 0
    state = cli("analyze", "report", "--json").json
    assert state["next"] is None
    assert all(
        state[key] == report[key] for key in ("shots", "candidates", "rules", "size", "balls")
    )
    assert cli("solve", "--board", "report", "--seed", 4, "--counts", "--json").json == report


def test_contradictory_shots_give_status_1(cli):
    status, out, err = cli("analyze", SHOTS, "--rules", "classic", "--json")
    assert (status, out) == (1, "")
    assert "FIRED: 26 EXIT: 25  (shot 7)" in err
    assert "--rules left-turn" in err


def test_trace_fires_every_port_by_default(cli):
    shots = cli("trace", GRID, "--json").json["shots"]
    assert [port for port, _ in shots] == list(range(1, 33))
    assert set(EXAMPLE_SHOTS) <= set(map(tuple, shots))


def test_output_goes_to_the_file_and_json_also_to_standard_output(cli):
    game = "solve", "--balls", 1, "--seed", 1
    assert cli(*game, "--output", "a.txt").out == ""
    assert Path("a.txt").read_text("utf-8") == cli(*game).out
    assert cli(*game, "--json", "--output", "a.json").json == json.loads(Path("a.json").read_text())


@pytest.mark.parametrize(
    ("output", "message"),
    [("nowhere/a.txt", "no such file"), (".", "it is a folder"), ("board.txt", "is the input")],
)
def test_a_result_that_cannot_be_saved_is_shown(cli, output, message):
    Path("board.txt").write_text("2,2")
    game = "solve", "--board", "board.txt", "--seed", 1
    status, out, err = cli(*game, "--output", output)
    assert (status, out) == (2, cli(*game).out)
    assert message in err


@pytest.mark.slow
def test_a_users_own_strategy(cli):
    Path("lowest_port.py").write_text("def choose(position):\n    return position.open_ports[0]\n")
    options = "--strategy", "lowest_port:choose", "--size", "4x4", "--json"
    ports = [port for port, _ in cli("solve", "--balls", 3, *options).json["shots"]]
    assert ports[0] == 1
    assert ports == sorted(ports)
    assert cli("bench", "--balls", 3, *options).json["boards"] == 560
    assert cli("bench", "--balls", "2-3", "--games", 4, *options).json["boards"] == 4


@pytest.mark.parametrize(
    "command", [["solve"], ["bench"], slow(["bench", "--games", 2, "--balls", "1-2"])]
)
def test_a_strategy_that_fails_is_named_with_its_line(cli, command):
    Path("faulty.py").write_text("def choose(position):\n    return 1 // 0\n")
    status, _, err = cli(*command, "--strategy", "faulty:choose", "--size", "3x3")
    assert status == 2
    assert re.search(r"ZeroDivisionError.*\(faulty.py, line 2\)", err)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve --balls 65", "65 balls do not fit in 8x8"),
        ("solve --balls -1", "cannot be negative"),
        ("solve --balls four", "not 'four'"),
        ("solve --size 8", "ROWSxCOLS"),
        ("solve --size 65x1", "out of range"),
        ("bench --size 30x30", "at most 400"),
        ("solve --rules modern", "unknown rules 'modern'"),
        ("solve --lang de", "unknown language 'de'"),
        ("solve --seed x", "--seed must be a whole number"),
        ("solve --strategy clever", "unknown strategy 'clever'"),
        ("solve --strategy nowhere:choose", "No module named 'nowhere'"),
        ("solve --strategy math:tau", "module math has no function tau"),
        ("solve --board 9,1", "cell (9,1) is outside"),
        ("solve --board 1,1;1,1", "cell (1,1) is given twice"),
        ("solve --board 1,1 --balls 2", "the board has 1 ball, but --balls says 2"),
        ("solve --board missing.txt", "cannot read missing.txt: no such file"),
        ("solve --ball 3", "unrecognized arguments"),
        ("trace 1,1 33", "port 33 does not exist"),
        ("trace 1,1 x", "PORT must be a whole number"),
        ("trace", "BOARD"),
        ("analyze .", "cannot read .: "),
        ("tree --balls 6", "too many boards"),
        ("tree --balls 5 --json", "give --depth"),
        ("verify missing.tree", "cannot read missing.tree"),
        ("verify best --size 5x5", "no best tree is shipped"),
        ("bench --balls 6", "--games"),
        ("bench --balls 3-4", "--games"),
        ("bench --games 0", "at least 1"),
        ("fire", "unknown command"),
        ("--json solve", "unrecognized arguments: --json"),
        ("solve --output --json", "--output needs a value"),
        ("solve --json=1", "--json takes no value"),
        ("solve --seed=--", "--seed must be a whole number, not '--'"),
        ("--lang de solve", "unknown language 'de'"),
        ("--lang fr trace", "il manque : BOARD"),
        ("--lang=fr fire", "commande inconnue 'fire'"),
        ("solve --seed --lang fr", "--seed demande une valeur"),
        ("solve --ball 3 --lang=fr", "arguments inconnus : --ball 3"),
        ("solve --lang fr --balls 65", "65 billes ne tiennent pas"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "arguments",
    [
        ["--lang", "fr", "trace", "5,3 8,1", 6, 31, "--size=8x8"],
        ["--lang=en", "trace", "5,3 8,1", 6, "--lang", "fr", 31],
        ["trace", "--lang=fr", "--size", "x", "--size", "8x8", "- 5,3 8,1", 6, 31],
    ],
)
def test_options_stand_anywhere_and_the_last_one_counts(cli, arguments):
    expected = cli("trace", "5,3 8,1", 6, 31, "--lang", "fr")
    assert "LANCEMENT : 6 SORTIE : 4" in expected.out
    assert cli(*arguments) == expected


@pytest.mark.parametrize(("language", "title"), [("en", "usage:"), ("fr", "usage :")])
@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_gives_help_even_on_a_bad_line(cli, name, language, title):
    assert f"\n    {name} " in cli("--lang", language).out
    status, out, _ = cli("--lang", language, name, "--wrong", "--help", "--json=1")
    assert (status, out.startswith(f"{title} boite-noire {name} [")) == (0, True)


def test_a_strategy_file_is_read_once(cli, monkeypatch):
    read, stored = [], by_name.read_plan
    monkeypatch.setattr(by_name, "read_plan", lambda path: read.append(path) or stored(path))
    file = str(DATA / "format-1-search" / "classic-5x6-3-mean.tree")
    assert cli("solve", "--strategy", file, "--json").json["size"] == [5, 6]
    assert read == [file]


def test_version(cli):
    assert re.fullmatch(r"boite-noire \d+\.\d+\.\d+\n", cli("--version").out)


def test_a_shot_added_to_a_saved_analysis_counts(cli):
    cli("analyze", SHOTS, "--output", "notes.txt")
    with Path("notes.txt").open("a") as notes:
        notes.write("19 12\n")
    assert cli("analyze", "notes.txt", "--json").json["shots"][7:] == [[19, 12]]


def test_a_skipped_title_that_may_matter_is_mentioned(cli):
    err = cli("analyze", "-", "--balls", 1, stdin="Monday\nGame 3\n2 23").err
    assert err == "Line 2 was skipped: 'Game 3'\n"


def test_trace_keeps_a_range_of_balls_and_takes_ports_by_side(cli):
    traced = cli("trace", "C5x6-2-3-404SH1", "left-3", "bas 4", 1).out
    assert traced.endswith("rules=classic size=5x6 balls=2-3\n")
    read = cli("analyze", "-", "--json", stdin=traced).json
    assert (read["balls"], [entry for entry, _ in read["shots"]]) == ([2, 3], [3, 9, 1])


def test_the_time_limit_also_ends_a_reading(cli, monkeypatch):
    monkeypatch.setattr("boite_noire._formats.files.LEAST_SECONDS", 0)
    monkeypatch.setattr("boite_noire._cli.commands.one_game.deduce", None)
    status, out, err = cli("analyze", "-", "--time", 0, stdin="2 23")
    assert (status, out, "0 s" in err) == (1, "", True)


@pytest.mark.parametrize("module", ["code", "./code.py"])
def test_a_strategy_file_is_found_first_and_may_print(cli, module):
    Path("code.py").write_text("def choose(p):\n    print('hm')\n    return p.open_ports[0]\n")
    outcome = cli("solve", "--strategy", f"{module}:choose", "--size", "3x3", "--json")
    assert outcome.err == "hm\n" * outcome.json["rays"]


def test_a_picture_that_cannot_be_saved_is_shown(cli):
    status, out, _ = cli("trace", "5,3", 6, "--output", "nowhere/ray.svg")
    assert (status, out) == (2, cli("trace", "5,3", 6, "--svg", "-").out)
    assert out.startswith("<svg")
