from statistics import mean

import numpy as np
import pytest
from support import reference
from support.marks import slow
from support.reference import EXAMPLE_SHOTS, RULES, SMALL_BOXES, box_of, fitting, hidden, some_shots

from boite_noire import InputError, analyze
from boite_noire._deduction import budget, unlisted
from boite_noire._deduction.batch import all_exits
from boite_noire._deduction.deduce import deduce
from boite_noire._deduction.listing import sample_boards
from boite_noire._deduction.partial import Partials
from boite_noire._deduction.split import Cap, narrow_all


def assert_proofs_hold(candidates, boards):
    box = candidates.box
    shares = [sum(cell in board for board in boards) for cell in box.grid.cells]
    assert candidates.certain() == {i: n > 0 for i, n in enumerate(shares) if n in (0, len(boards))}
    assert candidates.open_ports == reference.open_ports(box, boards)
    assert candidates.guess() in boards


def test_boards_left_by_the_examples_shots():
    counts = [deduce(box_of(), EXAMPLE_SHOTS[:n], 0).count for n in range(8)]
    assert counts == [635_376, 91_390, 28_263, 2_617, 494, 307, 64, 4]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), SMALL_BOXES)
@pytest.mark.parametrize("listed", [True, False], ids=["listed", "unlisted"])
@pytest.mark.parametrize("seeds", [range(3), slow(range(3, 6))], ids=str)
def test_deduction_agrees_with_brute_force(rules, size, balls, listed, seeds, monkeypatch):
    if not listed:
        monkeypatch.setattr(budget, "LISTED_CELLS", 0)
    box = box_of(rules, size, balls)
    for seed in seeds:
        shots = some_shots(box, seed, 0 if seed == 0 else None)
        candidates = deduce(box, shots[:2], seed)
        for shot in shots[2:]:
            candidates = candidates.after(shot)
        boards = fitting(box, shots)
        assert (candidates.count, candidates.exact) == (len(boards), True)
        assert candidates.probabilities() == pytest.approx(reference.probabilities(box, boards))
        assert_proofs_hold(candidates, boards)
        if listed or not shots:
            for port in box.grid.ports:
                assert candidates.chances(port) == pytest.approx(
                    reference.chances(box, boards, port)
                )


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("room", [slow(2), 16])
def test_proofs_do_not_depend_on_the_memory_budget(rules, room, monkeypatch):
    for name in ("CHOOSING", "SHOWING", "ESTIMATING", "BUDGET"):
        monkeypatch.setattr(budget, name, room)
    monkeypatch.setattr(unlisted, "SAMPLE", room)
    box, estimates = box_of(rules, (4, 4), 4), 0
    for seed in range(30):
        shots = some_shots(box, seed)
        candidates, boards = deduce(box, shots, seed).refined(), fitting(box, shots)
        assert_proofs_hold(candidates, boards)
        assert candidates.count == len(boards) or not candidates.exact
        estimates += not candidates.exact
    assert estimates > 3


@pytest.mark.parametrize("rules", RULES)
def test_the_guess_is_a_likeliest_board_with_the_likeliest_cells(rules):
    box = box_of(rules, (3, 4), (1, 4))
    for seed in range(10):
        shots = some_shots(box, seed, 2)
        boards = fitting(box, shots)
        chance = dict(zip(box.grid.cells, reference.probabilities(box, boards), strict=True))
        fewest = [board for board in boards if len(board) == min(map(len, boards))]
        guess = deduce(box, shots, seed).guess()
        assert guess in fewest
        assert sum(map(chance.get, guess)) == pytest.approx(
            max(sum(map(chance.get, b)) for b in fewest)
        )


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_estimates_are_labelled_repeatable_and_close(rules, monkeypatch):
    shots = [(4, None), (13, None), (21, 21)]
    exact = analyze(shots, 6, rules=rules)
    for name in ("CHOOSING", "SHOWING", "ESTIMATING", "BUDGET"):
        monkeypatch.setattr(budget, name, 4000)
    estimate = analyze(shots, 6, rules=rules, seed=3)
    assert (exact.exact, estimate.exact) == (True, False)
    assert estimate == analyze(shots, 6, rules=rules, seed=3)
    assert estimate.candidates == pytest.approx(exact.candidates, rel=0.05)
    assert np.abs(np.subtract(estimate.probabilities, exact.probabilities)).max() < 0.02


@pytest.mark.slow
@pytest.mark.parametrize(("balls", "guided"), [(5, False), ((3, 6), True)])
def test_thinning_is_unbiased(balls, guided):
    box, shots = box_of("classic", (5, 5), balls), [(3, None), (8, None)]
    start = Partials.given(box, {})
    exact = narrow_all(start, shots, Cap(10**6))
    # A guide that is wrong may cost accuracy, but must bring no bias.
    guide = [narrow_all(start, [(2, 2)], Cap(10**6))] if guided else [start]
    tilt = budget.tilt_towards(guide, {})
    caps = (Cap(60, np.random.default_rng(i), tilt) for i in range(100))
    runs = [narrow_all(start, shots, cap).untilted(tilt) for cap in caps]
    assert not any(run.exact for run in runs)
    assert mean(run.chance for run in runs) == pytest.approx(exact.chance, rel=0.03)
    cells = sum(run.probabilities() * run.chance for run in runs) / len(runs) / exact.chance
    assert cells == pytest.approx(exact.probabilities(), abs=0.03)


@pytest.mark.slow
def test_a_shot_that_rules_out_the_likely_paths_of_another(monkeypatch):
    """Only long and unlikely paths from 18 to 33 leave the ray from 32 a ball to hit."""
    box, shots = box_of("left-turn", (10, 10), 6), [(32, None), (18, 33)]
    found = deduce(box, shots, 0)
    assert (found.count, found.exact) == (54_873, True)
    monkeypatch.setattr(budget, "LISTED_CELLS", 0)
    estimate = deduce(box, shots, 0)
    assert not estimate.exact
    assert estimate.count == pytest.approx(found.count, rel=0.1)
    assert estimate.count % 1000 == 0


def test_the_prover_forgets_a_shot_that_is_taken_back():
    box = box_of("classic", (3, 3), 1)
    deducer = budget.Deducer(box, 0)
    for shots in ((1, None),), ((1, None), (12, None)), ((1, 9),), ((1, 1), (1, 9)), ():
        prover = deducer.prover(deducer.nothing_known()._replace(shots=shots))
        assert set(prover.others([], [])) == set(fitting(box, shots))


def test_a_sample_that_is_taken_up_holds_only_boards_that_fit(monkeypatch):
    monkeypatch.setattr(budget, "LISTED_CELLS", 0)
    box = box_of("classic", (4, 4), 5)
    position, board = deduce(box, (), 0), hidden(box, 1)
    for _ in range(3):
        port = position.most_telling()
        position = position.after((port, box.fire(board, port)))
        exits, _ = position.sample()
        assert all((exits[:, entry - 1] == (end or 0)).all() for entry, end in position.shots)
        boards = fitting(box, position.shots)
        for port in box.grid.ports:
            for outcome, chance in reference.chances(box, boards, port).items():
                assert position.chances(port).get(outcome, 0) == pytest.approx(chance, abs=0.04)


@pytest.mark.parametrize("balls", [3, (1, 4)])
def test_samples_come_as_often_as_the_boards_are_likely(balls):
    box, shots = box_of("left-turn", (3, 4), balls), [(2, None)]
    partials = narrow_all(Partials.given(box, {}), shots, Cap(10**6))
    flags = sample_boards(partials, 40_000, np.random.default_rng(0))
    distinct, times = np.unique(flags, axis=1, return_counts=True)
    boards = [frozenset(box.grid.cells[i] for i in np.flatnonzero(row)) for row in distinct.T]
    seen = dict(zip(boards, times / times.sum(), strict=True))
    assert seen == pytest.approx(reference.weights(box, fitting(box, shots)), abs=0.005)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("size", "balls"), [((8, 8), (0, 40)), ((9, 13), (5, 25)), ((1, 7), (0, 3)), slow((64, 64), 30)]
)
def test_a_batch_agrees_with_the_plain_tracer(rules, size, balls):
    box = box_of(rules, size, balls)
    boards = [hidden(box, seed) for seed in range(70 if box.grid.area < 200 else 2)]
    flags = np.array([[cell in board for board in boards] for cell in box.grid.cells])
    expected = [[box.fire(board, port) or 0 for port in box.grid.ports] for board in boards]
    assert all_exits(box, flags).tolist() == expected


def test_counts_too_large_for_a_float_are_exact():
    assert analyze([], 32).candidates == 1_832_624_140_942_590_534


@pytest.mark.parametrize(
    ("shots", "options", "message"),
    [
        ([(33, 1)], {}, "port 33"),
        ([(1, 0)], {}, "port 0"),
        ([3], {}, "a shot is a pair"),
        ([], {"balls": 65}, "65 balls do not fit in 8x8"),
        ([], {"balls": -1}, "cannot be negative"),
        ([], {"balls": (5, 3)}, "smaller number"),
        ([], {"balls": "4"}, "balls is a whole number"),
        ([], {"size": (65, 20)}, "from 1 to 64"),
        ([], {"time": "1"}, "number of seconds"),
    ],
)
def test_bad_arguments(shots, options, message):
    with pytest.raises(InputError, match=message):
        analyze(shots, **options)
