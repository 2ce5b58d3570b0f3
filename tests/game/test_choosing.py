"""Puzzles by level, technique and day, from `puzzles` and one after another in `play`."""

import re
import threading
from datetime import date

import pytest
from support.marks import slow
from support.reference import RULES, box_of, fitting, hidden, some_shots

from boite_noire._base.errors import InputError
from boite_noire._base.time_limit import check_time
from boite_noire._cli.dialogue.series import Supply
from boite_noire._game.dealing import Rivals, every_shot
from boite_noire._game.drills import DRILLS
from boite_noire._game.puzzles import Setter, levels_for, solution, techniques_in
from boite_noire._reasons.steps import Level, Technique

SMALL = "--size", "3x5", "--balls", 3


def answer(puzzle):
    return " ".join(f"{row},{column}" for row, column in puzzle["real"]) + "\ncheck\n"


@pytest.mark.slow
@pytest.mark.parametrize("technique", DRILLS)
def test_a_drill_has_one_solution_and_its_explanation_uses_the_technique(cli, technique):
    options = "--size", "4x5", "--balls", 3, "--seed", 1, "--count", 1, "--json"
    [made] = cli("puzzles", "--technique", technique, *options).json["puzzles"]
    boards = fitting(box_of(size=(4, 5), balls=3), list(map(tuple, made["shots"])))
    assert [sorted(map(list, board)) for board in boards] == [made["real"]]
    steps = cli("analyze", made["code"], "--explain", "--json").json["steps"]
    assert {step["technique"] for step in steps} == set(made["techniques"]) >= {technique}


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_the_usual_box_has_an_easy_drill_on_its_last_cells(rules):
    made = Setter(box_of(rules), 0).make(None, Technique.LAST_CELLS)
    assert (made.level, Technique.LAST_CELLS in made.techniques) == (Level.EASY, True)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("size", [(3, 4), slow((2, 14))])
def test_what_is_refused_at_once_for_one_ball_is_never_needed(rules, size):
    box, solved = box_of(rules, size, 1), 0
    for seed in range(40):
        board, shots = hidden(box, seed), some_shots(box, seed, 1 + seed % 4)
        if len(fitting(box, shots)) == 1:
            solved += 1
            for technique in techniques_in(solution(box, board, shots, Level.HARD)):
                assert technique.level in levels_for(box, None, technique)
    assert solved > 10
    with pytest.raises(InputError, match="one ball"):
        levels_for(box, None, Technique.CROSS_CHECK)


@pytest.mark.parametrize("rules", RULES)
def test_a_rival_one_ball_away_is_the_one_found(rules):
    box = box_of(rules, (3, 5), 3)
    for seed in range(20):
        board = hidden(box, seed)
        shots = every_shot(box, board)[seed % 3 :: 2 + seed % 3]
        others = set(fitting(box, shots)) - {board}
        near = {other for other in others if len(other - board) == 1}
        assert Rivals(box).one_of(board, shots) in (near or others or {None})


@pytest.mark.slow
def test_the_days_puzzle_depends_on_the_day_alone_and_gets_harder_through_the_week(cli):
    week = cli("puzzles", *SMALL, "--daily", "2027-03-01", "--count", 7, "--json").json["puzzles"]
    assert "".join(made["level"][0] for made in week) == "eemmmhh"
    sunday = *SMALL, "--daily=2027-03-07", "--seed", 5, "--json"
    assert cli("puzzles", *sunday).json["puzzles"] == week[6:]
    played = cli("play", *sunday, stdin=answer(week[6])).json
    assert (played["ending"], played["level"], played["day"]) == ("won", "hard", "2027-03-07")
    before = str(date.today())
    [today] = cli("puzzles", "--daily", *SMALL, "--json").json["puzzles"]
    assert today["day"] in (before, str(date.today()))


def test_a_win_takes_a_few_lines_that_give_nothing_away_and_the_next_puzzle_follows(cli):
    options = *SMALL, "--level", "medium", "--seed", 1
    first, second = cli("puzzles", *options, "--count", 2, "--json").json["puzzles"]
    free = min(set(range(1, 17)) - {port for port, _ in first["shots"]})
    wrong = f"hint\n{free}\n{answer(second)}remove all\n"
    status, out, _ = cli("play", *options, stdin=f"{wrong}{answer(first)}next\n{answer(second)}")
    wins = re.findall(r"(?s)> check\n\n(Right.*?)\n>", out)
    assert (status, out.count("Medium puzzle (3x5"), len(wins)) == (0, 2, 2)
    assert re.search(r"Solved in 0:\d\d, with 1 hint, 1 wrong answer and 1 extra ray", wins[0])
    assert "with no hint and no wrong answer." in wins[1]
    assert all(len(win.splitlines()) < 9 and not re.search(r"P1|\d,\d", win) for win in wins)


def test_a_drill_starts_with_its_lesson_and_a_resumed_one_is_not_timed(cli):
    options = *SMALL, "--rules", "classic", "--technique", "Every-Way", "--seed", 1
    [made] = cli("puzzles", *options, "--count", 1, "--json").json["puzzles"]
    assert "You need not know" in cli("play", *options, stdin="hint\nquit").out
    out = cli("play", "--resume", "boite-noire-1.json", stdin=answer(made)).out
    assert "Solved with 1 hint and no wrong answer." in out
    assert out.endswith("boite-noire play --level medium --rules classic --size 3x5 --balls 3\n")
    assert "give no --board" in cli("play", "--daily", "--board", made["code"]).err


def test_the_next_puzzle_is_made_unasked_and_abandoned_when_the_player_leaves():
    begun, ended = threading.Event(), threading.Event()

    def puzzles():
        yield "first"
        begun.set()
        try:
            while True:
                check_time()
        finally:
            ended.set()

    supply = Supply(puzzles())
    assert supply.take() == "first"
    supply.prepare()
    assert begun.wait(60)
    supply.close()
    assert ended.wait(60)
