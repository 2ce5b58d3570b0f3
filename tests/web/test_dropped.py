"""Where a dropped file leads, and that a report gets what `check` gives it."""

import json
from base64 import b64encode
from pathlib import Path

import pytest
from support.lending import Lender
from support.marks import slow
from support.reference import DATA
from support.reports import LUCKY_REPORT, SLIPPED_REPORT

SMALL = "--size", "4x4", "--balls", 2, "--seed", 1


def dropped(file, name="report.txt", **more):
    data = file.read_bytes() if isinstance(file, Path) else file.encode()
    return {"file": b64encode(data).decode(), "file_name": name} | more


@pytest.mark.parametrize(
    ("file", "view"),
    [
        (LUCKY_REPORT, "report"),
        (LUCKY_REPORT.partition("\n")[2], "report"),
        (LUCKY_REPORT.replace("5 H", "55 H"), "report"),
        (LUCKY_REPORT.replace("5,3", "5,13", 1), "report"),
        *((DATA / "format-1" / name, "report") for name in ("solve-fr.txt", "solve.json")),
        ("Number of rays: 1\n2 23", "assist"),
        (DATA / "format-1" / "analyze.txt", "assist"),
        (DATA / "elsewhere" / "rim-with-balls.txt", "assist"),
        (DATA / "example" / "grid.txt", "sandbox"),
    ],
    ids=lambda file: str(file)[-16:],
)
def test_a_file_opens_the_view_for_what_it_holds(file, view):
    page = Lender()
    assert page("files", dropped(file))["view"] == view
    assert bool(page.files) == (view == "assist")


def test_a_dropped_board_is_the_one_that_was_drawn():
    page = Lender()
    code = page("files", dropped(DATA / "example" / "grid.txt"))["id"]
    assert page("trace", {"name": code})["cells"] == [[5, 3], [8, 1], [8, 6], [8, 7]]


def test_the_report_of_assist_goes_back_to_assist():
    page = Lender()
    game = f"games/{page('games', {'assist': True, 'size': '4x4', 'balls': '1'})['id']}"
    page(f"{game}/moves", {"do": "record", "text": "1 H, 16 H, 2 2"})
    report = page(f"{game}/questions", {"ask": "solution"})["report"]
    assert "Guessed grid" in report
    assert page("files", dropped(report))["view"] == "assist"


@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [
        slow("a.txt", LUCKY_REPORT, "lucky"),
        slow("a.txt", SLIPPED_REPORT, "inconsistent"),
        slow("a.html", "<p>" + LUCKY_REPORT.replace("\n", "<br>"), "lucky"),
        ("a.txt", LUCKY_REPORT.replace("Number of rays: 4\n", ""), "unreadable"),
    ],
    ids=["lucky", "slipped", "html", "no count"],
)
def test_the_verdict_and_the_review_are_those_of_check(cli, name, text, verdict):
    Path(name).write_text(text)
    [checked], page = json.loads(cli("check", name, "--json").out)["reports"], Lender()
    assert page("files", dropped(text, name))["view"] == "report"
    [game] = page("reports", dropped(text, name, review=True))["games"]
    assert game["verdict"] == checked["verdict"] == verdict
    assert [game["problems"], game["notes"]] == [checked["problems"], checked["notes"]]
    rows = game["review"]["rows"][1:] if game["review"] else []
    rays = checked["review"]["rays"] if checked["review"] else []
    assert [row[2] for row in rows] == [f"{ray['after']:,}" for ray in rays]
    assert len(rows) == 4 * (verdict == "lucky")


def test_each_game_of_a_file_has_its_verdict(cli):
    text = cli("solve", *SMALL).out
    games = Lender()("reports", dropped(text + text.replace("rules=left-turn", "rules=classic")))
    assert [game["read"]["rules"] for game in games["games"]] == ["left-turn", "classic"]
    assert games["games"][0]["settled"]
