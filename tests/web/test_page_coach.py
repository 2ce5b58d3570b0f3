"""Reasons and puzzles on the page, in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from support.terminal import posix

from boite_noire._formats.puzzle_codes import read_any_code

pytestmark = [posix, pytest.mark.slow]
PUZZLE = "P1-L8x8-4-7MENR9R-0H00610QTV"
HARD = "P1-L8x8-4-BB8A9PW-10898A00BQ"


def settled(user):
    squares = (cell.get_attribute("data-square") for cell in user(".cell.settled").all())
    return [list(map(int, square.split(","))) for square in squares]


def explained(user):
    user("#hint").click()
    expect(user("#said")).to_contain_text("Press Hint again")
    expect(user(".port.cited").first).to_be_visible()
    expect(user(".ray, .settled")).to_have_count(0)
    user("#hint").click()
    expect(user("#chain")).to_be_visible()


def pictures(user):
    """The words of each in turn, up to the last."""
    while True:
        yield user(".line[aria-current=true]").inner_text()
        if user("#next").inner_text() != "Next":
            return
        user("#next").click()


def test_a_hard_puzzle_is_solved_on_a_phone_with_each_ray_in_sight_beside_its_words(visit):
    user, failures = visit(phone=True).go(HARD, "play"), 0
    expect(user("#rays")).to_have_text("0")
    expect(user("#map")).to_be_hidden()
    while not user("#placed").inner_text().startswith("4"):
        explained(user)
        for words in pictures(user):
            expect(user("#board")).to_be_in_viewport(ratio=0.99)
            expect(user("#chain")).to_be_in_viewport(ratio=0.99)
            for port in re.findall(r"ray from (\d+)", words):
                expect(user.port(port)).to_have_class(re.compile("cited"))
                assert "Way in" in words or user(f'.ray[data-entry="{port}"]').count()
            assert user(".ray.failing").count() == words.count("cannot")
            failures += words.count("cannot")
        cells = settled(user)
        user("#next").tap()
        expect(user("#chain")).to_be_hidden()
        assert all(user.cell(*cell).locator(".ball, .cross").count() for cell in cells)
    assert failures > 3
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 360
    user("#check").tap()
    expect(user("#verdict")).to_contain_text("Right")


def test_a_finished_game_is_explained_picture_by_picture(visit, cli):
    steps = cli("analyze", PUZZLE, "--explain", "--json").json["steps"]
    user = visit().go(PUZZLE, "play")
    user.give_up()
    user("#explain").click()
    for number, step in enumerate(steps, 1):
        expect(user("#chain-title")).to_contain_text(f"Step {number}:")
        user(".line").last.click()
        expect(user("#chain-told")).to_contain_text(step["text"].split("\n")[-1])
        assert settled(user) == sorted(step["balls"] + step["empty"])
        user("#next").click(force=True)
    expect(user("#chain-text")).to_contain_text("That is the whole board.")
    user.page.keyboard.press("Escape")
    expect(user(".missed")).to_have_count(4)
    expect(user("#explain")).to_be_focused()


def test_the_map_gives_way_to_a_case_and_a_hint_outlives_a_reload(visit):
    box, board, shots = read_any_code(HARD)
    moves = [{"do": "fire", "port": port} for port, _ in shots]
    moves += [{"do": "mark", "cell": (3, 1), "mark": "ball"}]
    user = visit().start("play", *moves, cells=sorted(board), size=str(box.grid))
    user("#map").check()
    while not user(".failing").count():
        explained(user)
        if not any("cannot" in words for words in pictures(user)):
            user("#next").click()
            expect(user("#chain")).to_be_hidden()
    expect(user("circle.supposed")).to_have_count(1)
    expect(user(".percent")).to_have_count(0)
    told = user("#chain-text").text_content()
    user.page.reload()
    expect(user("#chain-text")).to_have_text(told)
    user("#leave").click()
    expect(user.cell(4, 1).locator(".certain")).to_be_visible()


def test_the_advised_ray_is_compared_with_another(visit, server):
    user = visit().go(f"play/{server.new_game(size='4x4', cells=[(2, 2), (4, 3)])[-16:]}")
    user.fire(1)
    for part, number in (("#said", 1), ("#said", 2), ("#chain", 2), ("#said", 3)):
        expect(user("#why")).to_be_hidden()
        user("#hint").click()
        expect(user(part)).to_contain_text(f"Hint {number}/3")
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
