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
from boite_noire._proof.record import Claim, ProofRecord, encode_record, read_record
from boite_noire._strategies.by_name import SHIPPED_FOLDER
from boite_noire._strategies.tree import Tree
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
    assert (checked["proof"]["basis"], checked["proof"]["trusted_share"]) == ("reproved", 0)
    assert ("Every claim was proven again" in text, text.endswith(" proven\n")) == (True, True)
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
    assert f"Taken on trust: {len(record.claims) - 1}," in " ".join(cli(*command).out.split())
    assert max(map(len, cli(*command, "--lang", "fr").out.splitlines())) <= 80
    assert cli("verify", "s.tree", "--claim", "1,1,1").status == 2


@pytest.mark.parametrize("more", [["--time", 0], ["--claim", "1,0,2"]])
def test_a_part_of_a_strangers_record_never_gives_proven(cli, record, more):
    checked = cli("verify", "s.tree", "--proof", *more, "--json").json
    proof = checked["proof"]
    assert (checked["proven"], proof["basis"], proof["trusted_share"]) == (False, None, 1)
    text = cli("verify", "s.tree", "--proof", *more).out
    assert (text.endswith("the bound is not established\n"), "Lower bound" in text) == (True, False)


def test_a_copy_of_a_shipped_proof_is_proven_only_while_it_is_unchanged(cli):
    shipped = SHIPPED_FOLDER / "classic-6x6-2-mean.tree"
    shutil.copy(shipped, "s.tree")
    shutil.copy(f"{shipped}.proof", RECORD)
    command = "verify", "s.tree", "--proof", "--time", 0
    checked = cli(*command, "--json").json
    assert (checked["proven"], checked["proof"]["basis"]) == (True, "shipped")
    assert "byte for byte" in " ".join(cli(*command).out.split())
    RECORD.write_bytes(RECORD.read_bytes() + b"\n")
    assert not cli(*command, "--json").json["proven"]


@pytest.mark.parametrize(
    ("objective", "shares"), [("mean", [1, 0.75, 0]), ("worst", [1, 2 / 3, 0])]
)
def test_trust_is_counted_by_weight_and_by_whole_outcomes(objective, shares):
    record = ProofRecord(box_of(), objective, 1, {(1, 0): {2: 9, 3: 12}, (1, 1): {2: 3, 3: 3}})
    claims = record.claims
    found = [reprove.trusted_shares(record, claims[first:])[1] for first in (3, 1, 0)]
    assert found == pytest.approx(shares)


def test_a_seed_repeats_the_sample_and_large_claims_come_first_more_often():
    claims = [Claim(1, 0, second, bound) for second, bound in enumerate([10, 30, 60, 0], 2)]
    firsts = [reprove.by_weight(claims, seed)[0].bound for seed in range(1000)]
    assert [round(firsts.count(bound), -2) for bound in (10, 30, 60)] == [100, 300, 600]
    assert reprove.by_weight(claims, 1) == reprove.by_weight(claims, 1)
    assert sorted(reprove.by_weight(claims, 1)) == claims


@pytest.mark.slow
def test_a_poor_tree_labelled_optimal_with_its_large_claims_raised_is_exposed(cli):
    plan = read_plan(shipped := SHIPPED_FOLDER / "left-turn-8x8-4-mean.tree")
    total, record = 4_608_731, read_record(Path(f"{shipped}.proof"))
    figures = {"total_rays": total, "worst": 12, "lower_bound": total}
    forged = replace(plan, tree=Tree.from_preorder(b""), compact=True, **figures)
    Path("s.tree").write_bytes(encode_plan(forged))
    for (_, outcome), bounds in record.bounds.items():
        bounds.update(
            {line: n + (total - plan.total_rays) * (not outcome) for line, n in bounds.items()}
        )
    assert re.search(
        r"claim \d+,0,\d+ .* is false", " ".join(failure(cli, record, "--time", 0.1).split())
    )
    assert not cli("verify", "s.tree", "--proof", "--time", 0, "--json").json["proven"]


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
    assert not re.search(r"numba|_optimize\.(?!options|sole_use)|_table\.(?!whole)", imported)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("balls", [1, slow(2), slow(3)])
@pytest.mark.parametrize("strategy", ["best", "safest"])
def test_the_small_shipped_proofs_are_proven_again_in_full(
    cli, rules, balls, strategy, monkeypatch
):
    monkeypatch.setattr(reprove, "PLAIN_UP_TO", 12)
    checked = cli("verify", strategy, "--rules", rules, "--balls", balls, "--all", "--json").json
    proof = checked["proof"]
    assert (checked["proven"], proof["basis"], proof["trusted_share"]) == (True, "reproved", 0)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("strategy", ["best", "safest"])
@pytest.mark.slow
def test_the_shipped_proofs_for_four_balls_add_up_on_trust(cli, rules, strategy):
    checked = cli("verify", strategy, "--rules", rules, "--proof", "--time", 0, "--json").json
    facts = (checked["proof"][key] for key in ("basis", "reproved", "trusted_share"))
    assert (checked["proven"], *facts) == (True, "shipped", 0, 1)


def test_every_shipped_tree_has_its_record():
    for path in SHIPPED_FOLDER.glob("*.tree"):
        plan, record = read_plan(path), read_record(Path(f"{path}.proof"))
        assert (record.box, record.objective) == (plan.box, plan.objective)
