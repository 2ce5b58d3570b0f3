"""No way of leaving, and no second holder of a save, loses a move."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.serving import wait_until
from support.terminal import COMMAND, at_terminal, posix

from boite_noire import InputError
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.saving import SaveFile
from boite_noire._formats import files
from boite_noire._formats.locks import turn_at
from boite_noire._game.saves import read_game
from boite_noire._web.server.folder import Folder
from boite_noire._web.store import Store

PLAY = "play", "--size", "3x4", "--board", "1,3 3,2"
FIRST, SECOND = "boite-noire-1.json", "boite-noire-2.json"


def fired():
    """The ports in each file of the folder."""
    saves = {path.name: json.loads(path.read_text()) for path in Path().iterdir()}
    return {name: [port for port, _ in save["shots"]] for name, save in saves.items()}


@pytest.fixture
def meanwhile(monkeypatch):
    """Type lines, and between them call functions that stand for another program."""

    def script(*steps):
        waiting = iter(steps)

        def ask(*_):
            while callable(step := next(waiting, "quit")):
                step()
            return step

        monkeypatch.setattr(Keyboard, "ask", ask)

    return script


def fire_elsewhere(port, file=FIRST):
    saved = SaveFile(read_game(file), file)
    saved.game.fire(port)
    assert saved.keep() is None


@pytest.mark.parametrize(("command", "move"), [(PLAY, "2"), (("assist", "--balls", 1), "2 23")])
def test_a_move_is_saved_before_it_is_shown(cli, monkeypatch, command, move):
    seen = []
    monkeypatch.setattr(
        Keyboard, "write", lambda _, text: "FIRED: 2" in text and seen.append(fired())
    )
    cli(*command, stdin=move)
    assert seen == [{FIRST: [2]}]


def test_a_new_game_mentions_an_unfinished_one_and_a_finished_one_leaves_no_file(cli):
    assert cli(*PLAY, stdin="2").err == ""
    assert f"play --resume {FIRST}" in cli(*PLAY, stdin="1\ngive up").err
    assert fired() == {FIRST: [2]}
    cli("play", "--resume", FIRST, stdin="give up")
    assert fired() == {}


def test_a_file_that_was_asked_for_follows_the_game_and_outlives_it(cli):
    cli(*PLAY, stdin="2\nsave early\n1\nsave late\n3\ngive up")
    assert fired() == {"early": [2], "late": [2, 1, 3]}
    assert read_game("late").ending == "gave_up"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((), {FIRST: [2, 1]}),
        (("save",), {FIRST: [2, 1]}),
        (("3", f"save {FIRST}", "4"), {FIRST: [2, 1], SECOND: [2, 3, 4]}),
        (("give up",), {FIRST: [2, 1]}),
        ((f"resume {FIRST}", "3"), {FIRST: [2, 1, 3]}),
    ],
)
def test_a_save_never_replaces_moves_that_it_has_not_seen(cli, meanwhile, lines, expected):
    meanwhile("2", lambda: fire_elsewhere(1), *lines)
    out = cli(*PLAY).out
    assert fired() == expected
    assert SECOND not in expected or f"now saved in {SECOND}" in out


def test_an_earlier_save_of_the_same_game_may_be_replaced(cli):
    cli(*PLAY, stdin="2\nsave early\n1\nsave late")
    cli("play", "--resume", "late", stdin="3\nsave early")
    assert fired() == {"early": [2, 1, 3], "late": [2, 1]}


def test_the_page_and_a_terminal_share_a_game(cli, meanwhile):
    cli(*PLAY)
    game, store = read_game(FIRST), Store(Folder(Path.cwd()))
    Path(FIRST).rename(file := f"{game.name}.json")

    def fire_on_page():
        with store.changing(game.name) as (stored, _):
            stored.fire(1)

    meanwhile("2", fire_on_page, "3")
    cli("play", "--resume", file)
    assert fired() == {file: [2, 1], FIRST: [2, 3]}


def test_nobody_writes_between_the_pages_read_and_its_write(cli, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 0)
    cli(*PLAY)
    name = read_game(FIRST).name
    Path(FIRST).rename(file := f"{name}.json")
    store = Store(Folder(Path.cwd()))
    with store.changing(name), pytest.raises(InputError, match="another program"):
        turn_at(file).__enter__()


@pytest.mark.slow
@posix
def test_a_name_that_the_locale_cannot_write_is_a_slip(cli):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    lines = "2\nsave é.json\nresume é.json\n".encode()
    out = subprocess.check_output([*COMMAND, *PLAY], input=lines, env=environment)
    assert (out.count(b"locale cannot write"), fired()) == (2, {FIRST: [2]})


@pytest.mark.slow
@posix
def test_with_nowhere_to_write_the_game_is_printed(cli):
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *COMMAND, *PLAY]
    ended = subprocess.run(command, input=b"2\nquit\n", capture_output=True)
    assert (ended.returncode, b'"shots": [[2, ' in ended.stdout) == (2, True)


def test_a_share_that_refuses_chmod_takes_every_save(cli, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "chmod", refuse)
    cli(*PLAY, stdin="2\n1\n3")
    assert fired() == {FIRST: [2, 1, 3]}


@posix
def test_on_windows_a_lock_file_that_a_crash_left_blocks_nobody(tmp_path, monkeypatch):
    """With flock standing in for the lock of Windows, which this system does not have."""
    import fcntl

    def locking(descriptor, *_):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PermissionError from None

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(os, "O_TEMPORARY", 0, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(files, "PATIENCE", 0)
    (tmp_path / ".boite-noire.lock").touch()
    with turn_at(file := str(tmp_path / FIRST)), pytest.raises(InputError, match="another prog"):
        turn_at(file).__enter__()


@pytest.mark.slow
@posix
@pytest.mark.parametrize("signals", [["SIGKILL"], ["SIGHUP", "SIGHUP"]])
def test_a_kill_or_a_closed_window_loses_nothing(cli, signals):
    child = at_terminal(*PLAY)
    child.expect_exact("> ")
    child.sendline("2")
    child.expect_exact("FIRED: 2")
    for name in signals:
        child.kill(getattr(signal, name))
    wait_until(lambda: not child.isalive())
    child.close()
    assert fired() == {FIRST: [2]}
