import re

import pytest
from support.reference import DATA

from boite_noire import InputError
from boite_noire._formats.boards import parse_board
from boite_noire._formats.reports import parse_reports
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import parse_shots

REPORT = (DATA / "elsewhere" / "report-in-another-layout.txt").read_text()
BOARD = {(3, 1), (4, 7), (6, 8), (8, 5)}
SHOTS = [(5, None), (1, 24), (31, 23), (17, None), (15, 14)]
OURS = (DATA / "format-1" / "solve-fr.txt").read_text("utf-8")


def parse_report(text, asked):
    [report] = parse_reports(text, asked)
    if isinstance(report, InputError):
        raise report
    return report


@pytest.mark.parametrize(
    "headings",
    [
        "Grille reelle :|Grille supposee :|Nombre de rayons : 5|Historique :",
        "1° La grille réelle|2° La grille supposée|3° Le nombre de rayons tirés : 5"
        "|4° L'historique de tous les coups tirés",
        "la grille reel:|la grille deviner:|nbr de rayon tirer:5|historique des tir:",
        "Grille à deviner|Grille devinée|Rayons : 5|Tirs",
        "=== REAL BOARD ===|=== GUESS ===|Rays fired: 5|--- Shots ---",
        "## 1. Real grid|## 2. Guessed grid|## 3. Number of rays\n5|## 4. History",
        "a) Hidden grid\n--------|b) Guessed board\n--------|5 rays|",
    ],
    ids=["plain", "the exercise's", "misspelt", "to guess", "decorated", "Markdown", "no heading"],
)
def test_the_four_parts_under_any_headings(headings):
    new = iter(headings.split("|"))
    text = re.sub("(?m)^(Grille|Nombre|Historique).*", lambda _: next(new), REPORT)
    assert parse_report(text, Settings())[:4] == (BOARD, BOARD, 5, SHOTS)
    assert parse_board(text, Settings())[0] == BOARD
    assert parse_shots(text, Settings())[0] == SHOTS


def with_history(lines):
    return REPORT[: REPORT.index("Historique")] + "\n".join(["Historique", *lines])


def test_a_table_may_flag_its_absorptions():
    rows = [f"{port},{out or ''},{not out}" for port, out in SHOTS]
    assert parse_report(with_history(["entry,exit,absorbed", *rows]), Settings()).shots == SHOTS


def test_shots_with_rows_of_dots_are_never_lost_as_a_drawing():
    def dotted(end):
        return with_history(
            f"Port {port} ........ " + (f"port {out}{end}" if out else "absorption")
            for port, out in SHOTS
        )

    assert parse_report(dotted(""), Settings()).shots == SHOTS
    with pytest.raises(InputError, match="cannot read 'Port 1 "):
        parse_report(dotted(" ok ok ok"), Settings())


def test_the_exercises_border_may_be_of_any_symbol():
    ours = OURS[: OURS.index("# boite-noire")]
    assert (
        parse_report(ours.replace("**", "-1"), Settings())[:4] == parse_report(ours, Settings())[:4]
    )


def test_parts_are_given_as_written_even_if_they_disagree_or_are_missing():
    text = "Real grid: 5,3 8,1\nGuess: 5,3\nNumber of rays: 9\nHistory\n2 2"
    assert parse_report(text, Settings())[:4] == ({(5, 3), (8, 1)}, {(5, 3)}, 9, [(2, 2)])
    assert parse_report("Guess: 5,3", Settings())[:4] == (None, {(5, 3)}, None, None)


@pytest.mark.parametrize("name", ["solve-en.txt", "solve.json"])
def test_our_own_reports(name):
    report = parse_report((DATA / "format-1" / name).read_text("utf-8"), Settings())
    assert report == parse_report(OURS, Settings())
    assert (report.guess, report.rays, len(report.shots)) == ({(1, 2), (3, 4), (5, 5)}, 6, 6)


def test_the_grids_of_a_report_give_its_size_and_its_number_of_balls():
    settings = parse_shots(OURS.partition("# boite-noire")[0], Settings())[1]
    assert settings == Settings.parse({"size": "5x6", "balls": "3"})


def test_a_sentence_that_starts_like_a_heading_is_prose():
    text = f"{REPORT}La grille supposée est la bonne.\nEnd of the game\nYou fired 5\nrays."
    assert parse_report(text, Settings())[:4] == (BOARD, BOARD, 5, SHOTS)


def test_a_damaged_part_is_named():
    with pytest.raises(InputError, match="Real grid: line 5: row 3 has 7 marks"):
        parse_report(REPORT.replace("X . . . . . . .", "X . . . . . .", 1), Settings())
