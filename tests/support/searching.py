"""A small search, and one that goes on until it is stopped."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

SMALL = [
    *("optimize", "--size", "5x6", "--balls", "3", "--rules", "classic"),
    *("--output", "s.tree", "--json"),
]
OPTIMUM = 19_520
CHECKPOINT = Path("s.tree.checkpoint")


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


@contextmanager
def started(*more, endless=False):
    """An endless one never gets past the first question of its proof."""
    command = [sys.executable, __file__] if endless else [sys.executable, "-m", "boite_noire"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, *SMALL, *more], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


if __name__ == "__main__":
    import signal

    from boite_noire._cli import main
    from boite_noire._optimize import dispatch
    from boite_noire._optimize.tasks import PROVE, StoppedError

    def stall(job, task, perform=dispatch.perform):
        if task.kind != PROVE:
            return perform(job, task)
        wait_for(lambda: job in dispatch.finished_jobs, "the end of the search")
        raise StoppedError

    if hasattr(signal, "SIGHUP"):
        # The tests may be running under nohup.
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
    dispatch.perform = stall
    main()
