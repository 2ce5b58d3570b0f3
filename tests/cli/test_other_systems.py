"""What differs on Windows, and where a library has no wheel, as far as it can be tried here."""

import ctypes
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from boite_noire._base.hardware import memory_bytes
from boite_noire._base.language import Language
from boite_noire._bench.random_games import interrupt_deferred
from boite_noire._cli.console import Console

WITHOUT = """import sys
sys.modules.update(dict.fromkeys(["numba", "llvmlite", "pysat"]))
from boite_noire._cli import main
main()"""


def test_the_memory_of_a_windows_machine(monkeypatch):
    def fill(status):
        assert status[0] == ctypes.sizeof(status)
        status[1] = 8 << 30
        return 1

    windll = SimpleNamespace(kernel32=SimpleNamespace(GlobalMemoryStatusEx=fill))
    monkeypatch.setattr(ctypes, "windll", windll, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert memory_bytes() == 8 << 30


def test_colour_is_enabled_on_windows(monkeypatch):
    calls = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: calls.append(True))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert (Console(Language("en")).style.colour, calls) == (True, [True])


def test_ctrl_c_while_workers_start_comes_afterwards():
    steps = []
    before = signal.signal(signal.SIGINT, lambda *_: steps.append("interrupted"))
    try:
        with interrupt_deferred():
            signal.raise_signal(signal.SIGINT)
            steps.append("started")
    finally:
        signal.signal(signal.SIGINT, before)
    assert steps == ["started", "interrupted"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "lines", "status", "said"),
    [
        ("solve --seed 1", "", 0, "Shot history"),
        ("play --seed 1 --balls 4", "2\nhint 2\nhint 3\ngive up", 0, "Par: "),
        ("solve --balls 24 --seed 1", "", 2, "needs the library python-sat"),
        ("analyze -", "2 23\n2 H", 1, "no board fits"),
        ("bench --balls 1", "", 2, "needs the library numba"),
        ("optimize --balls 1 --lang fr", "", 2, "la bibliothèque numba"),
    ],
)
def test_without_numba_and_python_sat(tmp_path, command, lines, status, said):
    arguments = [sys.executable, "-c", WITHOUT, *command.split()]
    run = subprocess.run(arguments, input=lines, capture_output=True, text=True, cwd=tmp_path)
    assert (run.returncode, said in run.stdout + run.stderr) == (status, True), run.stderr
