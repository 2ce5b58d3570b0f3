"""No mishap loses a visitor's work, or leaves them with no way on."""

import re

import pytest
from playwright.sync_api import expect
from support.serving import Server, SlowServer
from support.terminal import posix

from boite_noire import analyze

pytestmark = [posix, pytest.mark.slow]
CODE = "L8x8-4-88MBAD8"


def test_neither_the_tour_nor_a_mistyped_address_touches_the_sandbox(visit):
    user = visit().go("sandbox")
    user.cell(1, 1).click()
    expect(user("#box")).to_contain_text("5 balls")
    own = user.page.url
    user("#tour").click()
    user("#next").click()
    expect(user("#tour-step")).to_have_text("Rule 2 of 9")
    user.port(6).click()
    expect(user("#said")).to_contain_text("6 EXIT: 4")
    expect(user("#to-friend")).to_be_hidden()
    user.cell(2, 2).click()
    expect(user("#notice")).to_contain_text("Close the tour")
    user.page.keyboard.press("Escape")
    expect(user("#notice")).to_be_hidden()
    user("#language").select_option("fr")
    expect(user("#tour-step")).to_have_text("Règle 2 sur 9")
    user.page.keyboard.press("Escape")
    expect(user("#box")).to_have_text("8x8, 5 billes, règles du virage à gauche")
    assert user.page.url == own

    user.go("sandbox/L8x8-4-TYPO")
    user.refused("TYPO")
    expect(user.page).to_have_url(own)


def test_the_sandbox_undoes_a_drag_a_clearing_and_another_address(visit):
    user = visit().go(f"sandbox/{CODE}")
    user.cell(5, 3).hover()
    user.page.mouse.down()
    for row in (4, 3, 2):
        user.cell(row, 3).hover()
    user.page.mouse.up()
    user("#clear").click()
    expect(user(".ball")).to_have_count(0)
    user.go("sandbox/L8x8-4-HFZ38BN")
    expect(user(".ball")).to_have_count(4)
    user("#undo").click()
    expect(user(".ball")).to_have_count(0)
    user.page.keyboard.press("Control+z")
    expect(user.cell(2, 3)).to_have_accessible_name("Row 2, column 3, ball")
    user("#undo").click()
    expect(user.page).to_have_url(re.compile(CODE))
    expect(user("#undo")).to_be_disabled()
    user.page.reload()
    user("#redo").click()
    expect(user.cell(2, 3)).to_have_accessible_name("Row 2, column 3, ball")


def test_a_server_on_another_port_leads_back_to_each_game_as_it_was_left(visit_at, tmp_path):
    with Server(tmp_path) as server:
        user = visit_at(server).go(CODE, "play")
        user.fire(2)
        user("#map").check()
        user("#hint").click()
        expect(user("#said")).not_to_be_empty()
        hint = user("#said").text_content()
        user.go(f"sandbox/{CODE}")("#to-solver").click()
        for fired in (1, 2):
            user("#step").click()
            expect(user("#fall li")).to_have_count(fired + 1)
        counts = user("#fall li").all_text_contents()
        user.page.close()
    with Server(tmp_path) as server:
        user = visit_at(server).go("play")
        user("#recent a", has_text="Watch").click()
        expect(user("#fall li")).to_have_text(counts)
        expect(user(".ball")).to_have_count(4)
        user("#recent a", has_text="Play").click()
        expect(user("#said")).to_have_text(hint)
        expect(user("#map")).to_be_checked()
        expect(user(".void").first).to_be_visible()
        user("#language").select_option("fr")
        expect(user("#said")).to_contain_text("Indice")
        user.fire(5)
        expect(user("#said")).to_be_empty()
        user.page.close()


def test_a_stale_window_takes_back_nothing(visit):
    user = visit().start("assist", {"do": "record", "text": "2 23"}, assist=True)
    expect(user("#count")).to_contain_text("91,390")
    user.post(f"games/{user.page.url[-16:]}/moves", {"do": "record", "text": "5 H"})
    user("#take-back").click()
    user.refused("changed elsewhere")
    expect(user("#count")).to_contain_text("28,263")
    expect(user("#shots li")).to_have_count(2)


def test_a_held_key_answers_once(visit):
    user = visit().go("assist")
    for control in (user("#absorbed"), user.port(20)):
        expect(user("#verdict")).to_contain_text("Fire at")
        before = user("#shots button").count()
        control.focus()
        for _ in range(3):
            user.page.keyboard.down("Enter")
            expect(user("#shots button")).to_have_count(before + 1)
            expect(user("#verdict")).to_contain_text("Fire at")
        user.page.keyboard.up("Enter")
    user.type("2 H")
    expect(user("#shots button").last).to_contain_text("3. 2 → H")


def test_nothing_vanishes_during_a_slow_reply(visit, server):
    user = visit().go("assist")
    with user.delaying("moves"):
        user.type("2 23")
        user.type("5 H")
        user("#typed").fill("16")
        user("#absorbed").click()
        expect(user("#notice")).to_contain_text("was not recorded")
        user("#entry").select_option("31")
    expect(user("#count")).to_contain_text("28,263")
    expect(user("#typed")).to_have_value("16")
    user.port(29).click()
    boards = analyze([(2, 23), (5, None), (31, 29)]).candidates
    expect(user("#count")).to_contain_text(f": {boards:,} boards")
    user.type("6 99")
    user.refused("99")
    expect(user("#typed")).to_have_value("6 99")


def test_the_page_comes_back_by_itself_after_an_outage(visit, server):
    user = visit().go("sandbox")
    with user.cut_off():
        user("[name=rules][value=classic]").click()
        expect(user("#notice")).to_contain_text("does not answer")
        expect(user("[name=rules][value=left-turn]")).to_be_checked()
        user("#language").select_option("fr")
        expect(user("#language")).to_have_value("en")
        user.page.evaluate(f"location.hash = '{CODE}'")
        expect(user("#reopen")).to_be_visible()
    user.fire(2)
    expect(user("#shots")).to_contain_text("2 EXIT: 23")
    expect(user("#notice")).to_be_hidden()


def test_autoplay_goes_on_after_an_outage(visit, server):
    user = visit().start("watch", name=CODE, watch=True)
    user("#auto").click()
    expect(user(".port.used")).to_have_count(1)
    with user.cut_off():
        expect(user("#notice")).to_contain_text("does not answer")
        fired = user(".port.used").count()
    expect(user(".port.used").nth(fired + 1)).to_be_visible()


def test_a_server_that_is_stopped_in_mid_thought_is_waited_for(visit_at, tmp_path):
    with (server := SlowServer(tmp_path)):
        user = visit_at(server).go(f"play/{server.slow_game()[-16:]}")
        expect(user("#stage")).to_contain_text("Reviewing ray")
    expect(user("#notice")).to_contain_text("does not answer")
    user.outage, server.command = True, Server.command
    with server:
        expect(user("#review tbody tr")).to_have_count(1)
        expect(user("#notice")).to_be_hidden()
        user.page.close()


@pytest.mark.on_site
def test_a_downloaded_game_opens_in_the_terminal_and_in_another_browser(visit, cli):
    user = visit().go(CODE, "play")
    user.fire(2, 5)
    user.cell(5, 3).click()
    expect(user("#placed")).to_have_text("1 / 4")
    saved = user.download("#keep-game")
    other = visit().go("sandbox")
    other("#file").set_input_files(saved)
    expect(other("#rays, #placed")).to_have_text(["2", "1 / 4"])
    other.fire(16)
    # The older file must not take the place of the game that has gone further.
    other("#file").set_input_files(saved)
    expect(other("#rays")).to_have_text("2")
    expect(other("#recent li")).to_contain_text(["3 rays"])
    assert "Rays fired: 2" in cli("play", "--resume", saved).out


def test_a_watched_game_whose_recount_is_stopped_can_be_downloaded_and_recounted(visit, server):
    game = server.new_game(size="4x4", cells=[(1, 2), (3, 3)], watch=True)
    while server.post(f"{game}/questions", {"ask": "step"})[1]["next"]:
        pass
    (server.folder / f"{game[-16:]}.notes").unlink()
    with (user := visit()).delaying("questions"):
        user.go(f"watch/{game[-16:]}")("#stop").click()
        expect(user("#retry")).to_be_visible()
    assert "Guessed grid" in user.download().read_text("utf-8")
    user("#retry").click()
    expect(user("#fall li")).to_have_count(1)


def test_a_report_does_not_wait_for_the_review_and_says_so(visit_at, tmp_path):
    with SlowServer(tmp_path) as server:
        user = visit_at(server).go(f"play/{server.slow_game()[-16:]}")
        expect(user("#stage")).to_contain_text("Reviewing ray")
        expect(user("#download")).to_have_text("Download without the review")
        assert "Number of rays fired: 1" in user.download().read_text("utf-8")
        user.page.close()


def test_a_box_too_large_for_a_review_ends_without_an_error(visit):
    user = visit().start("play", size="21x20", balls="3")
    user.give_up()
    expect(user("#summary")).to_contain_text("more than 400 cells has no review")
    assert "Real grid" in user.download().read_text("utf-8")
    expect(user("#retry:visible, #trouble:visible, #par")).to_have_count(0)


def test_an_unfinished_puzzle_is_sent_by_its_code(visit, server):
    user = visit().go(CODE, "play")
    user("#link").click()
    expect(user("#shared input").first).to_have_value(CODE)
    expect(user("#shared")).to_contain_text("under New game")
    expect(user("[name=link_field]")).to_have_accessible_name(re.compile("this computer only"))
    friend = visit().go("play")
    friend("#new").click()
    before = friend.page.url
    friend("#settings [name=code]").fill(f"Try this one ({CODE}), it's hard!")
    friend("#settings .main").click()
    friend.page.wait_for_url(lambda url: url != before)
    friend("#link").click()
    expect(friend("#shared input").first).to_have_value(CODE)


def test_a_dropped_folder_is_refused_in_words(visit, tmp_path):
    user = visit().go("watch")
    session = user.page.context.new_cdp_session(user.page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    expect(user("#notice")).to_contain_text("not a folder")
    expect(user("body")).to_have_attribute("data-view", "watch")
