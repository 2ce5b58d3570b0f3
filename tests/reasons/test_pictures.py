"""What a step's pictures show, against its words and against every board of a small box."""

import re
from itertools import pairwise

import pytest
from support.marks import slow
from support.reasons import boards_with, chains, with_hard_ones
from support.reference import RULES, box_of

from boite_noire._base.language import Language
from boite_noire._box.tracer import follow
from boite_noire._deduction.deduce import deduce
from boite_noire._formats.puzzle_codes import read_any_code
from boite_noire._formats.shared_puzzles import read_name
from boite_noire._game.hints import give_hint
from boite_noire._game.saves import game_from
from boite_noire._game.state import Help
from boite_noire._reasons.chain import steps_of
from boite_noire._reasons.failures import failure_of, squares_of
from boite_noire._reasons.known import cells_of
from boite_noire._reasons.sketch import Role, Sign
from boite_noire._reasons.steps import Technique, blocked_in
from boite_noire._reasons.ways import directions
from boite_noire._reasons.wording import corners_of, lines_of
from boite_noire._views.sketches import drawn_in

ENGLISH = Language("en")
BOXES = [((3, 3), 4, 10), ((3, 5), 3, 20), ((3, 4), (1, 4), 20), slow((4, 5), 3, 40)]
HARD = "P1-L8x8-4-BB8A9PW-10898A00BQ"
BALLS = Sign.BALL, Sign.NEW_BALL, Sign.SUPPOSED_BALL, Sign.MAYBE


def check_words_and_pictures(step):
    lines, seen = lines_of(step), set()
    for _, message, sketch in (line for line in lines if line.sketch):
        words, signs = ENGLISH(message), sketch.signs
        drawn = {ray.entry for ray, _ in sketch.paths}
        shots = {port: (port, end) for port, end in sketch.shots}
        for port in map(int, re.findall(r"ray from (\d+)", words)):
            assert port in shots, words
            ends = {end for end, _ in directions(step.box, shots[port])}
            assert step.technique is Technique.WAY_IN or ends & drawn, words
            seen.add(shots[port])
        for named in re.findall(r"(?<!no )balls? at ((?:\(\d+,\d+\)|, | or | and |\+)+)", words):
            for cell in re.findall(r"(\d+),(\d+)", named):
                assert signs[tuple(map(int, cell))] in BALLS, words
        assert len(sketch.rays(Role.FAILING)) == words.count("cannot"), words
        # A case's own picture has the very balls that send its rays where they are drawn.
        balls = frozenset(cell for cell, sign in signs.items() if sign in BALLS[:3])
        if Sign.MAYBE not in signs.values():
            for ray, role in sketch.paths:
                assert role is Role.DETOUR or step.box.fire(balls, ray.entry) == ray.outcome, words
        assert not sketch.watched & ~sketch.supposed.cells & ~sketch.maybe, words
    if step.cases:
        assert seen == set(step.shots)
    assert lines[-1].sketch.settled == step.found
    # The terminal and the SVG leave out only overviews, and so no path.
    paths = [{squares_of(ray) for ray, _ in line.sketch.paths} for line in lines if line.sketch]
    printed = {squares_of(ray) for _, sketch in drawn_in(lines) for ray, _ in sketch.paths}
    assert set().union(*paths) == printed


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls", "games"), BOXES)
def test_every_ray_and_ball_in_the_words_is_in_the_picture_beside_them(rules, size, balls, games):
    for step in with_hard_ones(box_of(rules, size, balls), games):
        check_words_and_pictures(step)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_so_it_is_on_the_usual_box(rules):
    steps = [step for _, (chain, _) in chains(box_of(rules), 12, 7) for step in chain]
    assert any(len(step.shots) == 3 for step in steps)
    for step in steps:
        check_words_and_pictures(step)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls", "games"), BOXES)
def test_a_failing_ray_never_leaves_the_lines_that_are_drawn(rules, size, balls, games):
    box, checked = box_of(rules, size, balls), 0
    for step in with_hard_ones(box, games):
        for shot, known in blocked_in(step.cases):
            plain, detours, _ = failure_of(box, shot, known)
            placed = frozenset(cells_of(box.grid, known.balls))
            assert plain == follow(box.grid, box.rules, placed, plain.entry)
            lines = [squares_of(ray) for ray in (plain, *(detours or ()))]
            for board in boards_with(box, known) if detours is not None else ():
                ray = follow(box.grid, box.rules, board, plain.entry)
                assert ray.shot not in directions(box, shot)
                assert any(line[: len(squares_of(ray))] == squares_of(ray) for line in lines)
                checked += 1
    assert checked


@pytest.mark.parametrize("rules", RULES)
def test_each_case_that_fails_has_a_picture_with_only_its_own_balls(rules):
    box = box_of(rules, (3, 5), 3)
    for step in with_hard_ones(box, 20):
        sketches = [line.sketch for line in lines_of(step) if line.sketch]
        failing = [s.known.plus(s.supposed) for s in sketches if s.rays(Role.FAILING)]
        assert sorted(failing) == sorted(known for _, known in blocked_in(step.cases))


def test_a_dead_end_says_where_the_ray_goes_wrong_and_draws_its_whole_path():
    box, _, shots = read_any_code(HARD)
    step = next(s for s in steps_of(deduce(box, shots, 0)) if s.technique is Technique.DEAD_END)
    _, told, sketch = lines_of(step)[1]
    assert "it turns at (2,2) because of the ball at (3,1), then comes out at 23" in ENGLISH(told)
    assert [ray.shot for ray in sketch.rays(Role.FAILING)] == [(31, 23)]
    assert sorted(ray.outcome for ray in sketch.rays(Role.DETOUR)) == [26, 27, 28, 29, 30]
    causes = sorted(cell for cell, sign in sketch.signs.items() if sign is Sign.MAYBE)
    assert causes == [(3, column) for column in range(4, 9)]


def hard_hint(code, technique):
    game = game_from(read_name(code))
    while (hint := give_hint(game)).kind is Help.LOOK or hint.steps[0].technique is not technique:
        pass
    return hint


@pytest.mark.slow
@pytest.mark.parametrize(
    "code", ["P1-L8x8-4-88YESRH-1084830R10", "P1-C8x8-4-46X38Q2-0JH00106HH", HARD]
)
def test_no_case_overlays_two_lines_and_none_is_told_twice(code):
    hint = hard_hint(code, Technique.TOGETHER)
    check_words_and_pictures(hint.steps[0])
    cases = [line for line, after in pairwise(hint.lines) if after.depth <= line.depth > 0]
    assert all(len({(*corners_of(r),) for r in c.sketch.rays(Role.WAY)}) <= 1 for c in cases)
    drawn = [tuple(squares_of(ray) for ray, _ in case.sketch.paths) for case in cases]
    standing = [paths for paths, c in zip(drawn, cases, strict=True) if c.sketch.rays(Role.WAY)]
    assert len(set(standing)) == len(standing) > 0


def test_the_terminal_draws_each_case_under_its_letter(cli):
    out = cli("analyze", HARD, "--step", 10).out
    assert re.search(r"\na\) +Result\ncolumn", out)
    assert "2 │ ×  ╚═══════════════════│ 23" in out
    assert "═ is the ray that fails" in " ".join(out.split())
