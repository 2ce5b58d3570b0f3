"""Every step, and every claim inside it, against the plain tracer on all boards of a small box."""

import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from support.marks import slow
from support.reasons import boards_with, chains, with_hard_ones
from support.reference import RULES, TWINS, box_of, fitting, hidden, some_shots

import boite_noire
from boite_noire._base.language import LANGUAGES, Language
from boite_noire._box.tracer import follow
from boite_noire._deduction.deduce import deduce
from boite_noire._deduction.prover import Prover
from boite_noire._reasons.any_number import uses_number
from boite_noire._reasons.chain import explain, steps_of
from boite_noire._reasons.known import Known, cells_of
from boite_noire._reasons.steps import Level, Technique
from boite_noire._reasons.ways import WayFinder, evident_fates
from boite_noire._reasons.wording import as_text, closing, lines_of

ENGLISH = Language("en")
BOXES = [
    ((1, 1), 0, 1),
    ((1, 1), 1, 2),
    ((1, 5), 2, 6),
    ((3, 3), 4, 10),
    ((3, 5), 3, 20),
    slow((4, 4), 4, 12),
    slow((4, 4), 13, 4),
    ((3, 4), (1, 4), 20),
    ((3, 3), (0, 9), 10),
    slow((4, 5), 3, 40),
]


def text_of(step, say=ENGLISH):
    return say(as_text(lines_of(step)))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls", "games"), BOXES)
def test_each_step_follows_and_together_they_settle_the_certain_cells(rules, size, balls, games):
    box = box_of(rules, size, balls)
    for shots, (steps, _) in chains(box, games):
        known = Known()
        for step in steps:
            assert step.before == known
            assert step.found.cells
            assert not step.found.cells & known.cells
            assert set(step.shots) <= set(shots)
            assert len(step.shots) <= 3 or step.technique is Technique.BOARDS_LEFT
            boards = boards_with(box, known, step.shots)
            assert all(step.balls <= board and not step.empty & board for board in boards)
            known = known.plus(step.found)
        boards = fitting(box, shots)
        certain = [c for c in box.grid.cells if len({c in board for board in boards}) == 1]
        assert cells_of(box.grid, known.cells) == certain


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls", "games"), BOXES)
def test_the_ways_that_a_step_lists_are_real_and_are_all(rules, size, balls, games):
    box = box_of(rules, size, balls)

    def check(shot, known, cases):
        covered = set()
        for way, then in cases:
            board = frozenset(cells_of(box.grid, way.balls))
            assert box.fire(board, shot[0]) == shot[1]
            assert len(board) <= box.counts[-1]
            covered |= boards_with(box, way)
            if then:
                check(then.shot, way, then.cases)
        assert boards_with(box, known, [shot]) <= covered
        if not cases and (fates := evident_fates(box, shot, known, box.counts[-1])):
            port = fates[0][0]
            seen = {(port, box.fire(board, port)) for board in boards_with(box, known)}
            assert seen <= set(fates)
            assert fates[0][1] == box.fire(frozenset(cells_of(box.grid, known.balls)), port)

    for step in with_hard_ones(box, games):
        boards = boards_with(box, step.before, step.shots)
        assert all(step.balls <= board and not step.empty & board for board in boards)
        if step.cases and step.about:
            check(step.about[0], step.before, step.cases)
        for supposed, then in () if step.about else step.cases:
            check(then.shot, supposed, then.cases)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [((3, 3), 4), ((3, 3), (1, 3)), slow((3, 4), 3)])
def test_a_step_that_leaves_out_the_number_of_balls_holds_with_any(rules, size, balls):
    box, counted = box_of(rules, size, balls), Counter()
    anything = replace(box, counts=range(box.grid.area + 1))
    for _, (steps, _) in chains(box, 20):
        for step in steps:
            counted[uses_number(step)] += 1
            mention = re.search(r"\d balls?\b|number of balls|last ball|no ball is", text_of(step))
            assert mention or not uses_number(step)
            if not mention:
                boards = boards_with(anything, step.before, step.shots)
                assert all(step.balls <= board and not step.empty & board for board in boards)
    assert counted[True] > 5 < counted[False]


@pytest.mark.slow
def test_the_small_boxes_meet_every_technique_in_both_languages():
    met = set()
    for rules in RULES:
        for size, balls, games in (((3, 3), 4, 10), ((3, 5), 3, 20), ((4, 4), 4, 12)):
            box = box_of(rules, size, balls)
            steps = with_hard_ones(box, games)
            told = [step.technique.named for step in steps] + [
                as_text(lines_of(step)) for step in steps
            ]
            told += [as_text(closing(rest)) for _, (_, rest) in chains(box, games)]
            for say in map(Language, LANGUAGES):
                text = re.sub(r"\n +", "\n", "\n".join(map(say, told)))
                assert not re.findall(r".*(?:[{}<\[]|None|  |[.,:]\.).*", text)
            met |= {step.technique for step in steps}
    assert met == set(Technique)


def test_a_paused_search_narrows_to_what_a_new_one_finds():
    box, known = box_of("left-turn", (5, 5), 3), Known(1 << 12, 0b111)
    for shot in some_shots(box, 1, 6):
        paused = WayFinder.of(box, shot, Known(), 3)
        assert not paused.finishes(1000, 20)
        ways = WayFinder.of(box, shot, known, 3).ways(1000, 10**6)
        assert paused.given(known).ways(1000, 10**6) == ways
        for way in ways:
            board = frozenset(cells_of(box.grid, way.balls))
            assert follow(box.grid, box.rules, board, shot[0]).shot == shot


def test_the_words_of_the_example():
    steps = list(steps_of(deduce(box_of(), [(2, 23), (31, 29), (16, 16)], 0)))
    assert text_of(steps[2]) == (
        "The ray from 16 was reflected, so no ball on its first cell absorbed it. "
        "So (8,8) is empty."
    )
    assert text_of(steps[3]).startswith(
        "The ray from 2 has only one way left to come out at 23. It goes straight through."
    )
    placed = next(step for step in steps_of(deduce(box_of("classic"), [(1, 32)], 0)) if step.balls)
    assert "It turns at (1,1) because of a ball at (2,2)." in text_of(placed)
    assert "(2,2) holds a ball" in text_of(placed)


def test_with_twins_the_last_ball_is_located():
    box, board = box_of(), frozenset(TWINS[0])
    shots = [(port, box.fire(board, port)) for port in box.grid.ports]
    text = ENGLISH(as_text(closing(explain(deduce(box, shots, 0)).rest)))
    assert "twins" in text
    assert text.endswith("The last ball is at (1,3) or (8,1).")


def test_with_no_short_argument_the_boards_left_are_shown(monkeypatch):
    box = box_of("classic", (4, 4), 4)
    shots = next(
        shots
        for shots, (steps, rest) in chains(box, 20)
        if len(rest.boards) > 1 and any(step.technique.level is Level.HARD for step in steps)
    )
    monkeypatch.setattr("boite_noire._reasons.desk.MOST_EFFORT", 0)
    last = explain(deduce(box, shots, 0)).steps[-1]
    assert last.technique is Technique.BOARDS_LEFT
    assert set(last.boards) == set(fitting(box, shots))
    assert text_of(last).startswith("No argument from three shots or fewer was found")
    assert len(re.findall(r"\n\w\) ", text_of(last))) == len(last.boards)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_the_solvers_games_are_explained_by_short_steps(rules):
    """Too many boards for brute force, so the prover checks each step."""
    box, sizes = box_of(rules), Counter()
    prover = Prover(box)

    def facts(known):
        return [
            prover.holds(fact.cells.bit_length() - 1, bool(fact.balls))
            for fact in known.one_by_one()
        ]

    for seed in range(12):
        board = hidden(box, seed)
        shots = boite_noire.solve(lambda port, b=board: box.fire(b, port), rules=rules).shots
        for step in steps_of(deduce(box, shots, 0)):
            assert step.technique is not Technique.BOARDS_LEFT
            premises = prover.fits(step.shots) + facts(step.before)
            assert not any(prover.allows([*premises, -fact], None) for fact in facts(step.found))
            sizes[len(step.shots)] += 1
    assert sizes[1] > sizes.total() / 2


@pytest.mark.slow
def test_a_large_box_gets_its_easy_steps():
    box = box_of("classic", (12, 20), 15)
    board = hidden(box, 1)
    shots = [(port, box.fire(board, port)) for port in Random(0).sample(box.grid.ports, 6)]
    steps = list(steps_of(deduce(box, shots, 0)))
    assert steps[0].technique is Technique.WAY_IN
    assert all(step.balls <= board and not step.empty & board for step in steps)
