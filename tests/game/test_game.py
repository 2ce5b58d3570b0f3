"""The game object, its hints and review against brute force, its codes and its saves."""

import json
from itertools import pairwise
from random import Random

import pytest
from support.reference import (
    DATA,
    EXAMPLE,
    EXAMPLE_SHOTS,
    RULES,
    SMALL_BOXES,
    TWINS,
    all_exits,
    exits,
    fitting,
)

from boite_noire import ContradictionError, InputError, solve
from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._box.tracer import follow
from boite_noire._formats.boards import read_board
from boite_noire._formats.codes import DIGITS, read_code, write_code
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import typed_name
from boite_noire._formats.shots import read_shots
from boite_noire._game import slips
from boite_noire._game.dealing import has_twin, hide
from boite_noire._game.hints import give_hint
from boite_noire._game.saves import encode_game, parse_game, read_game
from boite_noire._game.slips import confirming_shots, conflict_in
from boite_noire._game.state import Ending, Game, Help, Mark

DEFAULT = Box.of("left-turn", (8, 8), 4)
STORED = DATA / "format-1-games"


def random_game(box, random, rays):
    game = Game(box, box.deal(random)[0])
    for _ in range(rays):
        game.fire(random.choice([port for port in box.grid.ports if port not in game.known]))
    return game


def test_marks_are_undone_and_redone_but_rays_are_not():
    game = Game(DEFAULT, EXAMPLE)
    game.mark(Mark.BALL, [(1, 1), (2, 2)])
    game.fire(2)
    game.mark(Mark.EMPTY, [(1, 1)])
    game.undo()
    game.undo()
    assert (game.marks, game.shots) == ({}, ((2, 23),))
    game.redo()
    assert game.guess == {(1, 1), (2, 2)}
    game.mark(Mark.CLEAR, [(2, 2)])
    with pytest.raises(InputError, match="no mark to redo"):
        game.redo()
    assert game.marks == {(1, 1): Mark.BALL}


def test_an_exit_is_still_worth_firing_from_only_under_left_turn():
    game, classic = Game(DEFAULT, EXAMPLE), Game(Box.of("classic", (8, 8), 4), EXAMPLE)
    assert (game.fire(6), game.fire(4), classic.fire(6)) == ((6, 4), (4, 31), (6, 28))
    for played, port in ((game, 6), (classic, 28)):
        with pytest.raises(InputError, match="no ray was spent"):
            played.fire(port)


def test_a_twin_is_a_right_answer():
    game = Game(DEFAULT, frozenset(TWINS[0]))
    game.mark(Mark.BALL, TWINS[1])
    assert (game.check(), game.ending, game.points.total) == (None, Ending.WON, 0)
    with pytest.raises(InputError, match="is over"):
        game.fire(1)


@pytest.mark.parametrize("rules", RULES)
def test_a_wrong_answer_is_disproved(rules):
    random, box, kinds = Random(1), Box.of(rules, (5, 5), 2), set()
    for _ in range(60):
        game = random_game(box, random, 1)
        game.mark(Mark.BALL, guess := box.deal(random)[0])
        explains = box.fire(guess, game.shots[0][0]) == game.shots[0][1]
        if disproof := game.check():
            port = disproof.real[0]
            assert disproof.real == (port, box.fire(game.hidden, port)) != disproof.guessed
            assert disproof.guessed == (port, box.fire(guess, port))
            assert (disproof.fired, len(game.shots), game.ending) == (explains, 1 + explains, None)
            kinds.add(explains)
    assert kinds == {True, False}


def test_the_classic_score_counts_the_first_answer():
    game = Game(DEFAULT, EXAMPLE)
    for port, _ in EXAMPLE_SHOTS:
        game.fire(port)
    game.mark(Mark.BALL, [(1, 1), (1, 2), (8, 6), (8, 7)])
    game.check()
    game.undo()
    game.mark(Mark.BALL, EXAMPLE)
    game.check()
    assert (game.points, game.points.total) == ((11, 2), 21)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", range(8))
def test_hints_are_true(rules, seed):
    box = Box.of(rules, (3, 5), 3)
    game = random_game(box, Random(seed), 2 + seed % 4)
    boards = fitting(box, game.shots)
    count, cell = give_hint(game), give_hint(game)
    cell = give_hint(game) if cell.kind is Help.LOOK else cell
    ray = give_hint(game)
    assert f" {len(boards)} board" in Language("en")(count.message)

    certain = {c for c in box.grid.cells if len({c in b for b in boards}) == 1}
    assert cell.cells <= certain
    assert bool(cell.cells) == bool(certain)
    told_apart = {box.fire(b, ray.port) if ray.port else exits(box, b) for b in boards}
    assert (len(told_apart) > 1) == bool(ray.port)
    assert [hint.kind for hint in (count, cell, ray)] == [Help.COUNT, Help.CELL, Help.RAY]


def test_hints_do_not_depend_on_the_hidden_board():
    box = Box.of("left-turn", (5, 5), 2)
    games = [Game(box, frozenset({(5, 1), ball})) for ball in ((4, 5), (5, 4))]
    assert len({(game.fire(2), game.fire(5)) for game in games}) == 1
    told = [[Language("en")(give_hint(game).message) for _ in range(4)] for game in games]
    assert told[0] == told[1]


def test_a_wrong_mark_is_the_first_cell_told():
    game = Game(DEFAULT, EXAMPLE)
    game.fire(2)
    game.mark(Mark.BALL, [(2, 6)])
    assert [give_hint(game).mistake for _ in range(2)] == [(2, 6)] * 2


@pytest.mark.slow
def test_the_review_of_the_example():
    game = Game(DEFAULT, EXAMPLE)
    for port, _ in EXAMPLE_SHOTS:
        game.fire(port)
    game.give_up()
    review = game.review()
    counts = [635376, 91390, 28263, 2617, 494, 307, 64, 4]
    assert [(ray.before[0], ray.after[0]) for ray in review.rays] == list(pairwise(counts))
    assert review.settled is None
    assert review.par == solve(lambda port: DEFAULT.fire(EXAMPLE, port)).rays
    assert (review.rays[0].exact, review.rays[-1].exact) == (False, True)


def least_total(box, boards, ports):
    """Over the trees that start at one of these ports, with no pruning."""
    answers, totals = all_exits(box), []
    if len({answers[board] for board in boards}) == 1:
        return 0
    for port in ports:
        parts = {}
        for board in boards:
            parts.setdefault(answers[board][port - 1], []).append(board)
        if len(parts) > 1 or len(ports) == 1:
            rest = (least_total(box, part, box.grid.ports) for part in parts.values())
            totals.append(len(boards) + sum(rest))
    return min(totals)


@pytest.mark.parametrize("seed", range(6))
def test_savings_and_the_settling_moment_match_brute_force(seed):
    box = Box.of("left-turn", (3, 4), 1)
    game = random_game(box, Random(seed), 7)
    game.give_up()
    review = game.review()
    left = [fitting(box, game.shots[:i]) for i in range(8)]
    assert review.settled == next((i for i, b in enumerate(left) if len(b) == 1), None)
    for boards, ray in zip(left, review.rays, strict=False):
        played, best = (least_total(box, boards, [port]) for port in (ray.shot[0], ray.best))
        expected = max(0, played - best) / len(boards) if ray.best else 1
        assert (ray.saving, ray.exact) == (pytest.approx(expected), True)


@pytest.mark.parametrize("rules", RULES)
def test_unique_boards(rules):
    box = Box.of(rules, (3, 4), 7)
    answers = list(all_exits(box).values())
    twinned = set()
    for seed in range(25):
        board = hide(box, seed, unique=False)
        twinned.add(has_twin(box, board))
        assert has_twin(box, board) == (answers.count(exits(box, board)) > 1)
        assert answers.count(exits(box, hide(box, seed, unique=True))) == 1
    assert twinned == {True, False}


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", range(3))
def test_confirming_rays_expose_the_most_boards_that_one_slip_would_hide(rules, seed):
    box = Box.of(rules, (3, 5), 3)
    game, board = Game(box, None), box.deal(Random(seed))[0]
    while port := game.coach.advice(game.shots):
        game.record([(port, box.fire(board, port))])

    def exposed(port):
        return [rival for rival in rivals if box.fire(rival, port) != box.fire(board, port)]

    while True:
        rivals = [b for shot in game.shots for b in fitting(box, set(game.shots) - {shot})]
        unfired = set(box.grid.ports) - set(dict(game.shots))
        if not (offered := confirming_shots(game)):
            break
        for port, outcome in offered:
            assert outcome == box.fire(board, port)
            assert len(exposed(port)) == max(len(exposed(other)) for other in unfired) > 0
            rivals = [rival for rival in rivals if rival not in exposed(port)]
        game.record(offered)
    assert not any(map(exposed, unfired))


def test_a_box_too_large_for_rivals_is_offered_its_longest_ray(monkeypatch):
    monkeypatch.setattr(slips, "SECONDS", 0)
    box, board = Box.of("left-turn", (2, 6), 1), frozenset({(1, 1)})
    game = Game(box, None)
    game.record([(1, None), (3, None)])
    [(port, outcome)] = confirming_shots(game)
    lengths = {p: len(follow(box.grid, box.rules, board, p).steps) for p in box.grid.ports}
    assert (lengths[port], outcome) == (max(lengths.values()), box.fire(board, port))
    while offered := confirming_shots(game):
        game.record(offered)
    assert len(game.shots) <= 4
    assert [message.key for message in slips.caution(game, [])] == ["slip.confirmed"]


def test_a_conflict_is_kept_blamed_and_mended():
    box = Box.of("left-turn", (3, 5), 3)
    game, board = Game(box, None), frozenset({(1, 1), (2, 4), (3, 1)})
    other = Box.of("classic", (3, 5), 3)
    game.enter((port, other.fire(board, port)) for port in box.grid.ports)
    culprits, boxes = conflict_in(box, game.shots)
    nearby = [other, *(Box.of("left-turn", (3, 5), balls) for balls in (2, 4))]
    assert (len(fitting(box, culprits)), game.coach.fits(game.shots)) == (0, False)
    assert boxes == [each for each in nearby if fitting(each, game.shots)]
    for port, outcome in game.shots:
        game.correct((port, outcome), [(port, box.fire(board, port))])
    assert game.coach.count(game.shots) == (len(fitting(box, game.shots)), True)
    assert list(dict(game.shots)) == list(box.grid.ports)
    with pytest.raises(InputError, match="not in the list"):
        game.correct((1, 99), [])


@pytest.mark.parametrize("form", ["{}.", "Code: {} !", '"{}".', "(« {} »)", "http://a/#{}."])
def test_a_code_may_end_a_sentence(form):
    assert typed_name(form.format("L8x8-4-88MBAD8")).board == EXAMPLE
    assert typed_name("w8h8m5M5#1.").board != typed_name("w8h8m5M5#1").board


def test_an_impossible_answer_changes_nothing():
    game = Game(DEFAULT, None)
    game.record([(2, 23)])
    with pytest.raises(ContradictionError):
        game.record([(5, None), (23, None)])
    assert game.shots == ((2, 23),)


@pytest.mark.parametrize(("size", "balls"), [*SMALL_BOXES, ((64, 64), 40), ((12, 20), (3, 15))])
def test_codes_read_back_and_do_not_show_the_count(size, balls):
    box, random = Box.of("classic", size, balls), Random(0)
    codes = {board: write_code(box, board) for board in (box.deal(random)[0] for _ in "12345")}
    assert all(read_code(code.lower()) == (box, board) for board, code in codes.items())
    assert len(set(map(len, codes.values()))) == 1


def test_every_slip_in_the_examples_code_is_caught():
    code = write_code(DEFAULT, EXAMPLE)
    assert code == "L8x8-4-88MBAD8"
    slips = {code[:i] + d + code[i + 1 :] for i in range(7, 14) for d in ["", *DIGITS]} - {code}
    for slip in [*slips, "C" + code[1:], code.replace("-4-", "-5-")]:
        with pytest.raises(InputError, match="not a valid game code"):
            read_code(slip)


def test_the_games_of_format_1_still_open():
    game, assisted = read_game(str(STORED / "play.json")), read_game(str(STORED / "assist.json"))
    assert encode_game(game) == (STORED / "play.json").read_text()
    assert (game.hidden, len(game.events), len(game.undone)) == ({(1, 2), (3, 4), (5, 5)}, 4, 1)
    assert (assisted.hidden, assisted.shots) == (None, ((3, None), (9, 9)))
    for name in ("play.json", "report.txt", "report.json", "code.txt"):
        assert read_board(str(STORED / name), Settings())[:2] == (
            game.hidden,
            Settings().over(game.box),
        )
    for name in ("play.json", "report.txt", "report.json"):
        assert tuple(read_shots(str(STORED / name), Settings())[0]) == game.shots


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format version 2"),
        ({"shots": [[3, 4]]}, "its board does not give"),
        ({"code": "L8x8-4-88MBAD8"}, '"code" is missing or wrong'),
        ({"code": 7}, '"code" is missing or wrong'),
        ({"edits": [["ball", [[9, 9]]]]}, '"edits": cell .9,9. is outside'),
        ({"edits": [[]]}, '"edits" is missing or wrong'),
        ({"help": [{}]}, '"help" is missing or wrong'),
        ({"ending": "won"}, '"ending" is missing or wrong'),
        ({"name": "../x"}, '"name" is missing or wrong'),
        ({"kind": None}, "not a saved game"),
    ],
)
def test_damaged_saves(change, message):
    with pytest.raises(InputError, match=message):
        parse_game(json.dumps(json.loads((STORED / "play.json").read_text()) | change))
