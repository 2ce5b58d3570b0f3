"""Checkpoints, interruptions, and what an earlier run left behind."""

import json
import os
import re
import shutil
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from support.reference import DATA
from support.searching import CHECKPOINT, OPTIMUM, SMALL, started, tasks_saved, wait_for

from boite_noire._cli.commands import optimize
from boite_noire._optimize import checkpoint, dispatch, earlier
from boite_noire._optimize.mean import MeanSearch
from boite_noire._optimize.tasks import FIT, KERNELS, PROVE, Effort
from boite_noire._proof.record import encode_record, read_record
from boite_noire._strategies.tree_file import encode_plan, read_plan

FIGURES = "total_rays", "lower_bound"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@posix
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_writes_the_best_so_far_and_the_same_command_resumes(cli, name):
    with started(endless=True) as process:
        wait_for(tasks_saved, "a checkpoint")
        process.send_signal(getattr(signal, name))
        out, err = process.communicate()
    so_far = json.loads(out)
    assert (process.returncode, so_far["proven"]) == (130, False)
    assert "Traceback" not in err
    assert so_far["lower_bound"] < OPTIMUM <= so_far["total_rays"]
    checked = cli("verify", "s.tree", "--proof", "--time", 1, "--json").json
    assert [checked[key] for key in FIGURES] == [so_far[key] for key in FIGURES]
    resumed = cli(*SMALL)
    assert "Resuming" in resumed.err
    assert (resumed.json["total_rays"], resumed.json["proven"]) == (OPTIMUM, True)
    assert sorted(path.name for path in Path().iterdir()) == ["s.tree", "s.tree.proof"]


@pytest.mark.slow
def test_a_running_search_keeps_others_off_its_files_and_a_killed_one_resumes(cli):
    with started(endless=True) as process:
        wait_for(tasks_saved, "a checkpoint")
        shared = [], ["--checkpoint", "other"], ["--output", "t.tree", "--checkpoint", CHECKPOINT]
        refusals = [cli(*SMALL, *more) for more in shared]
        process.kill()
    for status, _, err in refusals:
        assert (status, "another search is writing" in err) == (2, True)
    resumed = cli(*SMALL)
    assert ("Resuming" in resumed.err, resumed.json["total_rays"]) == (True, OPTIMUM)


def test_a_long_run_saves_as_it_goes(cli, monkeypatch):
    def wait_for_a_save(search, number):
        wait_for(Path("s.tree").exists, "a save")
        seen.append(read_record(Path("s.tree.proof")).claims)

    seen = []
    monkeypatch.setattr(optimize, "SAVE_EVERY", 0)
    monkeypatch.setattr(MeanSearch, "improve", wait_for_a_save)
    assert cli(*SMALL, "--no-proof", "--effort", 1).status == 0
    assert seen[0]


@pytest.fixture
def asked(monkeypatch):
    """The tasks that reach a worker."""
    tasks, perform = [], dispatch.perform
    monkeypatch.setattr(dispatch, "perform", lambda job, t: tasks.append(t) or perform(job, t))
    return tasks


def claims_add_up(cli):
    checked = cli("verify", "s.tree", "--proof", "--time", 0, "--json").json
    return checked["lower_bound"] in (checked["total_rays"], checked["worst"])


@pytest.mark.parametrize(("objective", "kind"), [("mean", PROVE), ("worst", FIT)])
def test_a_partial_record_is_taken_up_and_only_the_rest_is_proven(cli, asked, objective, kind):
    command = *SMALL, "--objective", objective, "--effort", 1
    whole = cli(*command).json
    record = read_record(Path("s.tree.proof"))
    first = next(p for p, _ in record.bounds if p != read_plan("s.tree").tree.port[0])
    kept = {shot: bounds for shot, bounds in record.bounds.items() if shot[0] != first}
    Path("s.tree.proof").write_bytes(encode_record(replace(record, bounds=kept)))
    asked.clear()
    again = cli(*command, "--jobs", 3).json
    assert whole["trusted_claims"] == 0 < again["trusted_claims"] <= sum(map(len, kept.values()))
    assert again | {"trusted_claims": 0} == whole
    proofs = [task for task in asked if task.kind == kind and task.effort == Effort()]
    assert {task.path[0][0] for task in proofs} == {first}
    assert (
        "if the claims taken on trust are true" in cli(*(w for w in command if w != "--json")).out
    )
    assert claims_add_up(cli)


@pytest.mark.slow
def test_a_record_without_its_tree_is_enough_to_rebuild_it(cli, asked):
    cli(*SMALL)
    Path("s.tree").unlink()
    assert cli(*SMALL, "--effort", 1).json["total_rays"] == OPTIMUM
    assert claims_add_up(cli)


@pytest.mark.parametrize("total", [None, OPTIMUM - 1], ids=["true total", "false total"])
@pytest.mark.slow
def test_the_header_of_an_earlier_file_is_not_believed(cli, total):
    poor = cli(*SMALL, "--no-proof", "--effort", 1).json
    assert poor["total_rays"] > OPTIMUM
    total = total or poor["total_rays"]
    forged = replace(read_plan("s.tree"), total_rays=total, lower_bound=total)
    Path("s.tree").write_bytes(encode_plan(forged))
    Path("s.tree.proof").unlink()
    again = cli(*SMALL, "--no-proof", "--effort", 1)
    assert (again.json, "has no record" in again.err) == (poor, True)
    assert cli(*SMALL).json["total_rays"] == OPTIMUM


@pytest.mark.parametrize("objective", ["mean", "worst"])
@pytest.mark.parametrize("more", [[], ["--no-proof"]])
@pytest.mark.slow
def test_a_record_that_a_tree_beats_stops_the_run(cli, objective, more):
    command = *SMALL, "--objective", objective, "--effort", 1, *more
    cli(*command)
    record = read_record(Path("s.tree.proof"))
    raised = {shot: dict.fromkeys(bounds, 99_999) for shot, bounds in record.bounds.items()}
    Path("s.tree.proof").write_bytes(encode_record(replace(record, bounds=raised)))
    before = Path("s.tree").read_bytes()
    status, out, err = cli(*command)
    assert (status, out, "is false" in err, Path("s.tree").read_bytes()) == (1, "", True, before)


@pytest.mark.slow
def test_what_unsound_kernels_proved_is_void(cli, monkeypatch):
    cli(*SMALL, "--no-proof", "--effort", 1)
    assert all(word in cli(*SMALL, "--no-proof", "--effort", 1).err for word in ("Resum", "Taking"))
    for module in (checkpoint, earlier):
        monkeypatch.setattr(module, "SOUND_SINCE", KERNELS + 1)
    assert not re.search("Resum|Taking", cli(*SMALL, "--no-proof", "--effort", 1).err)


def test_a_locked_checkpoint_is_not_called_damaged(cli, monkeypatch):
    cli(*SMALL, "--no-proof", "--effort", 1)
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    with closing(sqlite3.connect(CHECKPOINT)) as database:
        database.execute("BEGIN EXCLUSIVE")
        status, _, err = cli(*SMALL)
    assert (status, "is locked" in err, "remove" in err) == (2, True, False)


@posix
@pytest.mark.parametrize("length", [230, 238, 243, 250, 300])
def test_a_long_name_is_written_or_refused(cli, length):
    status, _, err = cli("optimize", "--size", "3x3", "--balls", 2, "--output", "t" * length)
    assert (status, "cannot write" in err) == ((0, False) if length == 230 else (2, True))


def test_finished_tasks_are_not_done_again(cli, monkeypatch):
    first = cli(*SMALL, "--no-proof", "--effort", 3).json
    Path("s.tree").unlink()
    monkeypatch.setattr(dispatch, "perform", None)
    assert cli(*SMALL, "--no-proof", "--effort", 3).json | {"trusted_claims": 0} == first


@pytest.mark.slow
def test_the_result_does_not_depend_on_cores_or_memory(cli):
    cli(*SMALL, "--no-proof", "--effort", 4, "--jobs", 3)
    cli(*SMALL, "--no-proof", "--effort", 4, "--jobs", 1, "--memory", "1k", "--output", "t.tree")
    assert Path("s.tree").read_bytes() == Path("t.tree").read_bytes()


def test_a_better_strategy_file_is_never_replaced(cli):
    best = cli(*SMALL).json
    assert cli(*SMALL, "--no-proof", "--effort", 1).json | {"trusted_claims": 0} == best
    assert read_plan("s.tree").proven


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.slow
def test_a_stored_checkpoint_resumes_with_all_its_tasks(cli, version):
    stored = DATA / f"format-{version}-search" / "classic-5x6-3-mean.tree.checkpoint"
    shutil.copy(stored, CHECKPOINT)
    assert "holds 101 finished" in cli(*SMALL, "--no-proof", "--effort", 1).err
    assert cli(*SMALL).json["total_rays"] == OPTIMUM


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
        (alter("UPDATE results SET kernels = kernels + 1"), "is damaged"),
        (alter("UPDATE subject SET name = 'classic 5x6 4 mean'"), "belongs to another search"),
        (alter("PRAGMA user_version = 3"), "format version 3"),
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
        ("--output s --checkpoint s.proof", "both the output and the checkpoint"),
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
