"""What a visitor needs is on the screen, on a phone too, and in their own words."""

import pytest
from playwright.sync_api import expect
from support.terminal import posix

from boite_noire import solve, trace

pytestmark = [posix, pytest.mark.slow]


def is_cut_off(locator):
    return locator.evaluate("(node) => node.scrollWidth > node.clientWidth")


@pytest.mark.parametrize("locale", ["en-GB", "fr-FR"])
def test_on_a_phone_assists_advice_board_and_answers_are_seen_together(visit, locale):
    def all_in_sight():
        user.page.evaluate("scrollTo(0, 0)")
        for part in ("#board", "#verdict", "#entry", "#absorbed", "#reflected"):
            expect(user(part)).to_be_in_viewport(ratio=1)
        for button in ("#absorbed", "#reflected"):
            user(button).tap(trial=True)
        assert user.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 360]

    user = visit(phone=True, locale=locale).go("assist")
    expect(user(".advised")).to_be_visible()
    all_in_sight()
    user.type("7 7, 31 28, 13 13, 25 18, 20 H")
    expect(user("#confirm")).to_contain_text("port")
    all_in_sight()
    expect(user("#confirm")).to_be_in_viewport(ratio=1)
    user.start("assist", assist=True).type("2 23, 23 H")
    expect(user(".conflict")).to_have_count(2)
    all_in_sight()
    user("#shots button").first.tap()
    expect(user("#board")).to_be_in_viewport(ratio=0.98)
    expect(user("#absorbed")).to_be_in_viewport(ratio=0.98)
    user.type("99 1")
    user.refused("99")
    all_in_sight()


@pytest.mark.parametrize("locale", ["en-GB", "fr-FR"])
def test_on_a_phone_a_new_game_is_in_sight_with_its_hint_and_check(visit, locale):
    user = visit(phone=True, locale=locale).go("L8x8-4-88MBAD8", "play")
    user.fire(2)
    user.start("play")("#recent a").first.tap()
    expect(user("#rays")).to_have_text("1")
    for place in (None, "L8x8-4-HFZ38BN", "P1-L8x8-4-7MENR9R-0H00610QTV"):
        if place:
            user("#files").scroll_into_view_if_needed()
            user.go(place, "play")
        expect(user("#title")).to_be_focused()
        for part in ("nav", "#board", "#hint", "#check"):
            expect(user(part)).to_be_in_viewport(ratio=0.99)
        assert not is_cut_off(user("html"))


@pytest.mark.parametrize("options", [{}, {"phone": True, "locale": "fr-FR"}])
def test_the_review_fits_and_a_large_board_says_that_it_scrolls(visit, options):
    moves, cells = ({"do": "fire", "port": 1}, {"do": "give_up"}), [[n, n] for n in range(1, 7)]
    user = visit(**options).start("play", *moves, size="6x6", cells=cells)
    expect(user("#review tbody tr")).to_have_count(1)
    # The longest count that is written in full, which only a slow review would reach.
    user("#review td").nth(2).evaluate("(cell) => (cell.textContent = '~381,000,000,000,000')")
    assert not is_cut_off(user("#review-area"))
    expect(user("#wider")).to_be_hidden()
    user.start("play", size="32x32")
    expect(user("#wider")).to_be_in_viewport()
    assert is_cut_off(user(".frame .scroller"))
    assert not is_cut_off(user("html"))


def test_every_view_explains_its_letters_and_names_the_rules_in_french(visit):
    user = visit(locale="fr-FR")
    for view in ("play", "watch", "sandbox", "assist"):
        expect(user.go(view)("#letters")).to_have_text("A est une absorption, R une réflexion.")
        expect(user("#letters")).to_be_visible()
        expect(user("#box")).to_have_text("8x8, 4 billes, règles du virage à gauche")


def test_large_counts_are_written_alike(visit):
    user = visit().start("watch", size="8x8", balls="8")
    expect(user("#count")).to_contain_text("4,426,165,368")
    expect(user("#fall li")).to_contain_text("4,426,165,368")


def test_the_keyboard_keeps_its_place_at_the_end(visit):
    box, board = {"size": (3, 3)}, {(1, 1)}
    user = visit().start("assist", size="3x3", balls="1", assist=True)
    for entry, outcome in solve(lambda port: trace(board, port, **box), balls=1, **box).shots:
        user.type(f"{entry} {outcome or 'H'}")
    expect(user("#verdict")).to_have_text("One board fits your answers")
    expect(user("#typed")).to_be_focused()
    user.start("watch", size="2x2", cells=[[1, 1]])("#auto").press("Enter")
    expect(user("#download")).to_be_focused()
