"""`check --class`, from a learning platform's export to marks and feedback."""

import csv
import io
import json
import os
import zipfile
from html import escape
from pathlib import Path
from random import Random

import pytest
from support.layouts import layout
from support.reference import box_of
from support.terminal import posix

from boite_noire._judge import trees

BOX = box_of(size=(4, 4), balls=1)


def report(ball=(2, 2), ports=(2, 6), guess=None, lie=False):
    shots = [(port, BOX.fire({ball}, port)) for port in ports]
    shots[0] = (shots[0][0], 9) if lie else shots[0]
    lines = ["4x4", "Real grid: {},{}".format(*ball), "Guess: {},{}".format(*guess or ball)]
    return "\n".join([*lines, f"Rays: {len(shots)}", *(f"{p} -> {e or 'H'}" for p, e in shots)])


def zipped(files, to=None):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    if to:
        Path(to).write_bytes(data.getvalue())
    return data.getvalue()


def folder(number, kind="file"):
    return f"Student {number:02}_{4100 + number}_assignsubmission_{kind}/"


@pytest.fixture
def export(cli):
    typed = "".join(f"<p>{escape(line)}</p>" for line in report((3, 3), (3, 7)).split("\n"))
    return {
        folder(1) + "result.txt": report(),
        folder(1) + "boite.c": "int grid[2][3] = {{0, 1, 0},\n{0, 0, 0}};",
        folder(1) + "README.md": "Run make, then play 2 games.",
        folder(2) + "copy.txt": report().encode("utf-16"),
        folder(3) + "work.zip": zipped({"tp/out/r.txt": report(ports=[2]), "tp/a.py": "x = 1"}),
        folder(4): "",
        folder(5, "onlinetext") + "onlinetext.html": typed,
        folder(6) + "r.txt": report(lie=True),
        folder(6) + "desktop.ini": "[.ShellClassInfo]",
        folder(7) + "broken.zip": b"PK\3\4 and no more",
        folder(8) + "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "__MACOSX/._x": b"\0",
        "index.html": "<p>Submissions</p>",
    }


def students(cli, *arguments):
    return json.loads(cli("check", "--class", *arguments, "--json").out)["students"]


@pytest.mark.parametrize("packing", ["zip", "folder", "zip of a folder"])
def test_one_row_a_student(cli, export, packing):
    above = "TP 4/" * (packing == "zip of a folder")
    zipped({above + name: content for name, content in export.items()}, "class.zip")
    if packing == "folder":
        with zipfile.ZipFile("class.zip") as archive:
            archive.extractall("class")
    rows = students(cli, "class" if packing == "folder" else "class.zip")
    assert [(s["name"], s["verdict"], s["same_as"]) for s in rows] == [
        ("Student 01", "settled", ["Student 02"]),
        ("Student 02", "settled", ["Student 01"]),
        ("Student 03", "lucky", []),
        ("Student 04", "missing", []),
        ("Student 05", "settled", []),
        ("Student 06", "inconsistent", []),
        ("Student 07", "unreadable", []),
        ("Student 08", "missing", []),
    ]
    assert [Path(r["file"]).name for r in rows[0]["reports"]] == ["result.txt"]
    fitting = sum(BOX.fire({cell}, 2) is None for cell in BOX.grid.cells)
    assert rows[2]["reports"][0]["odds"] == pytest.approx(1 / fitting)
    assert packing == "folder" or os.listdir() == ["class.zip"]  # noqa: PTH208


def test_names_sort_by_their_numbers_and_without_their_accents(cli):
    names = ["Eleve 1", "Élève 2", "élève 10", "Groupe A"]
    zipped({f"{name}.txt": report() for name in reversed(names)}, "c.zip")
    assert [student["name"] for student in students(cli, "c.zip")] == names


def test_the_table_comes_first_with_its_caution(cli, export):
    zipped(export, "class.zip")
    status, out, _ = cli("check", "--class", "class.zip")
    assert (status, out.split()[:3]) == (1, ["Student", "Rank", "Verdict"])
    assert (
        out.index("Student 08") < out.index("One board says little") < out.index("The same board")
    )


def test_feedback_is_ready_to_hand_back(cli, export):
    zipped(export, "class.zip")
    for _ in range(2):
        assert (
            cli("check", "--class", "class.zip", "--feedback", "back", "--lang", "fr").status == 1
        )
    texts = [path.read_text("utf-8-sig") for path in sorted(Path("back").iterdir())]
    assert [text.split("\n")[0] for text in texts[2:4]] == [
        "Student 03 : chanceux",
        "Student 04 : absent",
    ]
    assert (len(texts), "rayon par rayon" in texts[0], "Student 02" in texts[0]) == (8, True, False)
    assert texts[5].count("┌") == 3  # The wrong ray, and the two grids as they were read.


def test_no_name_becomes_a_formula_or_a_path(cli):
    names = "=1+1", "../../up", "/root/x", "..\\..\\back", "a:b", "A:B", "\x1b[2J", "x" * 300, "CON"
    zipped(
        {f"{name}_{i}_assignsubmission_file/r.txt": report() for i, name in enumerate(names)},
        "c.zip",
    )
    _, out, _ = cli("check", "--class", "c.zip", "--feedback", "a/back", "--csv")
    written = [path for path in Path().rglob("*") if path.is_file() and path.name != "c.zip"]
    assert {path.parent for path in written} == {Path("a/back")}
    _, *rows = csv.reader(io.StringIO(out))
    assert len(written) == len(rows) == len(names)
    assert not any(
        cell.startswith(("=", "+", "@")) or "\x1b" in cell for row in rows for cell in row
    )


def test_feedback_replaces_only_its_own_files(cli):
    Path("class").mkdir()
    for name in "AB":
        Path(f"class/{name}.txt").write_text(report())
    Path("back").mkdir()
    Path("back/A_feedback.txt").write_text("The teacher's own words")
    status, _, err = cli("check", "--class", "class", "--feedback", "back")
    assert (status, "left as it is" in err) == (2, True)
    assert Path("back/A_feedback.txt").read_text() == "The teacher's own words"
    assert Path("back/B_feedback.txt").exists()


def test_results_among_the_class_are_not_marked_again(cli):
    Path("class").mkdir()
    for name in "AB":
        Path(f"class/{name}.txt").write_text(report())
    options = "class", "--output", "class/marks.csv", "--feedback", "class/back"
    assert [[s["name"] for s in students(cli, *options)] for _ in range(2)] == [["A", "B"]] * 2


@posix
def test_links_to_folders_are_followed_once(cli):
    for name in ("elsewhere", "class/B"):
        Path(name).mkdir(parents=True)
        Path(name, "r.txt").write_text(report())
    Path("class/A").symlink_to("../elsewhere")
    Path("class/B/loop").symlink_to("..")
    Path("class/B/desktop.ini").write_text("[x]")
    assert [(s["name"], len(s["reports"])) for s in students(cli, "class")] == [("A", 1), ("B", 1)]
    files = [r["file"] for r in cli("check", "class", "--json").json["reports"]]
    assert files == ["class/A/r.txt", "class/B/r.txt"]
    Path("\x1b[2J").mkdir()
    assert "\x1b" not in cli("check", "\x1b[2J").err


@pytest.mark.parametrize(
    ("limit", "cause"), [("MOST_FILES", "more than 2 files"), ("MOST_UNPACKED", "would unpack")]
)
def test_an_archive_past_a_limit_is_refused(cli, export, monkeypatch, limit, cause):
    zipped(export, "class.zip")
    monkeypatch.setattr(trees, limit, 2)
    status, out, err = cli("check", "--class", "class.zip")
    assert (status, out, cause in err) == (2, "", True)


def test_zips_nested_too_deep_stop_only_their_student(cli):
    inner = zipped({"r.txt": report()})
    for _ in range(trees.MOST_ZIPS_DEEP):
        inner = zipped({"more.zip": inner})
    zipped({folder(1) + "a.zip": inner, folder(2) + "r.txt": report()}, "class.zip")
    deep, sound = students(cli, "class.zip")
    assert (deep["verdict"], sound["verdict"]) == ("unreadable", "settled")
    assert "zips deep" in deep["reports"][0]["problems"][0]


def test_without_the_option_a_zip_and_feedback_are_explained(cli, export):
    zipped(export, "class.zip")
    assert "use --class" in cli("check", "class.zip").out
    assert "needs --class" in cli("check", "class.zip", "--feedback", "back").err


def test_a_single_check_shows_what_it_read_and_the_review(cli):
    Path("r.txt").write_text(report(guess=(1, 1)))
    out = cli("check", "r.txt").out
    assert all(part in out for part in ("Real grid, as read", "Review, ray by ray"))
    [read] = json.loads(cli("check", "r.txt", "--json").out)["reports"]
    shots = [[2, None], [6, None]]
    assert (read["real"], read["guess"], read["shots"]) == ([[2, 2]], [[1, 1]], shots)
    cli("check", "r.txt", "--output", "r.html")
    assert Path("r.html").read_text("utf-8").startswith("<!doctype html>")


def test_rules_given_as_an_option_override_the_reports_own_with_a_note(cli):
    Path("r.txt").write_text(f"Classic rules\n{report()}")
    [read] = json.loads(cli("check", "r.txt", "--rules", "left-turn", "--json").out)["reports"]
    assert (read["rules"], "overrides" in read["notes"][0]) == ("left-turn", True)


@pytest.mark.slow
def test_a_class_of_thirty_in_as_many_layouts(cli):
    box, files = box_of(balls=2), {}
    for number in range(1, 31):
        random = Random(number)
        real = box.deal(random)[0]
        shots = [(port, box.fire(real, port)) for port in random.sample(box.grid.ports, 6)]
        files[folder(number) + "r.txt"] = layout(random, box.grid)(real, real, 6, shots)
    zipped(files, "class.zip")
    cli("check", "--class", "class.zip", "--output", "marks.csv", "--feedback", "back")
    _, *rows = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert {row[2] for row in rows} == {"settled", "lucky"}
    assert len(rows) == len([*Path("back").iterdir()]) == 30
