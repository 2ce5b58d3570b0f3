import os
import shlex
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def python(tmp_path, monkeypatch):
    """The command that runs some Python source, which may import the examples' `rays`."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def command(source):
        path = tmp_path / f"program{len(list(tmp_path.glob('program*')))}.py"
        path.write_text(source)
        return shlex.join([sys.executable, "-S", path.as_posix()]).replace("'", '"')

    return command


@pytest.fixture
def referee(cli):
    """On a small box, and with more time than any working program needs."""

    def call(*arguments):
        small = "--size", "4x4", "--balls", 2, "--games", 3, "--timeout", 600, "--seed", 1
        return cli("referee", *small, *arguments)

    return call
