"""`verify --proof`: true records pass, and each kind of false one fails by name."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from support.marks import slow
from support.reference import DATA, RULES, all_exits, box_of, fitting, open_ports, unpruned

from boite_noire import InputError
from boite_noire._proof import reprove
from boite_noire._proof.cover import symmetries
from boite_noire._proof.plain import PlainSearch
from boite_noire._strategies.by_name import SHIPPED_FOLDER
from boite_noire._strategies.proof_file import encode_record, read_record
from boite_noire._strategies.tree_file import encode_plan, read_plan

RECORD = Path("s.tree.proof")
STORED = DATA / "format-1-proof" / "classic-4x4-2-mean.tree"


def table(box, boards=None):
    rows = all_exits(box)
    return np.array([[out or 0 for out in rows[board]] for board in boards or rows], np.uint8)


@pytest.fixture(params=["mean", "worst"])
def record(request, cli):
    """That of a small proven tree, copied to `s.tree`."""
    stored = STORED.with_name(f"classic-4x4-2-{request.param}.tree")
    shutil.copy(stored, "s.tree")
    shutil.copy(f"{stored}.proof", RECORD)
    return read_record(RECORD)


def failure(cli, record, *more):
    RECORD.write_bytes(encode_record(record))
    status, out, err = cli("verify", "s.tree", "--proof", *more)
    assert (status, out) == (1, "")
    return err


def name(claim):
    return f"{claim.first},{claim.outcome},{claim.second} (ray"


@pytest.mark.parametrize("rules", RULES)
def test_the_plain_search_agrees_with_an_unpruned_one(rules):
    box = box_of(rules, (3, 3), 3)
    total, worst = unpruned(box)
    for shots in ([], [(2, None)], [(1, 1)]):
        boards = fitting(box, shots)
        search = PlainSearch(table(box, boards).tolist())
        for port in open_ports(box, boards):
            outcomes = {box.fire(board, port) for board in boards}
            parts = [tuple(fitting(box, [*shots, (port, out)])) for out in outcomes]
            assert search.total_after(port) == len(boards) + sum(map(total, parts))
            rays = 1 + max(map(worst, parts))
            assert [search.finishes_after(port, n) for n in (0, rays - 1, rays)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("rules", "size", "count"),
    [("left-turn", (4, 4), 4), ("left-turn", (3, 4), 2), ("classic", (4, 4), 8)],
)
def test_symmetries_are_found_from_the_answers_alone(rules, size, count):
    exits = table(box_of(rules, size, 2))
    assert len(list(symmetries(exits))) == count
    # Two boards trade one answer: every tally is as it was, and no symmetry is left.
    other = np.flatnonzero(exits[:, 1] != exits[5, 1])[-1]
    exits[[5, other], 1] = exits[[other, 5], 1]
    assert len(list(symmetries(exits))) == 1


def test_a_stored_record_is_proven_again_in_full(cli, record):
    checked, plan = cli("verify", "s.tree", "--proof", "--json").json, read_plan("s.tree")
    assert (checked["lower_bound"], checked["proven"]) == (plan.reached, True)
    assert checked["proof"]["claims"] == checked["proof"]["reproved"] == len(record.claims)
    ports = [port for ray in checked["proof"]["first_rays"] for port in ray["ports"]]
    assert sorted(ports) == list(plan.box.grid.ports)
    text = cli("verify", "s.tree", "--proof").out
    assert ("No claim was taken on trust." in text, text.endswith(" proven\n")) == (True, True)
    assert encode_record(record) == RECORD.read_bytes()


def test_without_proof_the_bound_is_said_to_be_unchecked(cli, record):
    checked = cli("verify", "s.tree", "--json").json
    assert (checked["proof"], checked["proven"]) == (None, False)
    assert "was not checked" in " ".join(cli("verify", "s.tree").out.split())


def test_what_is_taken_on_trust_is_said(cli, record):
    claim = record.claims[3]
    command = "verify", "s.tree", "--claim", ",".join(map(str, claim[:3]))
    proof = cli(*command, "--json").json["proof"]
    assert proof["reproved_claims"] == [[claim.first, claim.outcome or None, claim.second]]
    assert f"Taken on trust: {len(record.claims) - 1}." in cli(*command).out
    assert max(map(len, cli(*command, "--lang", "fr").out.splitlines())) <= 80
    assert cli("verify", "s.tree", "--claim", "1,1,1").status == 2


def test_a_seed_repeats_the_sample_and_the_time_limits_its_claims(record):
    reprover = reprove.Reprover(record, table(record.box), 1, 64)
    assert reprover.sample(1, 60) == reprover.sample(1, 60) != reprover.sample(2, 60)
    assert (sorted(reprover.sample(1, 60)), reprover.sample(1, 0)) == (record.claims, [])


def test_any_missing_claim_is_named(cli, record):
    for claim in Random(0).sample(record.claims, 5):
        rest = {line: n for line, n in record.bounds[claim[:2]].items() if line != claim.second}
        err = failure(cli, replace(record, bounds=record.bounds | {claim[:2]: rest}))
        assert f"lacks the claim {name(claim)}" in err


def test_a_missing_first_ray_is_named(cli, record):
    kept = {shot: bounds for shot, bounds in record.bounds.items() if shot[0] != 2}
    assert re.search("claim 2,|first ray 2,", failure(cli, replace(record, bounds=kept)))


def test_a_claim_about_a_ray_that_tells_nothing_is_named(cli, record):
    claim = record.claims[0]
    record.bounds[claim[:2]][claim.first] = 1
    assert name(claim._replace(second=claim.first)) in failure(cli, record)


def test_a_sum_that_falls_short_names_its_weakest_claim(cli, record):
    first = read_plan("s.tree").tree.port[0]
    claim = max((c for c in record.claims if c.first == first), key=lambda claim: claim.bound)
    record.bounds[claim[:2]][claim.second] = 0
    err = failure(cli, record)
    assert (f"first ray {first}," in err, name(claim) in err) == (True, True)


@pytest.mark.parametrize("plain_up_to", [1000, 0], ids=["plain", "compiled"])
def test_a_claim_that_is_one_too_high_is_named(cli, record, plain_up_to, monkeypatch):
    monkeypatch.setattr(reprove, "PLAIN_UP_TO", plain_up_to)
    total, worst = unpruned(box := record.box)
    claim = Random(1).choice(record.claims)
    boards = fitting(box, shots := [(claim.first, claim.outcome or None)])
    outcomes = {box.fire(board, claim.second) for board in boards}
    parts = [tuple(fitting(box, [*shots, (claim.second, out)])) for out in outcomes]
    mean = record.objective == "mean"
    least = len(boards) + sum(map(total, parts)) if mean else 1 + max(map(worst, parts))
    record.bounds[claim[:2]][claim.second] = least
    RECORD.write_bytes(encode_record(record))
    proof = cli("verify", "s.tree", "--all", "--json").json["proof"]
    assert proof["reproved_plainly"] == len(record.claims) * bool(plain_up_to)
    record.bounds[claim[:2]][claim.second] = least + 1
    assert f"{name(claim)}" in failure(cli, record)


def test_claims_that_add_up_to_more_than_the_tree_fail_even_on_trust(cli, record):
    raised = {shot: dict.fromkeys(bounds, 999) for shot, bounds in record.bounds.items()}
    assert "the record is false" in failure(cli, replace(record, bounds=raised), "--time", 0)


def test_proven_without_a_record_fails_and_best_found_does_not(cli, record):
    assert "another search" in failure(cli, replace(record, box=box_of("left-turn", (4, 4), 2)))
    RECORD.unlink()
    status, _, err = cli("verify", "s.tree", "--proof")
    assert (status, "no record of the proof" in err) == (1, True)
    Path("s.tree").write_bytes(encode_plan(replace(read_plan("s.tree"), lower_bound=1)))
    checked = cli("verify", "s.tree", "--proof", "--json").json
    assert (checked["proof"], checked["proven"]) == (None, False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-30], "cut short"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "format version 2"),
        (lambda text: text.replace('"3": ', '"4": '), "gives 4 twice"),
        (lambda text: text.replace('"first": 2', '"first": 1'), "twice"),
        (lambda text: text.replace('"3": ', '"03": '), '"03" is not a port'),
        (lambda text: text.replace('"3": ', '"17": '), '"17" is not a port'),
        (lambda text: text.replace('"3": ', '"3": -'), '"3" cannot be -'),
        (lambda text: text.replace('"first": 2', '"first": 2.0'), '"first" cannot be 2.0'),
        (lambda text: text.replace('"mean"', "[]"), '"objective" cannot be []'),
        (lambda text: text.replace('"classic"', "[1]"), "unknown rules"),
        (lambda text: text.replace('"kernels"', '"kernel"'), '"kernels" is missing'),
        (lambda text: "[]", '"format" is missing'),
        (lambda text: "[" * 10**5, "not a valid record"),
    ],
)
def test_an_unreadable_record_is_refused_and_left_alone(cli, change, message):
    shutil.copy(STORED, "s.tree")
    RECORD.write_text(text := change(Path(f"{STORED}.proof").read_text()))
    small = "--rules", "classic", "--size", "4x4", "--balls", 2
    for command in (["verify", "s.tree", "--proof"], ["optimize", *small, "--output", "s.tree"]):
        status, _, err = cli(*command)
        assert (status, message in err, RECORD.read_text()) == (2, True, text)


def test_a_record_saved_again_by_an_editor_reads_the_same(record):
    text = json.dumps(json.loads(RECORD.read_text()), indent=2, sort_keys=True)
    RECORD.write_text(text, "utf-16", newline="\r\n")
    assert read_record(RECORD) == record


def test_a_damaged_record_never_crashes(record):
    random, text, refused = Random(0), RECORD.read_text(), 0
    for _ in range(60):
        start, end = random.choice([m.span() for m in re.finditer(r'(?<=: )[\w"-]+', text[:400])])
        value = random.choice(["null", "-1", "1.5", "[]", "{}", '"x"', "1e999", "9" * 30, "true"])
        RECORD.write_text(text[:start] + value + text[end:])
        try:
            read_record(RECORD)
        except InputError:
            refused += 1
    assert refused > 45


def test_small_proofs_are_checked_without_loading_the_search():
    command = [sys.executable, "-X", "importtime", "-m", "boite_noire", "verify", STORED, "--all"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "_proof.plain" in imported
    assert not re.search(r"numba|_optimize\.(?!options|tasks|sole_use)|_table\.(?!whole)", imported)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("balls", [1, slow(2), slow(3), slow(4)])
@pytest.mark.parametrize("strategy", ["best", "safest"])
def test_every_shipped_proof_holds(cli, rules, balls, strategy):
    command = "verify", strategy, "--rules", rules, "--balls", balls, "--json"
    checked = cli(*command, "--proof", "--seed", 1, "--time", 3).json
    assert checked["proven"]


def test_every_shipped_tree_has_its_record():
    for path in SHIPPED_FOLDER.glob("*.tree"):
        plan, record = read_plan(path), read_record(Path(f"{path}.proof"))
        assert (record.box, record.objective) == (plan.box, plan.objective)
