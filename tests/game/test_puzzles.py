"""Graded puzzles against brute force, their codes, their sheet, and playing one."""

import json
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.marks import slow
from support.reference import DATA, RULES, box_of, fitting
from support.terminal import at_terminal, finish, posix

from boite_noire._base.errors import InputError
from boite_noire._deduction.deduce import deduce
from boite_noire._formats.puzzle_codes import read_any_code, write_any_code
from boite_noire._game.dealing import hide, with_every_ray
from boite_noire._game.puzzles import puzzles_of, solution, without
from boite_noire._game.saves import encode_game, read_game
from boite_noire._reasons.chain import steps_of
from boite_noire._reasons.steps import Level, has_long_list

SAMPLES = DATA / "format-1-puzzles"
CODE = "P1-L8x8-4-7MENR9R-0H00610QTV"
BALLS = frozenset({(3, 1), (3, 5), (5, 1), (7, 6)})
GIVEN = (6, 6), (12, 12), (13, 8), (26, 19), (30, 11)
SMALL = "--size", "3x5", "--balls", 3, "--seed", 1


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("level", list(Level))
@pytest.mark.parametrize(("size", "balls"), [((3, 5), 3), slow((3, 4), (1, 4)), slow((4, 4), 4)])
def test_a_puzzle_has_one_solution_and_needs_its_level(rules, level, size, balls):
    box, levels = box_of(rules, size, balls), list(Level)
    made = list(puzzles_of(box, level, 3, seed=1))
    assert len({graded.board for graded in made}) == 3
    for board, shots, _, techniques, _ in made:
        assert list(fitting(box, shots)) == [board]
        assert read_any_code(write_any_code(box, board, shots)) == (box, board, shots)
        steps = list(steps_of(deduce(box, shots, 0)))
        assert max(levels.index(step.technique.level) for step in steps) == levels.index(level)
        own = solution(box, board, shots, level)
        assert not any(has_long_list(step.cases, step.before) for step in own)
        assert techniques[-1].level is level
        assert not any(solution(box, board, shots, e) for e in levels[: levels.index(level)])
        if level is Level.HARD:
            assert all(len(fitting(box, without(shots, shot))) > 1 for shot in shots)


def test_the_command_repeats_itself_and_its_text_gives_no_ball_away(cli):
    made = cli("puzzles", *SMALL, "--json").json["puzzles"]
    assert [each["level"] for each in made] == ["easy", "easy", "medium", "hard"]
    text = cli("puzzles", *SMALL).out
    assert re.findall(r"Code: (\S+)", text) == [each["code"] for each in made]
    assert "●" not in text
    assert cli("analyze", "-", stdin=text).status == 2
    found = cli("analyze", made[3]["code"], "--json").json
    assert (found["shots"], found["certain_balls"]) == (made[3]["shots"], made[3]["real"])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--size 1x5 --balls 2 --level hard", "are solved by easier techniques"),
        ("--balls 0", "only one board is possible"),
        ("--level expert", "unknown level 'expert'"),
        ("--technique boards_left", "choose from all_placed, last_cells"),
        ("--technique dead_end --level easy", '"Dead end" is too hard for the level easy'),
        ("--technique suppose --balls 1", "no puzzle with one ball needs"),
        ("--technique together --size 1x5 --balls 2", 'needs the technique "Rays together" failed'),
        ("--daily 2027-02-29", "is not a day"),
        ("--daily 03/04/2027", "is not a day"),
        ("--daily --level easy", "the same for everyone"),
        ("--count 201", "at most 200"),
        ("--size 21x8 --output a.html", "too large to print"),
        ("--output a.pdf", "is an .html file"),
        slow("--balls 40 --level easy", "have a twin"),
    ],
)
def test_what_a_box_cannot_offer_is_refused_with_the_reason(cli, options, reason):
    status, out, err = cli("puzzles", "--seed", 1, *options.split())
    assert (status, out, reason in err) == (2, "", True)


def test_a_level_that_is_left_out_is_mentioned_and_puzzles_made_are_kept(cli):
    status, out, err = cli("puzzles", "--size", "1x3", "--balls", 1, "--seed", 1, "--json")
    assert (status, len(json.loads(out)["puzzles"])) == (2, 3)
    assert "A level is left out" in err
    assert "Only 3 puzzles were made, out of 4." in err


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_a_sheet_shows_the_balls_only_in_its_key(cli, lang):
    made = cli("puzzles", *SMALL, "--lang", lang, "--output", "a.HTML", "--json").json["puzzles"]
    parts = Path("a.HTML").read_text("utf-8").partition("<main")[2].split('class="key"')
    questions, answers = (
        list(map(ElementTree.fromstring, re.findall(r"(?s)<svg.*?</svg>", part))) for part in parts
    )
    for each, question, answer in zip(made, questions, answers, strict=True):
        assert each["code"] in parts[0]
        assert question.findall("{*}circle") == []
        bold = [text for text in question.findall("{*}text") if text.get("font-weight")]
        results = [str(end) if end not in (None, port) else "" for port, end in each["shots"]]
        assert [text.text.strip("AHR") for text in bold] == results
        balls = ((ball.get("cy"), ball.get("cx")) for ball in answer.findall("{*}circle"))
        assert [[int(y) // 32, int(x) // 32] for y, x in balls] == each["real"]


def test_a_sheet_for_marked_work_has_a_line_for_a_name_and_nothing_that_gives_it_away(cli):
    cli("puzzles", *SMALL, "--no-codes", "--output", "a.html")
    questions, key = Path("a.html").read_text("utf-8").split('class="key"')
    assert ("Name:" in questions, "seed" in questions, "seed 1" in key) == (True, False, True)
    assert "P1-" not in questions + key
    assert not re.search("P1-|seed|CODE", cli("puzzles", *SMALL, "--no-codes").out)


@posix
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "closed window"])
def test_the_puzzles_made_so_far_are_delivered_however_the_command_is_stopped(tmp_path, name):
    sheet = tmp_path / "a.html"
    child = at_terminal("puzzles", "--count", "200", "--level", "easy", "--output", str(sheet))
    child.expect(r"[1-9]\d* puzzles")
    if name in signal.Signals.__members__:
        child.kill(signal.Signals[name])
        status, shown = finish(child)
        assert (status, "out of 200" in shown) == (130, True)
    else:
        child.ptyproc.fileobj.close()
        child.wait()
    assert "Puzzle 1 (easy)" in sheet.read_text("utf-8")


def test_the_first_format_of_a_code_and_its_save_still_open(cli):
    for code in (CODE, CODE.lower(), CODE.replace("0", "O").replace("P1", "Pl")):
        assert read_any_code(code) == (box_of(), BALLS, GIVEN)
    assert cli("play", "--board", SAMPLES / "code.txt").out.count("FIRED") == len(GIVEN)
    game = read_game(str(SAMPLES / "play.json"))
    assert (game.code, game.fired, game.guess) == (CODE, ((2, 2),), {(7, 6)})
    assert encode_game(game) == (SAMPLES / "play.json").read_text()


def test_a_slip_in_a_code_is_refused(cli):
    for place in range(len(CODE)):
        for slip in ("", "2" if CODE[place] != "2" else "3"):
            with pytest.raises(InputError):
                read_any_code(CODE[:place] + slip + CODE[place + 1 :])
    assert "has format 2" in cli("play", "--board", CODE.replace("P1", "P2")).err
    assert "has its own box" in cli("play", "--board", CODE, "--rules", "classic").err
    Path("cut.json").write_text((SAMPLES / "play.json").read_text().replace("[6, 6], ", ""))
    assert '"shots" is missing or wrong' in cli("play", "--resume", "cut.json").err


def test_a_puzzle_is_played_with_its_shots_for_free(cli):
    graded = cli("puzzles", *SMALL, "--count", 1, "--json").json["puzzles"][0]
    answer = " ".join(f"{row},{column}" for row, column in graded["real"])
    lines = f"hint\nhint\ncode\n{answer}\ncheck"
    out = cli("play", "--board", graded["code"], "--output", "report", stdin=lines).out
    assert "Rays fired: 0." in out
    assert f"\n{graded['code']}\n" in out
    report = Path("report").read_text("utf-8")
    assert "Hints: 1 pointer and 1 step of reasoning.\n" in report
    assert "Your score is 0, and par in points is 0." in report
    assert f"boite-noire analyze {graded['code']} --explain\n" in report
    assert cli("check", "report", "--json").json["reports"][0]["verdict"] == "settled"


@pytest.mark.parametrize("rules", RULES)
def test_the_review_gives_par_in_points_and_a_command_for_the_reasoning(cli, rules):
    game = *SMALL, "--rules", rules
    shots = cli("solve", *game, "--json").json["shots"]
    review = cli("play", *game, "--json", stdin="give up").json["review"]
    assert review["par_points"] == sum(2 - (end in (None, port)) for port, end in shots)
    out = cli("play", *game, stdin="\n".join([*(str(port) for port, _ in shots), "give up"])).out
    offered = re.search(r"boite-noire (analyze .*)", out)[1].split()
    assert cli(*offered, "--json").json["shots"] == sorted(shots)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_a_crowded_box_gets_a_board_with_no_twin(rules):
    box = box_of(rules, (8, 8), 16)
    board = hide(box, 1, unique=True)
    assert len(board) == 16
    assert with_every_ray(box, board).boards(2) == [board]
