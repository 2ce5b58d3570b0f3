import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import reference
from support.marks import slow
from support.reference import box_of
from support.terminal import COMMAND

PUZZLE = box_of(size=(4, 4), balls=2)
GUESSER = "input(); print('guess 1 1 2 2')"
"""It exits after each guess."""


@pytest.fixture
def solver(python, examples):
    return python((examples / "solver.py").read_text())


def test_solvers_are_ranked_on_the_same_boards(referee, python, solver, examples):
    source = (examples / "solver.py").read_text()
    wasteful = python(source.replace("    shots = [", "    fire(1)\n    shots = ["))
    result = referee(guesser := python(GUESSER), wasteful, solver, "--json").json
    programs = result["programs"]
    assert [(p["command"], p["right"], p["mean"]) for p in programs] == [
        (solver, 3, 16),
        (wasteful, 3, 17),
        (guesser, 0, 0),
    ]
    assert len({str([game["real"] for game in p["games"]]) for p in programs}) == 1
    for game in programs[0]["games"]:
        real = frozenset(map(tuple, game["real"]))
        assert tuple(outcome for _, outcome in game["shots"]) == reference.exits(PUZZLE, real)
    assert [game["verdict"] for game in programs[2]["games"]] == ["wrong"] * 3
    best = result["best"]
    assert programs[0]["over_best"]["mean"] == pytest.approx(16 - best["mean"])
    low, high = best["confidence_interval"]
    assert programs[0]["over_best"]["confidence_interval"] == pytest.approx([16 - high, 16 - low])


@pytest.mark.slow
def test_best_plays_the_boards_of_bench(cli, referee, python):
    bench = cli("bench", "--balls", 2, "--games", 3, "--seed", 1, "--json").json
    best = referee(python(GUESSER), "--size", "8x8", "--json").json["best"]
    for key in ("mean", "confidence_interval"):
        assert best[key] == pytest.approx(bench[key])


def test_a_right_guess_without_rays_is_luck(referee, python):
    [game] = referee(python(GUESSER), "--games", 1, "--json").json["programs"][0]["games"]
    cells = " ".join(f"{row}\t{column}" for row, column in game["real"])
    knowing = python(f"input(); print('\\n guess {cells} \\r')")
    [program] = referee(knowing, "--games", 1, "--json").json["programs"]
    assert (program["right"], program["games"][0]["verdict"]) == (1, "lucky")


def test_a_failure_shows_its_transcript_and_replays(cli, referee, python):
    source = """import sys
input(); print('guess 1 1 2 2', flush=True)
input(); print('fire 6', flush=True); input(); sys.exit('\\x1b[2Jout of ideas')"""
    out = referee(python(source), "--rules", "classic").out
    failure = out[out.index("game 2: failed") :]
    assert "  > game 4 4 2 2 classic\n  < fire 6\n  > " in failure
    assert "  \\x1b[2Jout of ideas\n" in failure
    replay = failure.partition("To replay it:\n")[2].splitlines()[0]
    again = cli(*shlex.split(replay)[1:]).out
    assert failure.partition(replay)[0] in again
    assert "partie 2 : échec" in referee(python(source), "--lang", "fr").out


def test_without_a_seed_each_run_has_new_boards(cli, python):
    options = "referee", python(GUESSER), "--games", 1, "--balls", 1, "--json"
    assert cli(*options).json["seed"] != cli(*options).json["seed"]


def test_the_ranking_survives_a_par_that_is_out_of_reach(referee, python):
    result = referee(python(GUESSER), "--size", "8x8", "--balls", 6, "--time", 0, "--json").json
    assert (result["best"], result["programs"][0]["over_best"]) == (None, None)
    assert result["notes"][0].startswith("Par is not known")


@pytest.mark.parametrize("options", ["--timeout 0", "--timeout x", "--games 0", "--games 10001"])
def test_bad_options(referee, options):
    status, _, err = referee("x", *options.split())
    assert (status, options.split()[0] in err) == (2, True)


def test_no_program_is_written_over(referee, python):
    command = python(GUESSER)
    assert referee(command, "--output", "program0.py").status == 2
    assert Path("program0.py").read_text() == GUESSER


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("seed", [["--seed", "918273645"], ["--seed=918273645"]])
def test_the_seed_is_in_neither_its_arguments_and_environment_nor_ours(python, tmp_path, seed):
    spy = python(f"""import os
with open('seen', 'wb') as seen:
    for process in os.getpid(), os.getppid():
        for part in 'cmdline', 'environ':
            data = open(f'/proc/{{process}}/{{part}}', 'rb').read()
            seen.write(b'%d%d ' % (b'--seed' in data, str(918273644 + 1).encode() in data))
{GUESSER}""")
    arguments = [*COMMAND, "referee", spy, "--games", "1", "--balls", "1", "--timeout", "600"]
    run = subprocess.run([*arguments, *seed], cwd=tmp_path, capture_output=True, env={})
    assert b"seed 918273645" in run.stdout
    assert (tmp_path / "seen").read_text() == "00 00 10 00 "


@pytest.mark.parametrize("language", [slow("py"), slow("c")])
def test_the_examples(referee, program, examples, language):
    def command(name):
        source = examples / f"{name}.{language}"
        if language == "py":
            return shlex.join([sys.executable, "-B", str(source)])
        strict = "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"
        subprocess.run([program("cc", "gcc", "clang"), *strict, "-o", name, source], check=True)
        return f"./{name}"

    solver, holder = command("solver"), command("box")
    for rules in reference.RULES:
        options = "--rules", rules, "--size", "4x5", "--balls", "0-7", "--games", 12, "--json"
        [entrant] = referee(solver, *options, "--time", 0).json["programs"]
        assert {game["verdict"] for game in entrant["games"]} == {"settled"}
        assert referee("--box", holder, *options).json["programs"][0]["difference"] is None
