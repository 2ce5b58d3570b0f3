"""Choosing puzzles and keeping their record, through the routes alone."""

import json
from base64 import b64encode
from datetime import date

import pytest
from support.lending import Lender
from support.reference import DATA

from boite_noire._box.box import Box
from boite_noire._formats.shared_puzzles import read_name
from boite_noire._game.drills import DRILLS
from boite_noire._game.puzzles import puzzle_on
from boite_noire._web import record
from boite_noire._web.lessons import EXAMPLES

BOX = {"rules": "left-turn", "size": "4x4", "balls": "2"}
TODAY = "2027-03-02"


@pytest.fixture
def page():
    return Lender()


def start(page, **choice):
    return f"games/{page('puzzles', BOX | choice)['id']}"


def code_of(page, game):
    return page(f"{game}/codes")["code"]


def solve(page, game, seconds=10):
    for cell in read_name(code_of(page, game)).board:
        page(f"{game}/moves", {"do": "mark", "cell": cell, "mark": "ball", "seconds": 1})
    return page(f"{game}/moves", {"do": "check", "seconds": seconds})["game"]


def shown(page, day=TODAY):
    return page("record", BOX | {"day": day})


def easy(page):
    level = shown(page)["levels"][0]
    return level["tried"], level["solved"], level["unaided"], (level["best"] or {}).get("time")


def test_the_days_puzzle_is_the_terminals_and_stays_one_game(page):
    game = start(page, day=TODAY)
    made = puzzle_on(Box.of("left-turn", (4, 4), 2), date.fromisoformat(TODAY))
    assert read_name(code_of(page, game)).shots == made.shots
    assert shown(page)["days"][-1] == {"day": TODAY, "state": "begun"}
    solve(page, game, 75)
    assert (start(page, day=TODAY), page.thoughts) == (game, 1)
    assert shown(page)["days"][-1] == {"day": TODAY, "state": "unaided", "time": "1:15"}


def test_a_puzzle_made_ahead_is_set_without_thought_and_only_once(page):
    for _ in range(2):
        page("puzzles/ahead", BOX | {"level": "easy"})
    assert page("games") == {"games": []}
    game = start(page, level="easy")
    assert (page(game)["game"]["puzzle"]["title"], page.thoughts) == ("Easy puzzle", 1)
    page.files["puzzles.ready"] = page.files["puzzles.ready"][:-3]
    start(page, level="easy")
    assert page.thoughts == 2


def test_a_drill_needs_its_technique_and_leads_to_another(page, cli):
    game = start(page, technique="one_way")
    steps = cli("analyze", code_of(page, game), "--explain", "--json").json["steps"]
    assert "one_way" in [step["technique"] for step in steps]
    assert solve(page, game)["puzzle"]["following"] == {"technique": "one_way"}


def test_only_a_first_try_counts_and_a_missed_puzzle_comes_back_until_it_is_mastered(page):
    quick, hinted, left = (start(page, day=day) for day in ("2027-03-01", TODAY, "2027-02-23"))
    solve(page, quick, 61)
    page(f"{hinted}/questions", {"ask": "hint"})
    feat = solve(page, hinted, 5)["puzzle"]["feat"]
    assert feat["summary"] == "Solved in 0:05, with 1 hint and no wrong answer."
    page(f"{left}/moves", {"do": "give_up"})
    assert easy(page) == (3, 2, 1, "1:01")
    codes = [code_of(page, game) for game in (hinted, left)]
    assert [missed["code"] for missed in shown(page)["missed"]] == codes

    solve(page, f"games/{page('games', {'name': codes[1]})['id']}", 2)
    assert easy(page) == (3, 2, 1, "1:01")
    assert [missed["code"] for missed in shown(page)["missed"]] == codes[:1]
    assert [shown(page, f"2027-03-0{day}")["streak"] for day in (1, 2, 3, 4)] == [1, 2, 2, 0]
    assert page("record", {"day": TODAY})["levels"][0]["tried"] == 0


def test_a_puzzle_from_a_code_is_recorded_at_its_level_even_if_that_is_found_late(page):
    other = Lender()
    game = f"games/{page('games', {'name': code_of(other, start(other, day=TODAY))})['id']}"
    assert solve(page, game)["puzzle"]["title"] == "Puzzle"
    page(f"{game}/questions", {"ask": "level"})
    assert easy(page) == (1, 1, 1, "0:10")
    assert page.files[record.FILE].count("\n") == 1


def test_a_puzzle_begun_elsewhere_sets_no_time(page):
    other = Lender()
    game = start(other, day=TODAY)
    other(f"{game}/moves", {"do": "mark", "cell": [1, 1], "mark": "empty", "seconds": 500})
    page("files", {"file": b64encode(other(f"{game}/file")["text"].encode()).decode()})
    page(f"{game}/questions", {"ask": "level"})
    assert solve(page, game)["puzzle"]["feat"] is None
    assert easy(page) == (1, 1, 1, None)


def test_the_stored_formats_open_and_lines_that_do_not_are_left_alone(monkeypatch):
    page = Lender({path.name: path.read_text() for path in (DATA / "format-2-page").iterdir()})
    [game] = page("games")["games"]
    assert page(f"games/{game['id']}")["game"]["puzzle"]["seconds"] == 75
    line = json.loads(page.files[record.FILE])
    others = ["{", "[]", json.dumps(line | {"format": 2}), json.dumps(line | {"seconds": "1"})]
    page.files[record.FILE] += "\n".join(others)
    assert easy(page) == (1, 1, 1, "1:15")
    monkeypatch.setattr(record, "MOST_ATTEMPTS", 5)
    solve(page, start(page, level="easy"))
    assert (page.files[record.FILE].splitlines()[:-1], page.thoughts) == (others, 0)


@pytest.mark.slow
@pytest.mark.parametrize("technique", DRILLS)
def test_each_lesson_has_an_example_whose_last_picture_settles_true_cells(technique):
    example = Lender()("lessons", {"technique": technique})
    settled = [(tuple(c), sign) for c, sign in example["frames"][-1]["signs"] if "new" in sign]
    board = read_name(EXAMPLES[technique]).board
    assert settled
    assert all((cell in board) == (sign == "new_ball") for cell, sign in settled)
