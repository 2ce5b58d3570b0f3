"""Checkpoints, interruptions and clusters."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from support.reference import DATA

from boite_noire._optimize import dispatch
from boite_noire._strategies.tree_file import read_plan

COMMAND = [sys.executable, "-m", "boite_noire"]
SMALL = (
    "optimize",
    "--size",
    "5x6",
    "--balls",
    3,
    "--rules",
    "classic",
    "--output",
    "s.tree",
    "--json",
)
LONG = ["optimize", "--balls", "3", "--rules", "classic", "--output", "s.tree", "--json"]
OPTIMUM = 209_760
CHECKPOINT = Path("s.tree.checkpoint")
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def wait_for(condition, what):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def tasks_saved():
    if not CHECKPOINT.exists():
        return 0
    with closing(sqlite3.connect(CHECKPOINT)) as database:
        return database.execute("SELECT count(*) FROM results").fetchone()[0]


def started(*more):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *LONG, *more], text=True, **pipes)


@posix
def test_ctrl_c_writes_the_best_so_far_and_the_same_command_resumes(cli):
    with started("--jobs", "1") as process:
        wait_for(tasks_saved, "a checkpoint")
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    partial = json.loads(out)
    assert (process.returncode, partial["proven"]) == (130, False)
    assert "Traceback" not in err
    assert partial["lower_bound"] < OPTIMUM <= partial["total_rays"]
    assert cli("verify", "s.tree", "--json").json["total_rays"] == partial["total_rays"]
    resumed = cli(*LONG)
    assert "Resuming" in resumed.err
    assert (resumed.json["total_rays"], resumed.json["proven"]) == (OPTIMUM, True)
    assert not CHECKPOINT.exists()


def test_a_killed_run_resumes(cli):
    with started("--jobs", "1") as process:
        wait_for(tasks_saved, "a checkpoint")
        process.kill()
    resumed = cli(*LONG, "--time", 0.2)
    assert "Resuming" in resumed.err
    assert resumed.json["lower_bound"] <= OPTIMUM <= resumed.json["total_rays"]


def test_finished_tasks_are_not_done_again(cli, monkeypatch):
    first = cli(*SMALL, "--no-proof", "--effort", 3).json
    Path("s.tree").unlink()
    monkeypatch.setattr(dispatch, "perform", None)
    assert cli(*SMALL, "--no-proof", "--effort", 3).json == first


def test_the_result_does_not_depend_on_cores_or_memory(cli):
    cli(*SMALL, "--no-proof", "--effort", 4, "--jobs", 3)
    cli(*SMALL, "--no-proof", "--effort", 4, "--jobs", 1, "--memory", "1k", "--output", "t.tree")
    assert Path("s.tree").read_bytes() == Path("t.tree").read_bytes()


def test_a_better_strategy_file_is_never_replaced(cli):
    best = cli(*SMALL).json
    assert cli(*SMALL, "--no-proof", "--effort", 1).json == best
    assert read_plan("s.tree").proven


def test_a_checkpoint_of_format_1_resumes(cli):
    shutil.copy(DATA / "format-1-search" / "classic-5x6-3-mean.tree.checkpoint", CHECKPOINT)
    resumed = cli(*SMALL)
    assert "Resuming" in resumed.err
    assert resumed.json["total_rays"] == cli(*SMALL, "--output", "t.tree").json["total_rays"]


def alter(statement):
    def damage():
        with closing(sqlite3.connect(CHECKPOINT)) as database, database:
            database.execute(statement)

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: CHECKPOINT.write_bytes(CHECKPOINT.read_bytes()[:-100]), "is damaged"),
        (lambda: CHECKPOINT.write_bytes(CHECKPOINT.read_bytes()[:8192]), "is damaged"),
        (lambda: CHECKPOINT.write_bytes(b""), "is damaged"),
        (lambda: CHECKPOINT.write_text("my notes"), "is not a checkpoint"),
        (alter("UPDATE results SET value = value - 1 WHERE rowid = 2"), "is damaged"),
        (alter("UPDATE subject SET name = 'classic 5x6 4 mean'"), "belongs to another search"),
        (alter("PRAGMA user_version = 2"), "format version 2"),
    ],
)
def test_a_bad_checkpoint_is_refused_and_left_alone(cli, damage, message):
    cli(*SMALL, "--no-proof", "--effort", 1)
    damage()
    before = CHECKPOINT.read_bytes()
    status, out, err = cli(*SMALL)
    assert (status, out, CHECKPOINT.read_bytes()) == (2, "", before)
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--balls 9", "would need"),
        ("--balls 3-4", "not a range"),
        ("--objective median", "unknown objective"),
        ("--time soon", "number of seconds"),
        ("--memory lots", "such as 500M"),
        ("--effort 8", "at most 7"),
        ("--output nowhere/s.tree", "cannot write"),
        ("--output same --checkpoint ./same", "both the output and the checkpoint"),
        ("--output .", "plain file"),
    ],
)
def test_bad_orders_are_refused_before_any_work(cli, arguments, message):
    status, _, err = cli("optimize", *arguments.split())
    assert (status, err.count("\n"), list(Path().iterdir())) == (2, 1, [])
    assert message in err


def test_another_file_at_the_output_is_left_alone(cli):
    cli(*SMALL)
    before = Path("s.tree").read_bytes()
    status, _, err = cli(*SMALL, "--balls", 2)
    assert (status, Path("s.tree").read_bytes()) == (2, before)
    assert "holds another strategy" in err


def test_a_dask_cluster_that_loses_a_worker(cli):
    from distributed import Client

    local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", "cluster.json"]
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *local]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        workers = [dask("worker", "--no-nanny", "--nthreads", "1", "--name", n) for n in "ab"]
        client = stack.enter_context(Client(scheduler_file="cluster.json", timeout=120))
        client.wait_for_workers(2)
        run = stack.enter_context(started("--scheduler", client.scheduler.address))
        stack.callback(run.kill)

        wait_for(lambda: tasks_saved() and all(client.processing().values()), "two busy workers")
        workers[0].kill()
        assert run.poll() is None
        out, err = run.communicate(timeout=600)
        assert run.returncode == 0, err
        assert len(client.nthreads()) == 1
    assert (json.loads(out)["total_rays"], json.loads(out)["proven"]) == (OPTIMUM, True)
    assert cli("verify", "s.tree", "--json").json["total_rays"] == OPTIMUM
