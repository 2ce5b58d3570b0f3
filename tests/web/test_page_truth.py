"""The page says only what is so, and for only as long as it is."""

import re

import pytest
from playwright.sync_api import expect
from support.reference import EXAMPLE, TWINS
from support.serving import Server
from support.terminal import posix

from boite_noire import analyze, solve, trace

pytestmark = [posix, pytest.mark.slow]
CODE = "L8x8-4-88MBAD8"
WITH_A_SLIP = [(7, 7), (31, 28), (13, 13), (25, 18), (20, None)]
"""On the example, where 31 comes out at 29."""


def typed(shots):
    return ", ".join(f"{entry} {outcome or 'H'}" for entry, outcome in shots)


def cells(user, kind):
    squares = (cell.get_attribute("data-square") for cell in user(f".cell:has(.{kind})").all())
    return {tuple(map(int, square.split(","))) for square in squares}


def test_a_slip_is_exposed_by_the_confirming_ray_and_corrected(visit):
    user = visit().go("assist")
    user.type(typed(WITH_A_SLIP))
    expect(user("#why")).to_contain_text("rests on every answer")
    wrong, port = cells(user, "ball"), int(user("#entry").input_value())
    assert wrong == analyze(WITH_A_SLIP).guess != EXAMPLE
    end = trace(wrong, port)
    expected = {None: "absorption", port: "reflection"}.get(end, f"exit at {end}")
    expect(user("#why")).to_contain_text(re.compile(rf"Port {port} \(.*Expected: {expected}\."))

    user.type(f"{trace(EXAMPLE, port) or 'H'}")
    expect(user("#verdict")).to_have_text("No board fits your answers")
    user.page.reload()
    user("#shots .conflict button", has_text="2. 31 → 28").click()
    expect(user("#verdict")).to_contain_text("Shot 2")
    user.port(29).click()
    true = [(entry, trace(EXAMPLE, entry)) for entry in (7, 31, 13, 25, 20, port)]
    expect(user("#shots button").nth(1)).to_contain_text("2. 31 → 29")
    expect(user(".advised")).to_be_visible()
    assert cells(user, "ball") | cells(user, "certain") == analyze(true).certain_balls <= EXAMPLE
    expect(user("#shots .conflict")).to_have_count(0)

    user("#shots button").first.click()
    user("#remove").click()
    expect(user("#count")).to_contain_text(f": {analyze(true[1:]).candidates} board")
    expect(user("#shots button").first).to_contain_text("1. 31 → 29")
    expect(user("#verdict")).to_be_focused()


def test_an_answer_is_saved_against_the_port_that_the_headline_names(visit):
    user = visit().go("assist")
    user.type("2 23")
    user("#shots button").click()
    user("#take-back").click()
    expect(user("#verdict")).to_contain_text("Fire at port")
    port = re.search(r"\d+", user("#verdict").text_content())[0]
    user("#reflected").click()
    expect(user("#shots button")).to_contain_text([f"1. {port} → R"])
    user("#entry").select_option("2")
    expect(user("#verdict")).to_have_text("Port 2: what happened?")


def test_recent_games_hold_a_puzzle_with_only_a_hint_and_a_finished_search(visit):
    user = visit().go("P1-L8x8-4-7MENR9R-0H00610QTV", "play")
    user("#hint").click()
    expect(user("#said")).not_to_be_empty()
    hinted = user.page.url[-16:]
    user.start("assist", assist=True).type(typed(WITH_A_SLIP))
    expect(user("#download")).to_be_visible()
    finished = user.page.url[-16:]
    user.go("sandbox")
    expect(user(f"#recent li:has([href$='{finished}'])")).to_contain_text("5 rays, finished")
    expect(user(f"#recent li:has([href$='{hinted}'])")).not_to_contain_text("finished")


def test_watch_rings_the_balls_that_it_has_proven_and_writes_its_counts_alike(visit):
    shots = solve(lambda port: trace(EXAMPLE, port)).shots
    moves = ({"do": "fire", "port": port} for port, _ in shots)
    user = visit().start("watch", *moves, name=CODE, watch=True, shown=True)
    expect(user("#legend")).to_contain_text("A ring")
    assert cells(user, "certain") == EXAMPLE
    user.start("watch", size="8x8", balls="17", watch=True)("#step").click()
    expect(user("#fall li")).to_have_text([re.compile(r"\d\.\d\s×\s10¹[⁰-⁹¹²³]$")] * 2)


def test_the_report_of_watch_holds_the_twin_that_the_solver_chose(visit_at, tmp_path, cli):
    with (server := Server(tmp_path / "games")):
        game = server.new_game(name="L8x8-4-HFZ38BN", watch=True)
        while server.post(f"{game}/questions", {"ask": "step"})[1]["next"]:
            pass
        guess = [cell for cell, _ in server.get(game)[1]["game"]["marks"]]
    with server:
        user = visit_at(server).go(f"watch/{game[-16:]}")
        report = user.download().read_text("utf-8")
        user.page.close()
    grid = re.search(r"(?s)Guessed grid\n(.*?)\n\nTwins", report)[1]
    assert cli("trace", "-", "--json", stdin=grid).json["real"] == guess


def test_only_the_players_own_balls_and_certain_ones_are_solid(visit):
    shots = solve(lambda port: trace(EXAMPLE, port)).shots
    user = visit().start("play", *({"do": "fire", "port": port} for port, _ in shots), name=CODE)
    user("#map").check()
    expect(user("#legend")).to_contain_text("Click a ring")
    assert (cells(user, "certain"), cells(user, "ball")) == (EXAMPLE, set())
    user.cell(5, 3).click()
    expect(user("#placed")).to_have_text("1 / 4")
    assert cells(user, "ball") == {(5, 3)}

    user.go("assist").type(typed((port, trace(TWINS[0], port)) for port in range(1, 33)))
    expect(user("#verdict")).to_contain_text("Only twins")
    assert cells(user, "ball") == set(TWINS[0]) & set(TWINS[1])
    assert cells(user, "ball") | cells(user, "possible") in map(set, TWINS)
    expect(user(".percent")).to_have_text(["50", "50"])


def test_a_disproof_follows_the_balls_and_goes_once_they_explain_its_shot(visit):
    user = visit().go(CODE, "play")
    user.fire(2)
    for cell in [(2, 4), (5, 3), (8, 1), (8, 6)]:
        user.cell(*cell).click()
    user("#check").click()
    expect(user("#said")).to_contain_text("With your balls: absorption")
    user.cell(3, 2).click()
    outcome = trace({(2, 4), (3, 2), (5, 3), (8, 1), (8, 6)}, 2)
    expect(user("#said")).to_contain_text(f"With your balls: exit at {outcome}.")
    user.cell(3, 2).click()
    user.cell(2, 4).click()
    expect(user("#said")).to_be_empty()
    expect(user("#shots .marked")).to_have_count(0)


def test_a_hint_points_at_a_wrong_mark(visit):
    user = visit().go(CODE, "play")
    user.fire(2)
    user.cell(2, 6).click()
    user("#hint").click()
    expect(user("#said")).to_contain_text("The ball that you placed at (2,6) is wrong.")
    expect(user.cell(2, 6)).to_have_class(re.compile("mistake"))
    user.cell(2, 6).click()
    expect(user("#said")).to_be_empty()
    expect(user(".mistake, .settled")).to_have_count(0)


def test_a_dropped_file_says_how_it_was_read_and_owes_nothing_to_the_last_one(visit):
    user = visit().go("sandbox")
    user.drop("Classic rules, 5x5, 3 balls\n2 H")
    expect(user("#read")).to_have_text("1 shot was read from the file.")
    user.go("play").drop("Sunday at the club\n2 23\n5 H")
    expect(user("#read")).to_contain_text("was assumed: 8x8, 4 balls, left-turn rules")
    expect(user("#read")).to_contain_text("Line 1 was skipped: 'Sunday at the club'")
    user("#new").click()
    user("[name=balls]").fill("2")
    user("#settings .main").click()
    expect(user("#box")).to_contain_text("2 balls")
    user.drop("Classic rules\n2 23")
    expect(user("#read")).to_contain_text("size, number of balls. This box was assumed: 8x8, 2 ")


def test_a_conflict_offers_the_box_that_fits_and_keeps_the_shots(visit):
    shots = [(port, trace(EXAMPLE, port, rules="classic")) for port in range(1, 33)]
    user = visit().go("assist")
    user.drop(typed(shots))
    expect(user("#verdict")).to_have_text("No board fits your answers")
    assert "--" not in user("#panel").inner_text()
    user("#boxes button", has_text="4 balls, classic rules").click()
    expect(user("#verdict")).to_have_text("One board fits your answers")
    expect(user("#shots li")).to_have_count(32)
    expect(user("#read")).to_be_hidden()
    assert cells(user, "ball") == EXAMPLE
