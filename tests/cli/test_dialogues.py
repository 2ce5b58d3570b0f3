"""`play` and `assist`, through pipes and at a pseudo-terminal."""

import json
import re
import signal
from pathlib import Path
from random import Random

import pytest
from support.marks import slow
from support.reference import DATA, EXAMPLE, EXAMPLE_CELLS, EXAMPLE_SHOTS, TWINS
from support.terminal import at_terminal, finish, posix

from boite_noire import solve, trace
from boite_noire._base.language import LANGUAGES, Language
from boite_noire._cli.dialogue.assist import AssistDialogue
from boite_noire._cli.dialogue.commands import vocabulary, words_for
from boite_noire._cli.dialogue.play import PlayDialogue
from boite_noire._formats.files import folded

PLAY = "play", "--board", EXAMPLE_CELLS
SMALL_PLAY = "play", "--size", "3x4", "--board", "1,3 3,2"
"""For a game that is played to its end: on 8x8, the review takes a second."""
SAVE = "boite-noire-1.json"
SOLVED = solve(lambda port: trace(EXAMPLE, port)).shots


def typed(*lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.slow
def test_a_whole_game_in_french(cli):
    lines = typed(2, "tirer 5", f"bille {EXAMPLE_CELLS}", "VERIFIER")
    status, out, _ = cli(*PLAY, "--lang", "fr", stdin=lines)
    parts = "Grille réelle", "Grille supposée", "Nombre de rayons tirés : 2", "Historique des tirs"
    assert status == 0
    assert sorted(parts, key=out.index) == list(parts)
    assert "> 2\nLANCEMENT : 2 SORTIE : 23\n" in out
    assert "Score : 3" in out


def test_the_rim_shows_each_result_and_its_direction(cli):
    out = cli(*PLAY, stdin=typed(6, 4, 5, 16, "5,3", "x 5,4")).out
    assert "  31  4 ↔  ·" in out
    assert "   H  5 →  ·   ·   ●   ×" in out
    assert "              (4)\n          32  31" in out
    assert "  16\n" + " " * 39 + "R\n" in out


def test_play_asks_for_the_number_of_balls_and_a_seed_hides_as_in_solve(cli):
    cli("play", "--seed", 5, "--output", "report.txt", stdin=typed("many", 3, "give up"))
    real = cli("solve", "--seed", 5, "--balls", 3, "--json").json["real"]
    assert cli("trace", "report.txt", "--json").json["real"] == real


def test_json_is_one_object_with_help_and_review(cli):
    lines = typed(*(port for port, _ in SOLVED), 1, "hint", "hint 3", "give up")
    report = cli(*PLAY, "--json", stdin=lines).json
    assert (report["rays"], report["ending"]) == (len(SOLVED) + 1, "gave_up")
    assert [event["kind"] for event in report["help"]] == ["count", "ray"]
    assert report["review"]["par"] == report["review"]["settled"] == len(SOLVED)
    assert [ray["saving"] for ray in report["review"]["rays"]] == [0] * len(SOLVED) + [1]


@pytest.mark.parametrize(
    "slip",
    [
        *("33", "0", "-1", "2", "3 4", "2.5", "fire", "fire x", "9" * 5000, "hnit", "9,9", "ball"),
        *(
            "ball 1",
            "x 1,1 1,1",
            "x 1,1-1,8",
            "undo",
            "redo",
            "check",
            "hint 7",
            "give up now",
            "resume",
            "\0",
        ),
        *("resume nothing", "save .", "save a\0b", "save missing/game", "é" * 300_000),
    ],
    ids=lambda slip: repr(slip[:12]),
)
def test_a_slip_costs_no_ray_and_loses_no_game(cli, slip):
    status, out, _ = cli(*PLAY, stdin=typed(2, slip, 5))
    assert (status, out.count("\n! ")) == (0, 1)
    assert json.loads(Path(SAVE).read_text())["shots"] == [[2, 23], [5, None]]


@pytest.mark.parametrize("dialogue", [PlayDialogue, AssistDialogue])
@pytest.mark.slow
def test_random_typing_never_crashes(cli, dialogue, monkeypatch):
    monkeypatch.setattr("os.fsync", id)
    random = Random(0)
    words = [w for w, c in vocabulary(dialogue.COMMANDS).items() if c not in ("quit", "give_up")]
    words += [
        *map(str, range(14)),
        "1,1",
        "2,3",
        "3,3",
        "H",
        "R",
        "->",
        ",",
        '"',
        "(",
        "all",
        "",
    ] * 2
    for _ in range(8):
        lines = (" ".join(random.choices(words, k=random.choice([1, 1, 2, 3]))) for _ in range(80))
        assert cli(dialogue.NAME, "--size", "3x3", "--balls", 2, stdin=typed(*lines)).status == 0


def test_the_end_of_input_saves_and_resuming_loses_nothing(cli):
    out = cli(*PLAY, stdin=typed(2, "hint", "ball 5,3", "x 1,1", "undo")).out
    assert f"play --resume {SAVE}" in out
    assert "real" not in json.loads(Path(SAVE).read_text())
    out = cli("play", "--resume", SAVE, stdin=typed("redo", 5, "hint")).out
    assert "Rays fired: 2. Balls placed: 1 of 4." in out
    assert "1 │  ×" in out
    assert [path.name for path in Path().iterdir()] == [SAVE]
    assert cli("analyze", SAVE, "--json").json["candidates"] == 28263


def test_a_save_replaces_no_other_file(cli):
    Path("notes").write_text("mine")
    cli(*PLAY, stdin=typed(2))
    first = Path(SAVE).read_text()
    out = cli(*PLAY, stdin=typed(5, "save notes", f"save {SAVE}")).out
    assert out.count("is not a save of this game") == 2
    assert (Path("notes").read_text(), Path(SAVE).read_text()) == ("mine", first)
    assert "boite-noire-2.json" in out


def test_resuming_at_the_prompt_keeps_the_game_that_is_left(cli):
    cli(*PLAY, stdin=typed(2, "save early", 5, "resume early", 6))
    shots = {path.name: json.loads(path.read_text())["shots"] for path in Path().iterdir()}
    assert shots == {"early": [[2, 23], [6, 4]], SAVE: [[2, 23], [5, None]]}


def test_a_game_that_cannot_be_saved_is_shown(cli, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setattr("tempfile.gettempdir", lambda: full(0))
    out = cli(*PLAY, stdin=typed(2, 5)).out
    assert ('"shots": [[2, 23], [5, null]]' in out, out.count("not being saved")) == (True, 1)


def test_a_save_of_tathams_is_resumed_with_its_guesses(cli):
    save = DATA / "tatham-saves" / "basic.sav"
    before = save.read_bytes()
    assert "Rays fired: 6. Balls placed: 2 of 5." in cli("play", "--resume", save).out
    assert (save.read_bytes(), Path(SAVE).exists()) == (before, True)


@pytest.mark.slow
def test_a_code_replays_the_puzzle(cli):
    first = cli(
        "play", "--balls", "2-3", "--size", "5x6", "--rules", "classic", stdin="give up"
    ).out
    code = re.search(r"Game code: (\S+)", first)[1]
    assert cli("play", "--board", code, stdin="give up").out == first
    Path("shared").write_text(cli("share", code).out)
    assert cli("share", "shared", "--json").json["code"] == code
    assert cli("share", cli("share", code, "--json").json["tatham_id"]).out.startswith(code)


def test_unique_refuses_a_given_board_that_has_a_twin(cli):
    board = " ".join(f"{r},{c}" for r, c in TWINS[0])
    assert cli("play", "--unique", "--board", board)[::2] == (
        2,
        "boite-noire: this board has a twin, which --unique forbids\n",
    )


@pytest.mark.parametrize("asked", ["history", slow("hint")])
def test_the_largest_box_is_played_without_a_review(cli, asked):
    status, out, err = cli(
        "play", "--size", "64x64", "--balls", 9, stdin=typed(200, asked, "reveal")
    )
    assert (status, "Number of rays fired: 1" in out, "No review" in err) == (0, True, True)


@pytest.mark.slow
@pytest.mark.parametrize("code", LANGUAGES)
def test_both_dialogues_fit_80_columns(cli, code):
    lines = typed("help", 2, 5, "hint", "hint", "hint", "b 1,1 1,2 1,3 1,4", "check", "code", "?!")
    out = cli(*PLAY, "--lang", code, stdin=lines + "reveal").out
    out += cli("assist", "--lang", code, stdin=typed("help", "why", 18, "18 H", "map", "show")).out
    out += cli("assist", "--lang", code, stdin=typed(*WITH_A_SLIP, 22, "fix 1 H", "")).out
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize("dialogue", [PlayDialogue, AssistDialogue])
def test_each_typed_word_has_one_meaning_and_none_is_an_outcome_of_assist(dialogue):
    for code in LANGUAGES:
        for command in dialogue.COMMANDS:
            words = map(folded, words_for(command, Language(code)))
            assert {vocabulary(dialogue.COMMANDS)[word] for word in words} == {command}
    assert not {"h", "a", "r"} & set(vocabulary(dialogue.COMMANDS))


@pytest.mark.slow
def test_assist_finds_the_board_through_slips_and_an_undo(cli):
    answers = [outcome or "hit" for _, outcome in SOLVED]
    lines = typed("40", "maybe", "H", "undo", answers[0], f"{SOLVED[0][0]} H", *answers[1:])
    status, out, _ = cli("assist", "--output", "report.txt", stdin=lines)
    assert (status, out.count("Impossible")) == (0, 1)
    state = cli("analyze", "report.txt", "--json").json
    assert (list(map(tuple, state["shots"])), set(map(tuple, state["guess"]))) == (SOLVED, EXAMPLE)
    assert "Guessed grid" in Path("report.txt").read_text()


@pytest.mark.slow
def test_assist_starts_from_a_file_takes_own_shots_and_resumes(cli):
    Path("shots.txt").write_text("2 23\n5 H\n")
    out = cli("assist", "shots.txt", stdin=typed("16 réfléchi", "31->29 6→4")).out
    assert ("28,263 boards" in out, "307 boards" in out) == (True, True)
    result = cli("assist", SAVE, "--json", stdin=typed("10 10", "26 25")).json
    assert (list(map(tuple, result["shots"])), result["saved"]) == (EXAMPLE_SHOTS, SAVE)
    assert Path("shots.txt").read_text() == "2 23\n5 H\n"


def test_ports_go_by_side_at_both_prompts(cli):
    out = cli(*SMALL_PLAY, stdin=typed("top 3", "fire gauche 2", "top 5")).out
    assert ("FIRED: 12 " in out, "FIRED: 2 " in out) == (True, True)
    assert "no port at top, column 5" in out
    out = cli("assist", "--size", "1x3", "--balls", 1, stdin=typed("top 1 bottom 1")).out
    assert re.search(r"Fire at port \d \((left|right|top|bottom), (row|column) \d\)", out)
    assert "FIRED: 8 EXIT: 2" in out


def test_assist_refuses_a_contradictory_file(cli):
    Path("shots.txt").write_text("2 23\n2 H\n")
    assert cli("assist", "shots.txt").status == 1


WITH_A_SLIP = "7 R", "31 28", "13 R", "25 18", "20 H"
"""On the example, where 31 comes out at 29."""


@pytest.mark.slow
def test_a_confirming_ray_exposes_a_slip_and_is_kept_when_that_is_corrected(cli):
    out = cli("assist", stdin=typed(*WITH_A_SLIP)).out
    port = int(re.search(r"Outcome of port (\d+)", out)[1])
    assert ("rests on every answer" in out, "Guessed grid" in out) == (True, True)
    lines = typed(*WITH_A_SLIP, trace(EXAMPLE, port) or "H", "correct 2 29")
    out = cli("assist", stdin=lines).out
    assert " 2. FIRED: 31 EXIT: 28  # in conflict" in out
    true = [[entry, trace(EXAMPLE, entry)] for entry in (7, 31, 13, 25, 20, port)]
    assert json.loads(Path(SAVE).read_text())["shots"] == true


SMALL_ASSIST = "assist", "--size", "3x3", "--balls", 1


@pytest.mark.parametrize("ending", [[], [""], ["quit"]])
def test_a_result_waits_for_a_correction_and_then_becomes_the_report(cli, ending):
    cli(*SMALL_ASSIST, "--output", "report", stdin=typed("1 H, 4 H", "fix 1 R", *ending))
    assert cli("analyze", "report", "--json").json["shots"] == [[1, 1], [4, None]]


def test_a_result_in_conflict_is_no_report_and_is_mended_after_resuming(cli):
    out = cli(*SMALL_ASSIST, stdin=typed("1 H, 4 H", "2 H")).out
    assert ("Guessed grid" in out, f"Game saved in {SAVE}" in out) == (False, True)
    cli("assist", SAVE, stdin=typed("2 H", "correct 3 8"))
    assert json.loads(Path(SAVE).read_text())["shots"] == [[1, None], [4, None], [2, 8]]
    slips = "remove", "remove 4", "remove 1 2", "correct 1", "correct 1 99"
    result = cli("assist", SAVE, "--json", stdin=typed(*slips, "retirer 3"))
    assert (result.err.count("\n! "), result.json["guess"]) == (1 + len(slips), [[1, 1]])


def test_a_report_replaces_neither_the_board_nor_the_save(cli):
    Path("board").write_text("2,2")
    for output in ("board", "game"):
        Path("game").unlink(missing_ok=True)
        lines = typed("save as game", "give up")
        assert cli("play", "--board", "board", "--output", output, stdin=lines).status == 2
        assert (Path("board").read_text(), Path("game").read_text()[0]) == ("2,2", "{")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_pipe_may_have_any_encoding(cli, encoding):
    lines = "2\r\n1,3 3,2\r\nvérifier\r\n".encode(encoding)
    assert cli(*SMALL_PLAY, "--json", stdin=lines).json["ending"] == "won"


def test_a_byte_that_windows_1252_lacks_reads_the_same_in_a_file_and_a_pipe(cli):
    data = b"# \x81\n5 absorb\xe9\n"
    Path("shots").write_bytes(data)
    assert cli("analyze", "shots", "--balls", 1, "--json").json["shots"] == [[5, None]]
    assert cli("assist", "--balls", 1, "--json", stdin=data).json["shots"] == [[5, None]]


def test_every_form_of_a_code_reads_back_and_shots_beside_it_are_not_dropped(cli):
    welcome = cli(*PLAY, "--lang", "fr").out.splitlines()[1]
    for text in (cli("share", EXAMPLE_CELLS, "--json").out, f"Partie 3\n{welcome}"):
        assert cli("trace", "-", 2, "--json", stdin=text).json["shots"] == [[2, 23]]
        assert cli("analyze", "-", "--json", stdin=text).json["shots"] == []
    assert "line 2" in cli("analyze", "-", stdin=f"{welcome}\nfired at 2 exit 23").err


def test_usage_errors_and_help_are_translated(cli):
    assert "il manque : BOARD" in cli("trace", "--lang", "fr").err
    assert "--balls demande une valeur" in cli("play", "--lang", "fr", "--balls").err
    assert "arguments inconnus : --fast" in cli("play", "--lang", "fr", "--fast").err
    assert "commande inconnue" in cli("--lang", "fr", "jouer").err
    assert "ne prend pas de valeur" in cli("play", "--lang", "fr", "--json=1").err


@pytest.mark.slow
@posix
def test_line_editing_at_a_terminal(cli):
    child = at_terminal("play", "--size", "3x4", "--seed", "1")
    child.expect_exact("[4] ")
    child.sendline("")
    # Backspace, Ctrl-A, and the up arrow.
    for keys, answer in [("79\x7f", "FIRED: 7"), ("2\x011", "FIRED: 12"), ("\x1b[A", "already")]:
        child.expect_exact("> ")
        child.sendline(keys)
        child.expect_exact(answer)
    child.sendline("give up")
    status, shown = finish(child)
    assert (status, "Par: " in shown) == (0, True)


@posix
@pytest.mark.parametrize("command", [PLAY, slow(("assist",))])
@pytest.mark.parametrize("way", [slow("eof"), "ctrl-c", slow("hangup")])
def test_leaving_a_terminal_saves_the_game(cli, command, way):
    child = at_terminal(*command)
    child.expect(r"[>?] ")
    child.sendline("2" if command == PLAY else "2 23")
    child.expect(r"(?s)EXIT: 23.*[>?] ")
    {"eof": child.sendeof, "ctrl-c": child.sendintr}.get(way, lambda: child.kill(signal.SIGHUP))()
    status, shown = finish(child)
    assert (status, f"Game saved in {SAVE}" in shown) == (0 if way == "eof" else 130, True)
    assert json.loads(Path(SAVE).read_text())["shots"] == [[2, 23]]


@pytest.mark.slow
@posix
def test_a_second_person_types_the_balls_unseen(cli):
    child = at_terminal("play", "--board", "-")
    child.expect_exact("(not shown): ")
    child.sendline(EXAMPLE_CELLS)
    child.expect_exact("L8x8-4-88MBAD8")
    assert "5,3" not in child.before
    child.expect_exact("> ")
    child.sendeof()
    assert finish(child)[0] == 0
