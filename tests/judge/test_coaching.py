"""What `referee` tells a solver besides its rank."""

import csv
import shlex
from pathlib import Path
from statistics import fmean

import pytest
from support import reference
from support.marks import slow
from support.reference import box_of
from support.terminal import posix

from boite_noire._judge import program

BOX = box_of(size=(4, 4), balls=2)
GUESSER = "input(); print('guess 1 1 2 2')"


def only(referee, command, *options):
    [entrant] = referee(command, "--json", *options).json["programs"]
    return entrant


@pytest.fixture
def source(examples):
    return (examples / "solver.py").read_text()


@pytest.mark.slow
def test_the_ladder_is_what_bench_measures(cli, referee, python):
    ladder = referee(python(GUESSER), "--games", 12, "--json").json["ladder"]
    assert list(ladder) == ["best", "entropy", "random"]
    for name, rung in ladder.items():
        options = "--size", "4x4", "--balls", 2, "--games", 12, "--seed", 1, "--json"
        assert rung["mean"] == pytest.approx(
            cli("bench", "--strategy", name, *options).json["mean"]
        )


def test_losses_against_brute_force(referee, python, source):
    result = referee(python(source), "--json").json
    [entrant], late, certain = result["programs"], [], []
    for game in entrant["games"]:
        shots = [*map(tuple, game["shots"])]
        left = [reference.fitting(BOX, shots[:i]) for i in range(len(shots) + 1)]
        settled = [not reference.open_ports(BOX, boards) for boards in left].index(True)
        late.append(len(shots) - settled)
        certain.append(sum(left[i] == left[i + 1] for i in range(settled)))
    choice = entrant["over_best"]["mean"] - fmean(late) - fmean(certain)
    expected = {"late": fmean(late), "certain": fmean(certain), "choice": choice}
    assert entrant["losses"] == pytest.approx(expected)
    place, loss = entrant["notes"]
    assert place == "On these boards, it does less well than random."
    assert f"{fmean(late):.2f} rays a game fired after the board was settled" in loss


def test_repeated_rays_are_named_and_the_ladder_is_in_order(referee, python, source):
    out = referee(
        python(source.replace("    shots = [", "    [*map(fire, [1] * 30)]\n    shots = ["))
    ).out
    assert "whose outcome was certain" in " ".join(out.split())
    assert out.index("best (ours)") < out.index("random (ours)") < out.index("program0.py")


@pytest.mark.slow
def test_a_program_that_knows_the_boards_gets_the_odds_and_a_warning(referee, python):
    boards = [game["real"] for game in only(referee, python(GUESSER))["games"]]
    knowing = python(f"for b in {boards}: input(); print('guess', *sum(b, []), flush=True)")
    entrant, every = only(referee, knowing), reference.fitting(BOX, [])
    for game in entrant["games"]:
        exits = reference.exits(BOX, frozenset(map(tuple, game["real"])))
        twins = sum(reference.exits(BOX, board) == exits for board in every)
        assert game["odds"] == pytest.approx(twins / len(every))
    assert "1 chance in 120" in entrant["notes"][-2]
    assert entrant["notes"][-1].startswith("Warning")
    assert not only(referee, knowing, "--games", 1)["notes"][-1].startswith("Warning")


@pytest.mark.parametrize(
    ("ending", "notes"),
    [
        ("break", []),
        ("print('All done'); break", ["wrote 'All done'"]),
        slow("print('All done'); sys.exit(3)", ["wrote 'All done'", "status 3"]),
        slow("print('All done', flush=True)", ["wrote 'All done'"]),
        slow("print('guess', *sum(search(shots, {}), ()), flush=True)", ["wrote 'guess"]),
        slow("sys.exit(3)", ["status 3"]),
    ],
)
def test_what_follows_a_guess_is_noted_and_fails_no_game(referee, python, source, ending, notes):
    games = only(referee, python(f"{source}    {ending}\n"))["games"]
    assert [game["verdict"] for game in games] == ["settled"] * 3
    assert [len(game["notes"]) for game in games] == [len(notes)] * 3
    assert all(part in note for part, note in zip(notes, games[0]["notes"], strict=True))


@posix
@pytest.mark.slow
def test_a_solver_that_hangs_after_its_guess_is_waited_for_once(referee, monkeypatch):
    monkeypatch.setattr(program, "GRACE", 0.01)
    command = shlex.join(["sh", "-c", "echo guess 1 1 2 2; exec sleep 600"])
    entrant = only(referee, command, "--timeout", 2)
    assert [game["verdict"] for game in entrant["games"]] == ["wrong"] * 3
    assert [len(game["notes"]) for game in entrant["games"]] == [1, 0, 0]
    assert "neither ended" in entrant["notes"][-1]
    assert "flush" not in str(entrant)


@pytest.mark.parametrize("mode", [[], slow(["--box"])])
def test_a_program_with_a_menu_is_pointed_to_the_protocol(referee, python, mode):
    assert "docs/judging.md" in referee(python("print('1. Play')"), "--games", 1, *mode).out
    assert "docs/judging.md" not in referee("./absent", "--games", 1, *mode).out


def test_a_spreadsheet_has_a_row_for_each_program(referee, python, source):
    solver = python(source)
    referee("=absent", solver, "--output", "ranks.csv", "--lang", "fr")
    _, first, second = csv.reader(Path("ranks.csv").read_text("utf-8").splitlines(), delimiter=";")
    assert first[:7] == [solver, "1", "3", "0", "0", "0", "16,0000"]
    assert second[:7] == ["'=absent", "2", "0", "0", "0", "3", ""]
    referee("--box", "./absent", "--output", "boxes.csv")
    _, row = csv.reader(Path("boxes.csv").read_text("utf-8").splitlines())
    assert row[:3] == ["./absent", "failed", "0"]


def test_the_replay_line_suits_the_shell_of_windows(monkeypatch):
    from boite_noire._base.language import Language
    from boite_noire._views import referee

    match = referee.Match(BOX, 1, 3, [], Language("en"))
    monkeypatch.setattr(referee.sys, "platform", "win32")
    assert match.replay(r"py a\b.py", 2) == r'boite-noire referee "py a\b.py" --seed 1 --games 2'
