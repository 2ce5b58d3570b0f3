"""Each bad program is small, and ends by itself within ten minutes if the referee fails to."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.marks import slow
from support.terminal import COMMAND, at_terminal, finish, posix

from boite_noire._judge import program, solvers

pytestmark = posix
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
GUESSER = "sh -c 'while read line; do echo guess 1 1 2 2; done'"


def shell(script):
    return shlex.join(["sh", "-c", script])


def problems(referee, command, *options):
    [entrant] = referee(command, "--games", 1, "--json", *options).json["programs"]
    assert {game["verdict"] for game in entrant["games"]} == {"failed"}
    assert (entrant["right"], entrant["mean"]) == (0, None)
    return [problem for game in entrant["games"] for problem in game["problems"]]


@pytest.fixture
def witness(tmp_path):
    """A pipe that processes hold open. It ends only once they all have."""
    os.mkfifo(path := tmp_path / "witness")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        os.set_blocking(pipe.fileno(), True)
        yield pipe


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("./absent", "no such file"),
        ("", "empty"),
        ("'open", "not closed"),
        ("solver.py", "with its interpreter"),
        ("./solver.py", "with its interpreter"),
        (shell("exit 3"), "status 3"),
        (shell("kill -KILL $$"), "SIGKILL"),
        (shell("echo Welcome"), "'Welcome', which is neither"),
        (shell(r"printf '\377\0\n'"), "which is neither"),
        (shell("echo fire 17"), "port 17 does not exist"),
        (shell("echo fire 1 2"), "which is neither"),
        (shell("echo guess 1 1 2"), "which is neither"),
        (shell("echo guess 0 0 1 1"), "outside the grid"),
        (shell("echo guess 1 1 1 1"), "given twice"),
        (shell("head -c 1000000 /dev/zero"), "flooded"),
        (shell("yes '' | head -n 100000"), "flooded"),
        slow(shell("yes fire 1 | head -n 100000; sleep 600"), "more than 1000 rays"),
    ],
)
def test_the_cause_is_named_in_both_languages(referee, command, cause):
    Path("solver.py").write_text("print()")
    assert cause in problems(referee, command)[0]
    assert "échec" in referee(command, "--games", 1, "--lang", "fr").out


def test_the_others_go_on(referee):
    programs = referee("./absent", GUESSER, "--json").json["programs"]
    assert [[game["verdict"] for game in p["games"]] for p in programs] == [
        ["wrong"] * 3,
        ["failed"] * 3,
    ]


def test_standard_error_is_drained_and_only_its_end_is_kept(referee):
    noisy = shell("yes noise | head -n 100000 >&2; echo last >&2; echo oops")
    _, out, err = referee(noisy, "--games", 1, "--json")
    [game] = json.loads(out)["programs"][0]["games"]
    assert (game["stderr"], err) == (["noise"] * 9 + ["last"], "")


def test_a_hang_names_the_flush_and_is_not_waited_for_in_every_game(referee, monkeypatch):
    monkeypatch.setattr(program, "GRACE", 0.01)
    monkeypatch.setattr(solvers, "HOPELESS", 1)
    first, second = problems(referee, "sleep 600", "--timeout", 0.01, "--games", 2)
    assert ("never flushed" in first, second[:10]) == (True, "Not played")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import os; print('fire 6'); os.read(0, 99); os.read(0, 99)", "'fire 6' came only once"),
        slow("input(); print(end='fire 6', flush=True); input()", "without ending the line"),
    ],
)
def test_output_that_waits_in_a_buffer(referee, python, monkeypatch, source, cause):
    monkeypatch.setattr(program, "GRACE", 600)
    assert cause in problems(referee, python(source), "--timeout", 0.01)[0]


@pytest.mark.parametrize("end", ["exit 1", "echo oops; wait", slow("echo guess 1 1 2 2; cat")])
def test_what_it_forked_ends_with_it(referee, witness, end):
    referee(shell(f"exec 3>witness; echo held >&3; sleep 600 & sleep 600 & {end}"), "--games", 1)
    assert witness.read() == b"held\n"


@linux
def test_a_child_in_a_session_of_its_own_ends_too(referee, witness):
    child = shlex.join(["setsid", "sh", "-c", "echo held >&3; echo oops; exec sleep 600"])
    referee(shell(f"exec 3>witness; {child} & wait"), "--games", 1)
    assert witness.read() == b"held\n"


@linux
@pytest.mark.parametrize(("limit", "cause"), [("MOST_PROCESSES", "forked"), ("MOST_MEMORY", "MB")])
def test_a_program_that_takes_too_much(referee, monkeypatch, limit, cause):
    monkeypatch.setattr(program, limit, 2)
    assert cause in problems(referee, shell("sleep 600 & sleep 600 & wait"))[0]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_stopped_referee_leaves_no_process(tmp_path, name, status):
    os.mkfifo(path := tmp_path / "witness")
    hanging = shell("exec 3>witness; sleep 600 & echo held >&3; wait")
    arguments = [*COMMAND, "referee", hanging, "--timeout", "600"]
    with (
        subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as running,
        path.open() as witness,
    ):
        assert witness.readline() == "held\n"
        running.send_signal(getattr(signal, name))
        assert "Traceback" not in running.stderr.read()
        assert (running.wait(), witness.read()) == (status, "")


@pytest.mark.slow
def test_progress_and_ctrl_c_at_a_terminal():
    child = at_terminal("referee", "sleep 600", "--timeout", "600")
    child.expect("0/400 games")
    child.sendintr()
    status, shown = finish(child)
    assert (status, "interrupted" in shown) == (130, True)


def test_a_child_in_a_group_of_its_own_ends_after_its_parent(referee, witness, python):
    source = """import subprocess
held = open('witness', 'w'); held.write('held'); held.flush()
subprocess.Popen(['sleep', '600'], stdout=held, process_group=0)"""
    referee(python(source), "--games", 1)
    assert witness.read() == b"held"


@linux
@pytest.mark.slow
def test_memory_that_processes_share_counts_once(referee, python, monkeypatch):
    source = """import os, time
table = b'x' * 60_000_000
for _ in range(7):
    if not os.fork():
        time.sleep(600)
time.sleep(0.5); print('guess 1 1 2 2', flush=True)"""
    monkeypatch.setattr(program, "MOST_MEMORY", 200_000_000)
    [entrant] = referee(python(source), "--games", 1, "--json").json["programs"]
    assert entrant["games"][0]["verdict"] == "wrong"
