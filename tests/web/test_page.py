"""The four uses of the page, in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.programs import missing
from support.reference import DATA, EXAMPLE, EXAMPLE_SHOTS
from support.reports import SLIPPED_REPORT
from support.serving import Server, SlowServer, wait_until
from support.terminal import posix

from boite_noire import solve, trace

pytestmark = [posix, pytest.mark.slow]
CODE = "L8x8-4-88MBAD8"
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
SOLVED = solve(lambda port: trace(EXAMPLE, port)).shots


@pytest.mark.on_site
def test_play_to_the_end(visit, cli):
    user = visit().go(CODE, "play")
    user.fire(*(port for port, _ in EXAMPLE_SHOTS), 4)
    expect(user.port(4)).to_have_accessible_name("Port 4, exit at 31, exit of the ray from 6")
    user.port(6).hover()
    expect(user(".port.lit")).to_have_count(2)
    expect(user.port(4)).to_have_class(re.compile("lit"))

    for cell in [(5, 3), (8, 1), (8, 7), (1, 1)]:
        user.cell(*cell).click()
    user.cell(2, 2).click(button="right")
    expect(user.cell(2, 2)).to_have_accessible_name("Row 2, column 2, marked empty")
    user("#test").check()
    guess = {(5, 3), (8, 1), (8, 7), (1, 1)}
    ticks = ["✓" if trace(guess, port) == end else "✗" for port, end in [*EXAMPLE_SHOTS, (4, 31)]]
    expect(user(".tick-true, .tick-false")).to_have_text(ticks)
    expect(user(".ray:visible")).to_have_count(8)
    user("#check").click()
    expect(user("#said")).to_contain_text("do not explain this shot")
    for name in ("undo", "undo", "redo", "undo"):
        user(f"#{name}").click()
    expect(user("#placed")).to_have_text("3 / 4")

    for words in (
        "Still possible",
        "Look at the ray",
        r"Way in\. The ray|Only way\. The",
        "Fire at port|No ray can",
    ):
        user("#hint").click()
        expect(user("#panel")).to_contain_text(re.compile(words))
    user("#map").check()
    expect(user(".void").first).to_be_visible()
    user.page.reload()
    user.cell(8, 6).click()
    user("#check").click()
    expect(user("#verdict")).to_have_text("Right: you found the hidden board.")
    expect(user("#par")).to_have_text(str(len(SOLVED)))
    expect(user("#review tbody tr").first).to_contain_text("91,390")
    expect(user(".found")).to_have_count(4)
    report = user.download()
    assert "1 best ray and 1 map." in " ".join(report.read_text("utf-8").split())
    assert set(map(tuple, cli("trace", report, "--json").json["real"])) == EXAMPLE


def test_play_by_keyboard_alone(visit):
    user = visit().go(CODE, "play")
    user("#new").focus()
    for key in ("Tab", "ArrowDown", "Enter", "ArrowRight", " ", "ArrowRight", "x", "Control+z"):
        user.page.keyboard.press(key)
    expect(user("#redo")).to_be_enabled()
    expect(user("#spoken")).to_have_text("FIRED: 2 EXIT: 23")
    expect(user.cell(2, 1)).to_have_accessible_name("Row 2, column 1, your ball")
    expect(user.cell(2, 2)).to_be_focused()
    user.page.keyboard.press("Tab")
    expect(user("[name=tool]:checked")).to_be_focused()


def test_play_by_touch_in_french(visit):
    user = visit(locale="fr-FR", phone=True).go(CODE, "play")
    user.port(5).tap()
    user("[name=tool][value=empty]").tap()
    user.cell(1, 1).tap()
    expect(user.cell(1, 1)).to_have_accessible_name("Ligne 1, colonne 1, marquée vide")
    expect(user("#shots")).to_contain_text("LANCEMENT : 5 ABSORPTION")
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 360
    user("#language").select_option("en")
    expect(user("[name=tool][value=empty]")).to_be_checked()
    expect(user("#shots")).to_contain_text("FIRED: 5 ABSORBED")


def test_the_box_is_chosen_and_a_link_reopens_its_puzzle(visit):
    user = visit().go("play")
    user("#new").click()
    user("[name=preset]").select_option(label="8x8, 3-6 balls")
    user("[name=rules]").select_option("classic")
    user("[name=code]").fill("<img src=x>")
    user("#settings .main").click()
    user.refused("'<img src=x>' is not a valid game code")
    user("[name=code]").clear()
    user("#settings .main").click()
    expect(user("#box")).to_have_text("8x8, 3-6 balls, classic rules")
    user("#link").click()
    link = user("#sharing [name^=link_]").input_value()
    user.page.keyboard.press("Escape")
    boards = []
    for player in (user, visit().go(link.partition("#")[2], "play")):
        player.give_up()
        expect(player("#verdict")).to_contain_text("gave up")
        cells = player(".cell:has(.missed)").all()
        boards.append([cell.get_attribute("data-square") for cell in cells])
    assert boards[0] == boards[1] != []


def test_a_game_survives_a_restart_of_the_server(visit_at, tmp_path):
    with (server := Server(tmp_path)):
        user = visit_at(server).go(CODE, "play")
        user.fire(2)
    user.port(5).click()
    expect(user("#notice")).to_contain_text("does not answer")
    user.outage = True
    with server:
        user.fire(5)
        expect(user.go("play")("#rays")).to_have_text("2")


@pytest.mark.on_site
def test_a_second_tab_catches_up(visit):
    one = visit().go(CODE, "play")
    other = visit(beside=one).go(one.page.url.partition("#")[2])
    one.fire(2)
    other.fire(5)
    expect(other("#rays")).to_have_text("2")
    one.port(5).click()
    expect(one("#rays")).to_have_text("2")
    one.errors.clear()
    one.give_up()
    expect(one("#verdict")).to_be_visible()
    other.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(other("#verdict")).to_contain_text("gave up")


def test_a_double_click_decides_once(visit):
    user = visit().go("assist")
    expect(user("#verdict")).to_contain_text("Fire at")
    user("#absorbed").dblclick(delay=400)
    expect(user("#count")).to_contain_text("224,000")
    user.go(CODE, "play")("#give-up").dblclick()
    user.fire(9, 6)
    expect(user(".port.lit")).to_have_count(2)
    expect(user("#ending")).to_be_hidden()


def test_watch_the_solver(visit):
    user = visit().start("watch", name=CODE)
    expect(user("#count")).to_contain_text("635,376")
    expect(user(".percent")).to_have_text(["6"] * 64)
    user("#step").click()
    expect(user("#fall li")).to_have_count(2)
    expect(user(".ray.guessed")).to_have_count(1)
    user("#auto").click()
    expect(user("#verdict")).to_have_text(f"Solved in {len(SOLVED)} rays.")
    expect(user(".found")).to_have_count(4)
    assert "Real grid" in user.download().read_text("utf-8")


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_rays_are_animated_unless_motion_is_reduced(visit, motion, moves):
    user = visit(reduced_motion=motion).go("sandbox")
    count = user.port(6).evaluate(
        """(port) => {
            port.dispatchEvent(new MouseEvent("click", { bubbles: true }));
            return document.getAnimations().length;
        }"""
    )
    assert (count > 0) == moves


def test_the_sandbox(visit):
    user = visit().go("sandbox")
    expect(user(".ray")).to_have_count(32)
    expect(user.port(6)).to_have_accessible_name(re.compile("exit at 4"))
    user("[name=rules][value=classic]").check()
    expect(user.port(6)).to_have_accessible_name(re.compile("exit at 28"))
    user.cell(5, 3).drag_to(user.cell(2, 5))
    expect(user.port(2)).to_have_accessible_name("Port 2, absorption")
    user.cell(8, 1).click()
    expect(user("#box")).to_have_text("8x8, 3 balls, classic rules")
    user("#to-friend").click()
    friend = visit().go(user("#sharing [name=code]").input_value(), "play")
    friend.fire(2)
    expect(friend("#shots")).to_contain_text("FIRED: 2 ABSORBED")
    user.page.keyboard.press("Escape")
    user("#to-solver").click()
    expect(user("#count")).to_contain_text("41,664")
    expect(user(".ball")).to_have_count(3)


def test_a_finger_drags_a_ball(visit):
    user = visit(phone=True).go("sandbox")
    session = user.page.context.new_cdp_session(user.page)
    for kind, row in [("touchStart", 5), ("touchMove", 4), ("touchMove", 3), ("touchMove", 2)]:
        box = user.cell(row, 3).bounding_box()
        point = {"x": box["x"] + 12, "y": box["y"] + 12}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(user.cell(2, 3)).to_have_accessible_name("Row 2, column 3, ball")
    expect(user(".ball")).to_have_count(4)


def test_the_tour_shows_what_it_says(visit):
    user = visit().go("sandbox")
    user.cell(1, 1).click()
    user("#tour").click()
    shown = ["2 EXIT: 23", "5 ABSORBED", "16 EXIT: 16", "31 EXIT: 29", "6 EXIT: 4", "4 EXIT: 31"]
    for shot in [*shown, "12 EXIT: 12", "6 EXIT: 28", "26 ABSORBED"]:
        expect(user("#said")).to_contain_text(shot)
        expect(user("#tour-text")).to_contain_text(f"{shot.split()[0]}")
        user("#leave" if shot == "26 ABSORBED" else "#next").click()
    expect(user("#box")).to_have_text("8x8, 5 balls, left-turn rules")


def test_assist(visit):
    user = visit().go("assist")
    expect(user("#verdict")).to_contain_text(f"Fire at port {SOLVED[0][0]} (")
    user("#absorbed").click()
    user.type(f"{SOLVED[0][0]} R")
    expect(user("#why")).to_contain_text("Shots 1, 2 cannot all hold")
    user("#take-back").click()
    expect(user("#shots button")).to_have_count(1)
    user("#take-back").click()
    for entry, outcome in SOLVED:
        expect(user("#verdict")).to_contain_text(f"Fire at port {entry} (")
        (user.port(outcome) if outcome else user("#absorbed")).click()
    expect(user("#verdict")).to_have_text("One board fits your answers")
    expect(user.cell(5, 3)).to_have_accessible_name("Row 5, column 3, ball")
    assert f"Number of rays fired: {len(SOLVED)}" in user.download().read_text("utf-8")


@pytest.mark.on_site
def test_assist_from_files(visit):
    user = visit().go("assist")
    user.drop("Game 3\n2 23\n5 absorbé")
    expect(user("#count")).to_contain_text("28,263")
    expect(user("#read")).to_contain_text("Line 1 was skipped: 'Game 3'")
    user("#file").set_input_files(DATA / "tatham-saves" / "basic.sav")
    expect(user("#box")).to_have_text("8x8, 5 balls, classic rules")
    expect(user("#count")).to_contain_text("979 boards")


def test_slow_work_shows_progress_and_stops_on_request_or_on_leaving(visit_at, tmp_path):
    with SlowServer(tmp_path) as server:
        game = server.slow_game()
        user = visit_at(server).go(f"play/{game[-16:]}")
        expect(user("#stage")).to_contain_text("Reviewing ray")
        user("#stop").click()
        wait_until(lambda: not server.is_thinking(game))
        user("#retry").click()
        wait_until(lambda: server.is_thinking(game))
        user.go("sandbox")
        wait_until(lambda: not server.is_thinking(game))
        expect(user("#work")).to_be_hidden()
        user.page.close()


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", "phone": True}]
)
def test_accessibility(visit, options):
    script = AXE.read_text("utf-8") if AXE.exists() else missing("axe-core (run npm install)")
    user = visit(**options).go(CODE, "play")
    user.page.evaluate(script)

    def check(ready):
        expect(user(ready).first).to_be_visible()
        faults = user.page.evaluate("axe.run()")["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []

    user.fire(2, 5)
    for control in ("#test", "#map", "#hint"):
        user(control).click()
    check(".percent")
    for ready in (".cited", "#chain"):
        user("#hint").click()
        check(ready)
    user("#leave").click()
    for opener, dialog in (("#new", "#settings"), ("#link", "#sharing")):
        user(opener).click()
        check(dialog)
        user.page.keyboard.press("Escape")
    user.give_up()
    check("#review tbody")
    user.go("watch")("#step").click()
    check(".port.used")
    user.go("sandbox")("#tour").click()
    check("#tour-text")
    user.go("puzzles")
    check("#days a")
    user.go("lesson/dead_end")
    check("#chain")
    user.drop_report(SLIPPED_REPORT)
    check("#problems button")
    user.go("puzzle/easy", "play").give_up()
    check("#next-puzzle")
    user.go("assist")
    check(".advised")
    user.type("2 23, 23 H")
    check(".conflict")
