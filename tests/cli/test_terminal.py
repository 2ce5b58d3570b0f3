"""The command as a real process: at a pseudo-terminal, in pipes, and under Ctrl-C."""

import os
import subprocess
import sys

import pytest
from support.endless import endless_command
from support.marks import slow
from support.terminal import COMMAND, at_terminal, finish, posix


@posix
@pytest.mark.parametrize(("answers", "balls"), [slow([""], 4), (["many", "65", "2"], 2)])
def test_solve_asks_for_the_number_of_balls(answers, balls):
    child = at_terminal("solve")
    for answer in answers:
        child.expect_exact("How many balls, from 0 to 64? [4]")
        child.sendline(answer)
    status, shown = finish(child)
    assert (status, shown.count("BI")) == (0, 2 * balls)


@posix
def test_end_of_input_at_the_question():
    child = at_terminal("solve")
    child.expect_exact("[4]")
    child.sendeof()
    assert finish(child) == (2, " \r\nboite-noire: no number of balls was given\r\n")


@posix
def test_json_asks_nothing():
    status, shown = finish(at_terminal("solve", "--json", "--size", "3x3"))
    assert (status, shown[0]) == (0, "{")


@pytest.mark.slow
@posix
@pytest.mark.parametrize(("variables", "colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_at_a_terminal_unless_refused(variables, colour):
    status, shown = finish(at_terminal("trace", "2,2", "1", **variables))
    assert (status, "\x1b[" in shown) == (0, colour)


@posix
@pytest.mark.parametrize(
    ("arguments", "work"),
    [
        ("solve --balls 2 --counts", "_solver.loop.played"),
        slow("bench --strategy entropy", "_bench.measure.on_every_board"),
        slow("bench --balls 8 --games 400", "_bench.random_games.play_in_processes"),
    ],
    ids=["solve", "kernels", "processes"],
)
def test_ctrl_c_during_long_work(arguments, work):
    child = at_terminal(*arguments.split(), command=endless_command(work))
    child.expect(r"[1-9]\d*(/\w+ boards| rays)")
    child.sendintr()
    status, shown = finish(child)
    assert status == 130
    assert shown.endswith("boite-noire: interrupted\r\n")
    assert "Traceback" not in shown


def test_a_default_game_loads_no_compiler_and_no_prover():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "solve", "--seed", "1"]
    run = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    )
    assert "numpy" in run.stderr
    heavy = "numba", "pysat", "tqdm", "chardet", "numpy.random"
    assert not any(name in run.stderr for name in heavy)


def test_tracing_needs_only_the_standard_library():
    code = "import sys, boite_noire; boite_noire.trace([], 1); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_terminal_without_box_characters_gets_plain_ones():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([*COMMAND, "trace", "5,3", "6"], env=environment, text=True)
    assert " 6 >----+  .  +  ." in out


@posix
def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "trace", "5,3"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (0, b"")
