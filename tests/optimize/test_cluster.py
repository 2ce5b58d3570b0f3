"""A Dask cluster on this machine, and what can go wrong with it."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event

import pytest
from support.reference import box_of
from support.searching import OPTIMUM, SMALL, started, wait_for

import boite_noire
from boite_noire._optimize import dispatch
from boite_noire._optimize.checkpoint import Checkpoint
from boite_noire._optimize.tasks import PROVE, Result, Task

HOLD = """
import os, pathlib, time
from boite_noire._optimize.engine import Engine

def do(engine, task):
    pathlib.Path(f"holding-{os.getpid()}").touch()
    time.sleep(600)

Engine.do = do
"""
"""Loaded by a worker, which then never finishes its first task."""


class Cluster:
    def __init__(self, stack):
        from distributed import Client

        self._stack = stack
        self.scheduler = self._dask(
            "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0"
        )
        with Client(scheduler_file="cluster.json", timeout=120) as client:
            self.address = client.scheduler.address

    def worker(self, *more, **options):
        return self._dask("worker", "--no-nanny", "--nthreads", "1", *more, **options)

    def holder(self):
        """Returns once it is in the middle of a task."""
        Path("hold.py").write_text(HOLD)
        process = self.worker("--preload", "hold.py")
        wait_for(Path(f"holding-{process.pid}").exists, "a busy worker")
        return process

    def _dask(self, *arguments, **options):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", "cluster.json"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(cli):
    with ExitStack() as stack:
        yield Cluster(stack)


@pytest.mark.slow
def test_a_search_outlives_four_workers_lost_on_one_task(cli, cluster):
    with started("--scheduler", cluster.address, "--effort", "1") as run:
        for _ in range(4):
            cluster.holder().kill()
        cluster.worker()
        out, err = run.communicate(timeout=600)
    assert run.returncode == 0, err
    assert json.loads(out)["total_rays"] == OPTIMUM
    assert cli("verify", "s.tree", "--all", "--json").json["proven"]


@pytest.mark.slow
def test_a_lost_scheduler_is_named(cluster):
    with started("--scheduler", cluster.address) as run:
        cluster.holder()
        cluster.scheduler.kill()
        _, err = run.communicate(timeout=300)
    assert (run.returncode, "Traceback" in err) == (1, False), err
    assert f"the cluster at {cluster.address} failed" in err


@pytest.mark.slow
def test_a_worker_with_another_release_is_refused(cli, cluster):
    other = shutil.copytree(Path(boite_noire.__file__).parent, Path("other/boite_noire"))
    with (other / "_box" / "rules.py").open("a") as source:
        source.write("# Another release.\n")
    cluster.worker(env=os.environ | {"PYTHONPATH": str(other.parent.resolve())})
    status, _, err = cli(*SMALL, "--scheduler", cluster.address)
    assert (status, "another release" in err, Path("s.tree").exists()) == (2, True, False)


def test_a_task_that_always_kills_its_worker_is_given_up(monkeypatch, tmp_path):
    def perform(job, task):
        tried.append(task.port)
        if tried.count(task.port) <= task.limit:
            raise ConnectionError
        return Result(task.port, 0)

    tried, box = [], box_of()
    monkeypatch.setattr(dispatch, "perform", perform)
    with ThreadPoolExecutor(1) as pool:
        workers = dispatch.Workers(pool, lost=(ConnectionError,))
        kept = Checkpoint(tmp_path / "checkpoint", box, "mean")
        dispatcher = dispatch.Dispatcher(dispatch.Job.of(box, 64), workers, kept, Event())
        assert dispatcher.values([Task(PROVE, (), 7, dispatch.MOST_RETRIES)]) == [7]
        with pytest.raises(ConnectionError):
            dispatcher.values([Task(PROVE, (), 8, dispatch.MOST_RETRIES + 1)])
