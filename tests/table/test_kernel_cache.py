"""Numba's cache, across an upgrade and where it cannot be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import boite_noire

HELPER = "from boite_noire._table.jit import kernel\n@kernel\ndef helper(): return {}\n"
CALLER = """
from boite_noire._table.helper_kernel import helper
from boite_noire._table.jit import kernel
@kernel
def caller(): return helper() + {}
print(caller(), len(caller.stats.cache_hits))
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def call(tmp_path):
    """Install a helper that returns this value, and run a kernel in another file that calls it."""
    skipped = shutil.ignore_patterns("__pycache__", "shipped")
    source = Path(boite_noire.__file__).parent
    table = shutil.copytree(source, tmp_path / "boite_noire", ignore=skipped) / "_table"

    def run(value, before="", own=0):
        for name, text in (("helper", HELPER.format(value)), ("caller", CALLER.format(own))):
            if not (path := table / f"{name}_kernel.py").exists() or path.read_text() != text:
                path.write_text(text)
        command = [sys.executable, "-Bc", f"{before}import boite_noire._table.caller_kernel"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    return run


def test_a_change_to_a_helper_in_another_file_recompiles_its_callers(call):
    assert [call(1), call(1), call(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("limit", [0, 4096])
def test_a_cache_that_cannot_be_written_only_costs_time(call, limit):
    full = f"import numba, resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit},) * 2); "
    assert [call(1), call(1, full, own=5), call(1, own=5)] == [["1", "0"], ["6", "0"], ["6", "0"]]


def test_a_damaged_cache_is_made_again_and_an_old_one_is_removed(call, tmp_path):
    call(1)
    for damage in (lambda data: b"", lambda data: data[:-9] + b"\0" * 9):
        for path in (files := list(tmp_path.glob("**/__pycache__/*"))):
            path.write_bytes(damage(path.read_bytes()))
        assert call(1) == ["1", "0"]
    assert [call(1), call(2)] == [["1", "1"], ["2", "0"]]
    assert len(list(tmp_path.glob("**/__pycache__/*"))) == len(files) == 2
