"""Tatham's IDs and saves: against recorded ones, and against his program where it is installed."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

import pytest
from support.reference import DATA

from boite_noire import InputError
from boite_noire._box.box import Box
from boite_noire._formats.boards import parse_board, read_board
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import parse_shots, read_shots
from boite_noire._formats.tatham_ids import read_id, write_id
from boite_noire._formats.tatham_saves import read_save

BASIC = DATA / "tatham-saves" / "basic.sav"
BASIC_ID = "w8h8m5M5:bba279af185ea0072652bee9"
BASIC_BOARD = {(1, 3), (1, 6), (2, 4), (2, 5), (4, 4)}
BASIC_SHOTS = [(1, None), (4, None), (11, 5), (20, 13), (27, None), (29, 29)]


def save_of(game_id, moves):
    kind, layout = game_id.split(":")
    states = str(len(moves) + 1)
    records = [("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"), ("VERSION", "1")]
    records += [("GAME", "Black Box"), ("PARAMS", kind), ("CPARAMS", kind), ("DESC", layout)]
    records += [("NSTATES", states), ("STATEPOS", states), *(("MOVE", move) for move in moves)]
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in records)


def test_recorded_ids():
    for line in (DATA / "tatham-games.jsonl").read_text().splitlines():
        game = json.loads(line)
        counts = game["min_balls"], game["max_balls"]
        box, board = read_id(game["id"])
        assert box == Box.of("classic", (game["rows"], game["cols"]), counts)
        assert board == set(map(tuple, game["balls"]))
        assert read_id(write_id(box, board)) == (box, board)


@pytest.mark.parametrize(
    "text",
    [
        BASIC_ID,
        BASIC_ID[:9] + BASIC_ID[9:].upper(),
        f'Monday\n"{BASIC_ID}";\n# a hard one',
        f"https://example.org/blackbox.html#{BASIC_ID.replace(':', '%3A')}",
        f"https://example.org/blackbox?lang=en&id={BASIC_ID.replace(':', '%3A')}#top",
        BASIC_ID.replace("w8h8m5M5", "m5"),
    ],
)
def test_ways_of_writing_an_id(text):
    board, settings, _ = parse_board(text, Settings())
    assert (board, settings.box()) == (BASIC_BOARD, Box.of("classic", (8, 8), 5))
    assert parse_shots(text, Settings()) == ([], settings)


def test_a_seed_is_text():
    board = read_board("w8h8m5M5#12345", Settings())[0]
    assert board == {(7, 5), (2, 7), (7, 6), (4, 3), (5, 4)}
    assert board != read_board("w8h8m5M5#012345", Settings())[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASIC_ID[:-2], "wrong length"),
        (BASIC_ID[:-1] + "0", "altered"),
        (BASIC_ID[:-1] + "g", "only 0 to 9"),
        ("w8h8m2M2:ed6496bb459c", "given twice"),
        ("w8h8m5M5", "no balls"),
        ("w8h8m6#1", "6-5"),
        ("w8h8m1M99#1", "more balls than"),
        ("w200h8m1M1#1", "out of range"),
        (f"{BASIC_ID}\n2 23", "line 2: line 1 names a whole game"),
    ],
)
def test_bad_ids(text, message):
    with pytest.raises(InputError, match=message):
        parse_board(text, Settings())


def test_a_title_is_no_id():
    assert parse_shots("M1: Monday\n2 23", Settings())[0] == [(2, 23)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_a_save(line_end, encoding, tmp_path):
    path = tmp_path / "game.sav"
    path.write_bytes(BASIC.read_text().replace("\n", line_end).encode(encoding))
    assert read_shots(str(path), Settings())[0] == BASIC_SHOTS
    assert read_board(str(path), Settings())[0] == BASIC_BOARD


def test_a_restart_and_an_undone_reveal():
    save = read_save((DATA / "tatham-saves" / "restarted.sav").read_text())
    assert (save.shots, save.guess, save.revealed) == ([(2, None)], {(2, 1)}, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("F28", "F31", "line 11: the move 'F31' is not possible"),
        ("F12", "F27", "line 13: the move 'F27' is not possible"),
        ("T4,4", "T9,4", "line 16: the move"),
        ("3:LR8", "1:R", "line 19: the move 'R'"),
        ("9:Black Box", "5:Mines", "a save of 'Mines'"),
        ("MOVE    :3:LC8\n", "", "moves found 10, announced 11"),
        ("LC8\n", "L", "line 20: this record"),
        ("STATEPOS:2:12", "STATEPOS:2:13", "line 9: STATEPOS must be"),
        ("DESC ", "DISC ", "no DESC record"),
    ],
)
def test_bad_saves(old, new, message):
    with pytest.raises(InputError, match=message):
        read_save(BASIC.read_text().replace(old, new))


def test_advice_on_a_save_is_that_on_its_shots_alone(cli):
    Path("shots.json").write_text(json.dumps(BASIC_SHOTS))
    plain = cli("analyze", "shots.json", "--json", "--rules", "classic", "--balls", 5).json
    assert cli("analyze", BASIC, "--json").json == plain
    assert plain["candidates"] > 1


def test_boxes_that_his_program_refuses_get_no_id():
    assert write_id(Box.of("classic", (1, 5), 1), frozenset({(1, 1)})) is None
    assert write_id(Box.of("classic", (3, 3), 0), frozenset()) is None


@pytest.fixture(scope="module")
def generate(program):
    def call(*arguments):
        command = [program("sgt-blackbox"), "--generate", "1", *arguments]
        return subprocess.check_output(command, text=True).strip()

    return call


@pytest.fixture(scope="module")
def loads(program, tmp_path_factory):
    """Whether his program opens a save. It needs a screen for that."""
    folder, blackbox = tmp_path_factory.mktemp("tatham"), program("sgt-blackbox")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        display = f":{int(screen.stdout.readline())}"
        variables = os.environ | {"DISPLAY": display, "NO_AT_BRIDGE": "1"}

        def call(save):
            (folder / "game.sav").write_text(save)
            command = [blackbox, "--screenshot", "game.png", "--load", "game.sav"]
            run = subprocess.run(command, cwd=folder, env=variables, capture_output=True)
            assert run.returncode == 0 or b"invalid move" in run.stderr, run.stderr
            return run.returncode == 0

        yield call
        screen.terminate()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["w5h5m3M3", "w12h7m3M8", "w2h9m1M17", "w20h12m25M30"])
def test_his_program_agrees_on_ids_both_ways(kind, generate, tmp_path):
    for seed in ("1", "007", "a b:c#d "):
        box, board = read_id(generate(f"{kind}#{seed}"))
        assert read_board(f"{kind}#{seed}", Settings())[0] == board
        ours = write_id(box, board)
        assert generate(ours) == ours
    generate(ours, "--save", str(tmp_path / "game"))
    assert read_board(str(tmp_path / "game0"), Settings())[0] == board


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_his_program_fires_the_ray_that_we_expect_for_a_wrong_answer(seed, loads):
    random, box = Random(seed), Box.of("classic", (6, 7), 3)
    game_id, last = write_id(box, board := box.deal(random)[0]), box.grid.ports[-1]
    port, guess = random.choice(box.grid.ports), board
    while guess == board or box.fire(guess, port) != box.fire(board, port):
        guess = box.deal(random)[0]
    moves = [f"F{last - port}", *(f"T{c},{r}" for r, c in guess), "LR2", "LC3", "LR2", "LB1,1", "R"]
    shots = read_save(save_of(game_id, moves)).shots
    used = {end for shot in shots for end in shot if end}
    assert len(shots) == 2
    # He refuses a port that shows a result, which tells where both ends of his ray are.
    assert not any(loads(save_of(game_id, [*moves, f"F{last - end}"])) for end in used)
    assert loads(save_of(game_id, [*moves, f"F{last - min(set(box.grid.ports) - used)}"]))
    # And he calls our board right: no move is allowed after that.
    right = [*(f"T{c},{r}" for r, c in board), "R"]
    assert loads(save_of(game_id, right))
    assert not loads(save_of(game_id, [*right, "T1,1"]))
