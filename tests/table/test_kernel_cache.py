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
def caller(): return helper()
print(caller(), len(caller.stats.cache_hits))
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def call(tmp_path):
    """Install a helper that returns this value, and run a kernel in another file that calls it."""
    skipped = shutil.ignore_patterns("__pycache__", "shipped")
    source = Path(boite_noire.__file__).parent
    table = shutil.copytree(source, tmp_path / "boite_noire", ignore=skipped) / "_table"
    (table / "caller_kernel.py").write_text(CALLER)

    def run(value, before=""):
        (table / "helper_kernel.py").write_text(HELPER.format(value))
        command = [sys.executable, "-Bc", f"{before}import boite_noire._table.caller_kernel"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    return run


def test_a_change_to_a_helper_in_another_file_recompiles_its_callers(call):
    assert [call(1), call(1), call(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_cache_that_cannot_be_written_only_costs_time(call):
    full = "import numba, resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "
    assert [call(1, full), call(1, full)] == [["1", "0"], ["1", "0"]]
