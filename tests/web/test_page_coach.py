"""Reasons and puzzles on the page, in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from support.terminal import posix

pytestmark = [posix, pytest.mark.slow]
PUZZLE = "P1-L8x8-4-7MENR9R-0H00610QTV"


def settled(user):
    squares = (cell.get_attribute("data-square") for cell in user(".cell.settled").all())
    return [list(map(int, square.split(","))) for square in squares]


def test_a_puzzle_is_played_from_its_code_with_hints_that_draw_their_step(visit, cli):
    steps = cli("analyze", PUZZLE, "--explain", "--json").json["steps"]
    user = visit(phone=True).go(PUZZLE, "play")
    expect(user("#shots li")).to_have_count(5)
    expect(user("#rays")).to_have_text("0")
    expect(user("#map")).to_be_hidden()
    for step in steps:
        user("#hint").tap()
        expect(user("#said")).to_contain_text(step["text"])
        assert settled(user) == sorted(step["balls"] + step["empty"])
        if step["balls"]:
            break
    expect(user("#board")).to_be_in_viewport(ratio=0.95)
    expect(user("#said")).to_be_in_viewport()
    expect(user(".ray.way")).to_have_attribute("data-entry", "13")
    expect(user(".port.cited")).to_have_count(2)
    assert user.page.evaluate("document.documentElement.scrollWidth") == 360
    user("#link").tap()
    expect(user("#sharing [name=code]")).to_have_value(PUZZLE)
    user.page.keyboard.press("Escape")
    for cell in [(3, 1), (3, 5), (5, 1), (7, 6)]:
        user.cell(*cell).tap()
    user("#check").tap()
    expect(user("#score, #par-points")).to_have_text(["0", "0"])
    expect(user("#help li")).to_have_count(1)

    user("#explain").tap()
    for number, step in enumerate(steps, 1):
        expect(user("#chain-title")).to_contain_text(f"Step {number}:")
        expect(user("#chain-text")).to_contain_text(step["text"])
        assert settled(user) == sorted(step["balls"] + step["empty"])
        expect(user("#board")).to_be_in_viewport(ratio=0.9)
        user("#next").tap(force=True)
    expect(user("#chain-text")).to_contain_text("That is the whole board.")
    user.page.keyboard.press("Escape")
    expect(user(".found")).to_have_count(4)
    expect(user("#explain")).to_be_focused()


def test_pointing_at_a_way_singles_out_its_path(visit):
    user = visit().go("P1-L8x8-4-6K6Y0KS-220G0H4WQ4", "play")
    user.give_up()
    user("#explain").click()
    for _ in range(5):
        user("#next").click()
    for words, kind in (("But then", ".ruled-out"), ("must use", ".way")):
        user("#chain .point", has_text=words).first.hover()
        expect(user(".ray.aside")).to_have_count(3)
        expect(user(f".ray{kind}:not(.aside)")).to_have_count(1)


def test_the_advised_ray_is_compared_with_another(visit, server):
    user = visit().go(f"play/{server.new_game(size='4x4', cells=[(2, 2), (4, 3)])[-16:]}")
    user.fire(1)
    for number in "123":
        expect(user("#why")).to_be_hidden()
        user("#hint").click()
        expect(user("#said")).to_contain_text(f"Hint {number}/3")
    user("#other").select_option("1")
    user("#why").click()
    expect(user("#said")).to_contain_text(re.compile(r"on average.*Port 1 would"))
    expect(user(".advised")).to_have_count(1)


def test_a_sheet_prints_four_puzzles_a_page_and_its_key_on_another(browser, cli, tmp_path):
    page = browser.new_page()
    for lang in ("en", "fr"):
        cli("puzzles", "--level", "easy", "--seed", 1, "--lang", lang, "--output", "sheet.html")
        page.goto((tmp_path / "sheet.html").as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 2
    page.close()
