"""Hints that start from the player's marks, point before they explain, and can be applied."""

from collections import Counter
from pathlib import Path
from statistics import median

import pytest
from support.reasons import boards_with, certain_cells, played
from support.reference import EXAMPLE_CELLS, RULES, TWINS, box_of

from boite_noire._base.errors import InputError
from boite_noire._base.language import Language
from boite_noire._formats.shared_puzzles import read_name
from boite_noire._game.hints import give_hint
from boite_noire._game.puzzles import puzzles_of, solution
from boite_noire._game.saves import game_from
from boite_noire._game.state import Game, Help, Mark
from boite_noire._reasons.steps import Level, Technique

ENGLISH = Language("en")
PUZZLE = "P1-L8x8-4-2G9AQFH-093JFGQKXM"


def explanations(game):
    """Each is pointed to first. They end when there is none left, or one shows a mistake."""
    while (pointer := give_hint(game, Help.CELL)).steps:
        hint = give_hint(game)
        assert (pointer.kind, hint.kind, hint.steps) == (Help.LOOK, Help.CELL, pointer.steps)
        yield hint
        if hint.mistake in hint.cells:
            return


def hints_to_the_last_ball(game):
    steps = solution(game.box, game.board, game.shots, Level.HARD)
    last = [ball for step in steps for ball in sorted(step.balls)][-1]
    game.mark(Mark.BALL, game.board - {last})
    return next(i for i, hint in enumerate(explanations(game), 1) if last in hint.cells)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "balls"), [((3, 5), 3), ((3, 4), (1, 4))])
def test_each_hint_follows_from_the_marks_and_the_hints_before_it(rules, size, balls):
    box = box_of(rules, size, balls)
    for seed in range(8):
        game, told = played(box, seed, 2 + seed), Counter()
        certain = certain_cells(game)
        marked = set(sorted(certain)[::3])
        game.mark(Mark.BALL, marked & game.hidden)
        game.mark(Mark.EMPTY, marked - game.hidden)
        for step in (step for hint in explanations(game) for step in hint.steps):
            assert step.before.cells == sum(1 << box.grid.place(c) for c in {*marked, *told})
            boards = boards_with(box, step.before, step.shots)
            assert game.hidden in boards
            assert all(step.balls <= board and not step.empty & board for board in boards)
            told.update(step.balls | step.empty)
        assert set(told.values()) <= {1}
        whole = len(certain & game.hidden) == box.counts[-1]
        assert (certain & game.hidden if whole else certain) <= {*marked, *told} <= certain


@pytest.mark.parametrize("rules", RULES)
def test_a_provable_mistake_is_argued_to_its_end_and_no_other_is_given_away(rules):
    for seed in range(3):
        for cell in box_of(size=(3, 5)).grid.cells:
            game = played(box_of(rules, (3, 5), 3), seed, 3 + seed)
            game.mark(Mark.EMPTY if cell in game.hidden else Mark.BALL, [cell])
            if cell not in certain_cells(game):
                assert give_hint(game, Help.CELL).mistake is None
                continue
            *earlier, last = explanations(game)
            assert {hint.mistake for hint in (*earlier, last)} == {cell}
            assert ENGLISH(last.message).endswith("is wrong.")
            game.apply_hints()
            assert (cell in game.guess) == (cell in game.hidden)


def test_with_three_balls_placed_the_last_is_three_hints_away():
    assert hints_to_the_last_ball(game_from(read_name(PUZZLE))) == 3


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_the_median_puzzle_gives_its_last_ball_within_four_hints(rules):
    counts = []
    for puzzle in puzzles_of(box := box_of(rules), None, 9, seed=1):
        game = Game(box, puzzle.board)
        game.shots, game.given = puzzle.shots, len(puzzle.shots)
        counts.append(hints_to_the_last_ball(game))
    assert median(counts) <= 4


def test_a_pointer_names_the_technique_and_the_rays_but_no_cell():
    game = game_from(read_name(PUZZLE))
    game.mark(Mark.BALL, game.board - {(8, 5)})
    pointer = give_hint(game)
    assert ENGLISH(pointer.message) == "Way in. Look at the rays from 5 and 29."
    assert (pointer.lines[0].sketch.paths, pointer.lines[0].sketch.settled.cells) == ((), 0)
    with pytest.raises(InputError, match="no hint has told you"):
        game.apply_hints()
    # Whoever finds the step alone is pointed to the next, and whoever finds a part is not.
    game.mark(Mark.EMPTY, [min(pointer.cells)])
    assert give_hint(game).kind is Help.CELL
    game.mark(Mark.EMPTY, give_hint(game).cells)
    assert give_hint(game).kind is Help.LOOK


def test_an_easy_puzzle_gets_only_easy_hints_with_its_ways_in_folded():
    game = game_from(read_name(PUZZLE))
    steps = [step for hint in explanations(game) for step in hint.steps]
    assert {step.technique.level for step in steps} == {Level.EASY}
    assert any(len(step.shots) > 1 for step in steps if step.technique is Technique.WAY_IN)
    game.apply_hints()
    assert ENGLISH(give_hint(game).message) == "Your balls are all proven: check your answer."
    assert game.check() is None


def test_the_terminal_points_then_draws_then_applies(cli):
    lines = "2\nball 2,6\nhint\nhint\napply\napply\nquit"
    out = cli("play", "--board", EXAMPLE_CELLS, stdin=lines).out
    pointer, explained, applied, again = (" ".join(part.split()) for part in out.split("\n> ")[3:7])
    assert "(2,6) is wrong. This step shows why. Only way. Look at the ray from 2." in pointer
    assert "[×]" not in pointer
    assert "1 │[×][×][×][×][×][×][×][×]│ 24 2 →[─][─][─][─][─][─][─][─]→ 23" in explained
    assert (applied.count("×"), "●" in applied) == (24, False)
    assert "! no hint has told you" in again
    assert '"kind": "look"' in Path("boite-noire-1.json").read_text()


def test_the_last_hint_says_where_a_twins_last_ball_can_be():
    game = Game(box_of(), frozenset(TWINS[0]))
    for port in game.box.grid.ports:
        game.fire(port)
    while (hint := give_hint(game, Help.CELL)).steps:
        pass
    assert "yet to place the balls at (1,1), (1,5) and (8,3)" in ENGLISH(hint.message)
    assert ENGLISH(hint.message).endswith("The last ball is at (1,3) or (8,1).")
