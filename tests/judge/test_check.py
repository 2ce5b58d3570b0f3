import csv
import io
import json
import os
import shutil
from pathlib import Path
from random import Random

import pytest
from support import reference
from support.marks import slow
from support.reference import DATA, EXAMPLE, EXAMPLE_SHOTS, RULES, TWINS, box_of

from boite_noire import solve
from boite_noire._cli.commands import check
from boite_noire._formats.settings import Settings, stamp
from boite_noire._judge.misreadings import READINGS, walk
from boite_noire._judge.par import Par
from boite_noire._judge.reports import check_file
from boite_noire._views.spreadsheet import as_text

SMALL = box_of(size=(4, 4), balls=1)
BALL = {(2, 2)}


def write(name, real, guess, shots, rays=None, box=None):
    cells = (" ".join(f"{r},{c}" for r, c in sorted(board)) for board in (real, guess))
    lines = ["Real grid: {}\nGuessed grid: {}".format(*cells)]
    lines += [f"Number of rays: {len(shots) if rays is None else rays}", "Shot history"]
    lines += [f"{port} {outcome or 'H'}" for port, outcome in shots]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join([*lines, stamp(box) if box else ""]))
    return str(name)


def fired(box, board, ports):
    return [(port, box.fire(board, port)) for port in ports]


def small(name, ports, guess=BALL, rays=None):
    return write(name, BALL, guess, fired(SMALL, BALL, ports), rays, SMALL)


def only(cli, *arguments):
    status, out, _ = cli("check", *arguments, "--json")
    [report] = json.loads(out)["reports"]
    return status, report


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [((3, 3), 4), slow((3, 4), (1, 4))])
def test_every_figure_against_brute_force(tmp_path, rules, size, balls):
    box, verdicts = box_of(rules, size, balls), set()
    for seed in range(25):
        random, real = Random(seed), reference.hidden(box, seed)
        shots = fired(box, real, random.choices(box.grid.ports, k=random.randint(1, 14)))
        left = [reference.fitting(box, shots[:i]) for i in range(len(shots) + 1)]
        guess = random.choice(left[-1]) if seed % 2 else real
        done = [not reference.open_ports(box, boards) for boards in left]
        right = reference.exits(box, guess) == reference.exits(box, real)
        file = write(tmp_path / "r.txt", real, guess, shots, box=box)
        report = check_file(file, Settings(), 600)
        assert report.verdict == ("wrong" if not right else "settled" if done[-1] else "lucky")
        assert report.settled == (done.index(True) if done[-1] else None)
        assert report.wasted == [i for i in range(1, len(left)) if left[i] == left[i - 1]]
        verdicts.add(report.verdict)
    assert verdicts == {"settled", "lucky", "wrong"}


@pytest.mark.parametrize(
    "box",
    [
        box_of(balls=2),
        box_of("classic", (3, 3), 4),
        slow(box_of()),
        slow(box_of("classic", balls=5)),
    ],
)
def test_par_is_what_solve_fires(box):
    par = Par(box)
    for board in (reference.hidden(box, seed) for seed in (1, 2, 3, 1)):
        options = {"rules": box.rules.name, "size": box.size, "seed": 0}
        solution = solve(lambda port, b=board: box.fire(b, port), box.balls, **options)
        assert par.on(board) == solution.rays


@pytest.mark.parametrize("name", ["solve-en.txt", "solve-fr.txt", "solve.json"])
def test_stored_reports_are_settled(cli, name):
    status, report = only(cli, DATA / "format-1" / name)
    assert (status, report["verdict"], report["problems"]) == (0, "settled", [])
    assert (report["rays"], report["settled"], report["size"]) == (6, 6, [5, 6])


@pytest.mark.parametrize("name", ["report.txt", slow("rapport.txt")])
def test_the_report_to_copy(cli, examples, name):
    status, report = only(cli, examples / name)
    assert (status, report["verdict"], report["rays"], report["wasted"]) == (0, "settled", 7, 0)


@pytest.mark.slow
def test_the_exercises_own_shots_leave_four_boards_and_a_twin_is_right(cli):
    assert only(cli, write("a", EXAMPLE, EXAMPLE, EXAMPLE_SHOTS))[1]["verdict"] == "lucky"
    report = only(cli, write("b", *TWINS, fired(box_of(), TWINS[0], range(1, 33))))[1]
    assert (report["verdict"], report["guess_right"]) == ("settled", True)


def test_a_moved_ball_and_a_false_count(cli):
    file = write("r.txt", {(3, 2)}, BALL, fired(SMALL, BALL, [2, 6]), 5, SMALL)
    status, report = only(cli, file)
    assert (status, report["verdict"], report["rays"]) == (1, "inconsistent", 2)
    assert [report[key] for key in ("shots_true", "count_true", "guess_right")] == [False] * 3
    assert report["problems"][0] == (
        'Shot 1 is written "FIRED: 2 ABSORBED", but the rules give "FIRED: 2 EXIT: 16". '
        "The ray's path is (2,1) (1,1). At (2,1), the ball at (3,2) touches a corner of the cell, "
        "so the ray makes a quarter turn to its left, whichever corner that is."
    )
    assert "fit the guessed grid" in report["problems"][1]
    assert "given as 5, but the history has 2 shots" in report["problems"][2]
    assert "(●)" in cli("check", file).out
    assert "Le tir 1 est écrit" in cli("check", file, "--lang", "fr").out


def test_a_false_count_alone_and_a_guess_with_a_ball_too_many(cli):
    report = only(cli, small("a", [2, 6], rays=1))[1]
    assert (report["verdict"], report["settled"]) == ("inconsistent", 2)
    report = only(cli, small("b", [2, 6], guess={(2, 2), (3, 3)}))[1]
    assert report["problems"] == ["The guess has 2 balls, and the box holds 1."]


def test_the_misreadings_are_those_that_the_manual_describes():
    def outcomes(name, ports):
        return [walk(box_of().grid, READINGS[name], EXAMPLE, port)[0] for port in ports]

    ports, true = map(list, zip(*EXAMPLE_SHOTS, strict=True))
    assert outcomes("left-turn", ports) == outcomes("each_ball", ports) == true
    assert outcomes("classic", ports) == [23, None, 16, 4, 28, 10, None]
    assert outcomes("diagonals", [2, 31, 26]) == [32, 28, 25]


@pytest.mark.parametrize(
    ("reading", "said", "rule"),
    [
        ("classic", "--rules classic", "touches a corner"),
        ("diagonals", "long diagonals", "goes straight on"),
        ("each_ball", "once for each ball", "At (4,4), the balls at (3,3) (3,5)"),
        ("ahead_only", "only the balls ahead", "touch"),
    ],
)
def test_a_misreading_is_named(cli, reading, said, rule):
    board, grid = frozenset({(3, 3), (3, 5)}), box_of().grid
    shots = [(port, walk(grid, READINGS[reading], board, port)[0]) for port in grid.ports]
    problems = only(cli, write("r", board, board, shots))[1]["problems"]
    [fit] = [problem for problem in problems if problem.startswith("All the shots fit")]
    assert said in fit
    assert any(rule in problem for problem in problems)


@pytest.mark.parametrize("rules", RULES)
def test_every_wrong_shot_has_its_rule_in_both_languages(cli, rules):
    box, board = box_of(rules, (5, 5), 3), {(2, 2), (2, 4), (5, 1)}
    for first in (1, 11):
        shots = [(port, port % 20 + 1) for port in range(first, first + 10)]
        write(f"class/{first}", board, board, shots, box=box)
    for language, word in (("en", "is written"), ("fr", "est écrit")):
        out = cli("check", "class", "--lang", language, "--time", 0).out
        assert out.count(word) == sum(box.fire(board, p) != p % 20 + 1 for p in range(1, 21))


def test_a_long_history_gives_a_short_answer(cli):
    report = only(cli, write("r", BALL, BALL, [(2, 3)] * 500, box=SMALL))[1]
    assert report["problems"][1:] == ["499 more shots are wrong."]


def test_running_out_of_time_claims_nothing(cli):
    status, report = only(cli, write("r", EXAMPLE, EXAMPLE, EXAMPLE_SHOTS), "--time", 0)
    assert (status, report["verdict"], report["settled"]) == (1, "undecided", None)


@pytest.fixture
def a_class(cli):
    small("class/quick.txt", [2, 6])
    small("class/deep/slow.txt", [2, 2, 6, 7])
    small("class/=cmd|x.txt", [2])
    small("class/007", [2], guess={(2, 3)})
    small("class/false.txt", [2, 6], rays=3)
    small("class/.hidden", [])
    Path("class/half.txt").write_text("Real grid: 2,2\n")
    Path("class/photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


def test_a_class_is_ranked(cli, a_class):
    status, out, err = cli("check", "class", "class/quick.txt", "absent.txt", "--json")
    rows = [(Path(r["file"]).name, r["rank"], r["verdict"]) for r in json.loads(out)["reports"]]
    assert rows == [
        ("quick.txt", 1, "settled"),
        ("slow.txt", 2, "settled"),
        ("=cmd|x.txt", 3, "lucky"),
        ("007", 4, "wrong"),
        ("false.txt", 5, "inconsistent"),
        ("absent.txt", 6, "unreadable"),
        ("half.txt", 6, "unreadable"),
        ("photo.png", 6, "unreadable"),
    ]
    assert (status, err) == (1, "boite-noire: 6 reports of 8 are not settled\n")
    assert 'The part "Guessed grid" was not found.' in cli("check", "class").out


@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("fr", ";")])
def test_a_spreadsheet_keeps_names_as_text(cli, a_class, monkeypatch, language, separator):
    monkeypatch.chdir("class")
    for _ in range(2):
        assert cli("check", ".", "--output", "marks.csv", "--lang", language)[:2] == (1, "")
    text = Path("marks.csv").read_text("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    assert [row[0] for row in rows[3:5]] == ["'=cmd|x.txt", "'007"]
    assert (len(rows), rows[2][3:6]) == (8, ["4", "3", "2"])
    assert cli("check", ".", "--csv", "--lang", language).out == "\ufeff" + text


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("Zoé-1.txt", "Zoé-1.txt"),
        ("+1", "'+1"),
        (" @x", "' @x"),
        ("\t=1", "\\t=1"),
        ('a;"=1', "a;'\"=1"),
        ("1/2", "'1/2"),
    ],
)
def test_no_cell_is_a_formula(name, cell):
    assert as_text(name) == cell


@pytest.mark.parametrize("name", ["quick.txt", "quick.csv"])
def test_no_report_is_written_over(cli, name):
    before = Path(small(f"class/{name}", [2, 6])).read_text()
    assert cli("check", "class", "--output", f"class/{name}").status == 2
    assert Path("class", name).read_text() == before


@pytest.mark.skipif(os.name != "posix", reason="needs odd names and pipes")
def test_odd_files_neither_hang_nor_steer_the_terminal(cli):
    shutil.copy(small("class/a", [2, 6]), "class/\x1b[2J\n")
    os.mkfifo("class/pipe")
    status, out, _ = cli("check", "class")
    assert (status, "\x1b" in out, "\\x1b[2J\\n" in out) == (0, False, True)


def test_nothing_to_read(cli, monkeypatch):
    Path("empty").mkdir()
    assert [cli("check", *names).status for names in ([], ["empty"], ["absent"])] == [2, 2, 2]
    assert "--balls says 2" in cli("check", small("r", [2]), "--balls", 2).out
    monkeypatch.setattr(check, "MOST_FILES", 1)
    assert "more than 1 files" in cli("check", "a", "b").err
