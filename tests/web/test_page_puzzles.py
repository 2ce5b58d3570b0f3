"""Puzzles to come back to, in a real browser."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from support.serving import Server
from support.terminal import posix

from boite_noire._formats.shared_puzzles import read_name

pytestmark = [posix, pytest.mark.slow]
PUZZLE = "P1-L8x8-4-7MENR9R-0H00610QTV"


@pytest.fixture
def server(tmp_path):
    """One for each test, since all its visitors share a record."""
    with Server(tmp_path / "games") as running:
        yield running


def solve(user):
    code = user.post(f"games/{user.page.url[-16:]}/codes")["code"]
    for cell in read_name(code).board:
        user.cell(*cell).click()
    user("#check").click()
    expect(user("#feat")).to_contain_text("Solved in")
    return code


@pytest.mark.on_site
def test_the_days_puzzle_is_solved_shared_recorded_and_followed_by_another(visit):
    # It is already Tuesday there.
    user = visit(phone=True, timezone_id="Pacific/Auckland")
    user.page.clock.set_system_time(datetime(2027, 3, 1, 20, tzinfo=UTC))
    user.go("puzzles")("#panel a", has_text="Play today's").click()
    expect(user("#title")).to_have_text(re.compile("Easy puzzle of 2027.03.02"))
    code = solve(user)
    line = user("[name=line]").input_value()
    assert ("2027-03-02" in line, code.split("-")[3] in line) == (True, False)

    user("#next-puzzle").click()
    expect(user("#title")).to_have_text("Easy puzzle")
    user.give_up()
    user("#after-puzzle a").click()
    expect(user("#days a").last).to_have_accessible_name(re.compile("2, 2027, solved unaided"))
    expect(user("#levels tr").first).to_contain_text("1 / 2")
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 360
    user("#missed a").click()
    expect(user("#title")).to_have_text("Easy puzzle")
    solve(user)
    expect(user.go("puzzles")("#missed")).to_be_hidden()
    expect(user.go("daily", "play")("#feat")).to_contain_text("no hint")


def test_the_timer_survives_a_reload_stands_still_while_away_and_can_be_hidden(visit):
    user = visit()
    user.page.clock.install()
    user.go(PUZZLE, "play").page.clock.run_for(65_000)
    user.page.reload()
    expect(user("#time")).to_have_text(re.compile(r"^1:\d\d"))
    place = user.page.url.partition("#")[2]
    user.go("sandbox").page.clock.run_for(600_000)
    user.go(place)("#timer").uncheck()
    user.page.reload()
    expect(user("#timer")).to_be_visible()
    expect(user("#time")).to_be_hidden()
    solve(user)
    expect(user("#feat")).to_contain_text(re.compile(r"in [12]:\d\d, with no hint"))


def test_a_lesson_leads_to_its_drill_and_a_box_without_one_says_so(visit):
    user = visit().go("puzzles")
    user("#lessons a", has_text="Only way").click()
    expect(user("#lesson-text")).not_to_be_empty()
    expect(user("#chain-text")).to_contain_text("only one way")
    expect(user("#board .way")).to_be_visible()
    expect(user(".cell")).to_have_count(36)
    user("#drill").click()
    expect(user("#to-lesson")).to_contain_text("Only way")
    user.go("puzzles")("#new").click()
    for name, value in {"rows": "2", "columns": "2", "balls": "1"}.items():
        user(f"[name={name}]").fill(value)
    user("#settings .main").click()
    expect(user("#box")).to_contain_text("2x2, 1 ball")
    user("#levels a", has_text="Hard").click()
    user.refused("2x2")
    expect(user("#levels")).to_be_visible()
    user.page.close()
    user.errors[:] = [error for error in user.errors if "status of 400" not in error]
