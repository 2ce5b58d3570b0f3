"""The page's server as a real process: what it keeps secret, refuses, stores and stops."""

import json
import os
import re
import shutil
from base64 import b64encode
from pathlib import Path
from random import Random

import pytest
from support.marks import slow
from support.reference import DATA, EXAMPLE, fitting
from support.serving import Server, SlowServer, wait_until
from support.terminal import at_terminal, finish, posix

from boite_noire import InputError
from boite_noire._base.language import catalogue
from boite_noire._box.box import Box
from boite_noire._game.state import Game, Mark
from boite_noire._web import routes, store
from boite_noire._web.notes import Notes
from boite_noire._web.questions import QUESTIONS
from boite_noire._web.server.app import STATIC
from boite_noire._web.server.folder import Folder

pytestmark = posix
CODE = "L8x8-4-88MBAD8"


def test_the_page_cannot_tell_two_boards_apart_before_the_end(server):
    def transcript(cells):
        game = server.new_game(size="5x5", cells=cells)
        moves = [{"do": "fire", "port": 2}, {"do": "mark", "cell": [5, 3], "mark": "ball"}]
        replies = [server.post(f"{game}/moves", m) for m in [*moves, {"do": "fire", "port": 5}]]
        for question in ("hint", "hint", *(name for name in QUESTIONS if name != "step")):
            replies += [server.post(f"{game}/questions", {"ask": question}), server.get(game)]
        before = json.dumps([*replies, server.get(game)]).replace(game[-16:], "")
        return before, server.post(f"{game}/moves", {"do": "give_up"})[1]["game"]["ending"]["cells"]

    one, other = transcript([(4, 5), (5, 1)]), transcript([(5, 1), (5, 4)])
    assert one[0] == other[0]
    assert one[1] == [[4, 5], [5, 1]] != other[1]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.org"},
        {"host": "127.0.0.1:1"},
        {"origin": "http://example.org"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    game = server.new_game(name=CODE)
    assert server.post(f"{game}/moves", {"do": "give_up"}, **headers)[0] == 403
    assert server.get(game, **headers)[0] == 403
    assert server.get(game, host=f"localhost:{server.port}")[1]["game"]["ending"] is None


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("{}/moves", {"do": "fire", "port": 33}, 400, "port 33 does not exist"),
        ("{}/moves", {"do": "fire", "port": True}, 400, '"port"'),
        ("{}/moves", {"do": "mark", "cell": [9, 1], "mark": "ball"}, 400, "outside the grid"),
        ("{}/moves", {"do": "check"}, 400, "you have placed 0 balls"),
        ("{}/moves", {"do": "take_back"}, 400, "cannot be entered or taken back"),
        ("{}/moves", {"do": "__init__"}, 400, '"do"'),
        ("{}/moves", b"{", 400, "one JSON object"),
        ("{}/moves", b"[" * 100_000, 400, "one JSON object"),
        ("{}/moves", b" " * 1_000_001, 413, "limit of 1 MB"),
        ("{}/moves", {"do": "record", "shot": [1, 2]}, 400, "cannot be entered"),
        ("{}/moves", {"do": "change_box", "balls": "3"}, 400, "cannot be entered"),
        ("{}/moves", {"do": "give_up", "seen": "another"}, 412, "changed elsewhere"),
        ("{}/questions", {"ask": "hint", "port": 1}, 400, '"port"'),
        ("{}/questions", {"ask": "why", "port": 99}, 400, "port 99"),
        ("{}/questions", {"ask": "reasoning"}, 400, "not over"),
        ("{}/questions", {"ask": "hint", "seen": "another"}, 409, "has moved on"),
        ("{}/questions", {"ask": "advice"}, 400, "cannot be entered"),
        ("{}/questions", {"ask": "hint", "strategy": "os:getcwd"}, 400, '"strategy"'),
        ("/api/games", {"strategy": "os:getcwd"}, 400, '"strategy"'),
        ("/api/games", {"name": str(DATA / "example" / "grid.txt")}, 400, "not a valid game code"),
        ("/api/games", {"assist": True, "file": "shots.txt"}, 400, '"file"'),
        ("/api/games", {"like": "../games"}, 404, "no such game"),
        ("/api/games", {"size": "33x8"}, 400, "from 1 to 32"),
        ("/api/games", {"name": "w64h64m1M1#1"}, 400, "from 1 to 32"),
        ("/api/games", {"balls": "65"}, 400, "do not fit"),
        ("/api/games", {"rules": "\ud800"}, 400, "unknown rules"),
        ("/api/puzzles", {"level": "fiendish"}, 400, '"level"'),
        ("/api/puzzles", {"day": "2027-02-30"}, 400, "is not a date"),
        ("/api/trace", {"cells": [[1, 1], [1, 1]]}, 400, "given twice"),
        ("/api/games/0123456789abcdef/moves", {"do": "undo"}, 404, "no such game"),
        ("/api/setup", {}, 404, "nothing for this request"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_gets_a_message_and_harms_nothing(server, path, body, status, message):
    before = server.get(game := server.new_game(name=CODE))
    got, reply = server.post(path.format(game), body)
    assert (got, message in reply["error"]) == (status, True), reply
    assert server.get(game) == before


def test_forms_and_other_files_are_refused(server):
    assert server.post("/api/games", {}, content_type="text/plain")[0] == 415
    for path in ("/static/../app.py", "/static/..%2Fapp.py", "/static/%00", "/api/games/%00"):
        assert server.get(path)[0] == 404


@pytest.mark.parametrize("requests", [80, slow(600)])
def test_random_requests_never_fail_the_server(server, requests):
    random = Random(0)
    games = [server.new_game(size="4x4", balls="2", assist=assist) for assist in (True, False)]
    junk = [None, True, -1, 3, 1.5, 10**30, "", "3", "H", "ball", "2x2", "é\0", {}, [], [1, 2]]
    junk += [[[1, 1]], [3, None], [[], {}], ["a", "b"], CODE, "MiAyMw=="]
    places = [
        ("/api/games", {}, routes.NEW_GAME_KEYS),
        ("/api/trace", {}, routes.BOARD_KEYS),
        ("/api/record", {"day": "0001-01-02"}, routes.RECORD_KEYS),
        ("/api/puzzles", {"size": "3x3", "balls": "1"}, routes.CHOICE_KEYS[3:]),
        ("/api/files", {"file": "MiAyMw=="}, routes.FILE_KEYS),
        ("/api/reports", {"file": "MiAyMw=="}, routes.REPORT_KEYS),
        ("/api/lessons", {}, ["technique"]),
        *(
            (f"{g}/questions", {"ask": q}, routes.QUESTION_KEYS[1:])
            for g in games
            for q in QUESTIONS
        ),
        *(
            (f"{game}/moves", {"do": move}, routes.MOVE_KEYS[1:])
            for game in games
            for move in ("fire", "mark", "undo", "redo", "check", "take_back")
        ),
        *(
            (f"{game}/moves", {"do": move, "old": [3, None]}, routes.MOVE_KEYS[1:])
            for game in games
            for move in ("record", "correct", "remove", "change_box", "tick")
        ),
    ]
    statuses = set()
    for _ in range(requests):
        path, body, keys = random.choice(places + places[:6] * 5)
        values = {
            key: random.choice(junk)
            for key in random.sample(keys, random.randint(0, 2) % (len(keys) + 1))
        }
        statuses.add(server.post(path, body | values)[0])
    assert {200, 400} <= statuses
    assert max(statuses) < 500


def test_a_save_of_tathams_brings_its_box_and_leaves_its_balls(server):
    data = (DATA / "tatham-saves" / "restarted.sav").read_bytes()
    game = server.drop(data, rules="left-turn", size="8x8", balls="4")
    assert server.get(game)[1]["game"]["description"] == "5x5, 3 balls, classic rules"
    assert json.loads((server.folder / f"{game[-16:]}.json").read_text())["code"] is None


@pytest.mark.parametrize(
    "text",
    [
        "Entrée;Sortie\n2;23",
        "Classic rules\n2 23",
        "History:\n2 23",
        "Le rayon 5 est absorbé",
        '{"shots": [[2, 23]]}',
        DATA / "example" / "shots.txt",
        *(DATA / "format-1" / name for name in ("analyze.txt", "solve-fr.txt")),
        DATA / "elsewhere" / "rim-with-balls.txt",
        DATA / "tatham-saves" / "basic.sav",
        CODE,
        "",
    ],
    ids=lambda text: str(text)[-16:],
)
def test_a_line_that_was_read_is_not_called_skipped(server, text):
    data = text.read_bytes() if isinstance(text, Path) else text.encode()
    game = server.drop(data, shots=True)
    assert "skipped" not in server.get(game)[1]["game"]["file"]


def test_answers_in_conflict_have_a_limit(server):
    text = " ".join(f"{a} {b}," for a in range(1, 10) for b in range(1, 33))
    game = server.new_game(assist=True)
    for path, body in [
        (f"{game}/moves", {"do": "record", "text": text}),
        ("/api/files", {"file": b64encode(text.encode()).decode()}),
    ]:
        assert "at most 256 different shots" in server.post(path, body)[1]["error"]


def test_the_counts_that_watch_keeps_are_those_of_brute_force(server):
    game = server.new_game(size="3x5", cells=[(1, 3), (3, 1), (3, 5)], watch=True)
    while server.post(f"{game}/questions", {"ask": "step"})[1]["next"]:
        pass
    scene, box = server.get(game)[1]["game"], Box.of("left-turn", (3, 5), 3)
    shots = [(shot["entry"], shot["exit"]) for shot in scene["shots"]]
    counts = [str(len(fitting(box, shots[:rays]))) for rays in range(len(shots) + 1)]
    assert [count["figure"] for count in scene["counts"]] == counts


def test_notes_of_format_1_still_open_and_damaged_ones_cost_no_game(server):
    for path in (DATA / "format-1-page").iterdir():
        shutil.copy(path, server.folder)
    game, notes = f"/api/games/{path.stem}", server.folder / f"{path.stem}.notes"
    scene = server.get(game)[1]["game"]
    assert (scene["ticks"], scene["said"]["text"][:4], len(scene["counts"])) == (["map"], "Hint", 1)
    whole = json.loads(notes.read_text())
    changes = {"format": 99}, {"ticks": 3}, {"counts": {"a": 1}}, {"wrong": "2"}, {"other": 1}
    for text in ["", "[]", "[" * 10**5, *(json.dumps(whole | change) for change in changes)]:
        notes.write_text(text)
        assert server.get(game)[1]["game"] == scene | {"ticks": [], "said": None, "counts": []}


@pytest.mark.slow
def test_slow_work_leaves_the_server_free_and_stops_when_nobody_waits(tmp_path):
    with SlowServer(tmp_path) as server:
        slow, quick = server.slow_game(), server.new_game(name=CODE)
        waiting = server.send("POST", f"{slow}/questions", {"ask": "review"})
        wait_until(lambda: "Reviewing ray" in str(server.get(f"{slow}/progress")))
        assert server.post(f"{quick}/moves", {"do": "fire", "port": 2})[0] == 200
        assert "91,390" in server.post(f"{quick}/questions", {"ask": "chances"})[1]["count"]
        assert server.is_thinking(slow)
        waiting.close()
        wait_until(lambda: not server.is_thinking(slow))


@pytest.mark.slow
def test_thinking_has_a_limit(tmp_path):
    with SlowServer(tmp_path, "--time", "0.2") as server:
        status, reply = server.post(f"{server.slow_game()}/questions", {"ask": "review"})
    assert (status, "within 0.2 s" in reply["error"]) == (422, True)


@pytest.mark.slow
def test_a_game_survives_a_restart_and_opens_in_the_terminal(tmp_path, cli):
    with (server := Server(tmp_path / "games")):
        game = server.new_game(name=CODE)
        before = server.post(f"{game}/moves", {"do": "fire", "port": 2})
        assert (
            "another program is using it"
            in cli("serve", "--port", server.port, "--folder", ".").err
        )
    with server:
        assert server.get(game) == before
    assert "Rays fired: 1" in cli("play", "--resume", next(server.folder.iterdir())).out


def test_the_store_keeps_to_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_GAMES", 2)
    monkeypatch.setattr(store, "MOST_BYTES", 400)
    (tmp_path / "mine.json").touch()
    kept, box = store.Store(Folder(tmp_path)), Box.of("classic", (8, 8), 4)
    games = [Game(box, EXAMPLE) for _ in range(3)]
    for age, game in enumerate(games):
        kept.add(game, Notes(watched=age == 0))
        os.utime(tmp_path / f"{game.name}.json", (age, age))
    assert {path.stem for path in tmp_path.iterdir()} == {"mine", games[1].name, games[2].name}
    with pytest.raises(ValueError, match="may not grow"), kept.changing(game.name) as (changed, _):
        changed.mark(Mark.EMPTY, box.grid.cells)
    assert kept.load(game.name).marks == {}
    with pytest.raises(InputError, match="cannot write"):
        Folder(tmp_path / "mine.json")


@pytest.mark.slow
def test_the_browser_is_opened_at_a_terminal(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o700)
    child = at_terminal("serve", "--port", "0", "--folder", str(tmp_path), BROWSER=str(browser))
    child.expect(r"http://127\.0\.0\.1:\d+/")
    child.expect_exact(f"opened {child.after}")
    child.sendintr()
    assert finish(child)[0] == 130


def test_the_page_uses_exactly_the_catalogues_words_and_no_other_site():
    source = "".join(Path(path).read_text("utf-8") for path in STATIC.values())
    words = {key.removeprefix("page.") for key in catalogue("en") if key.startswith("page.")}
    asked = set(re.findall(r'(?:say\(|data-word=|data-label=)"(\w+)"', source))
    built = {word for word in words if re.search("^(is|was)_|_title$|_how$|^language_name$", word)}
    assert asked <= words
    assert {
        word for word in words - built if not re.search(f'"{word}"|{word}[:,]', source)
    } == set()
    assert set(re.findall(r"https?://[\w.]+", source)) == {"http://www.w3.org"}


@pytest.mark.parametrize(
    "text",
    ["Try this one: {}. Good luck!", "Essaie «{}», c'est dur", "See https://a.example/b/#{} (8x8)"],
)
def test_a_code_is_found_in_a_friends_message(server, text):
    game = server.new_game(name=text.format(CODE))
    assert server.get(f"{game}/codes")[1]["code"] == CODE
    two = text.format(CODE) + " or L8x8-4-HFZ38BN"
    assert "2 different codes" in server.post("/api/games", {"name": two})[1]["error"]
