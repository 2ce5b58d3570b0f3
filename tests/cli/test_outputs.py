"""A result replaces nothing that its command reads, and goes under no misleading name."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.reference import DATA
from support.terminal import COMMAND, posix

from boite_noire._formats import files


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("solve --strategy s.tree", "s.tree"),
        ("analyze shots --strategy s.tree", "s.tree"),
        ("play --balls 3 --size 5x6 --rules classic --strategy s.tree", "s.tree"),
        ("verify s.tree", "s.tree"),
        ("verify s.tree", "s.tree.proof"),
        ("solve --size 2x3 --strategy mine.py:f", "mine.py"),
        ("solve --size 2x3 --strategy mine:f", "mine_helper.py"),
        ("analyze shots --balls 1", "shots"),
        ("assist shots --size 1x1 --balls 1", "shots"),
        ("share board", "board"),
        ("trace board", "board"),
    ],
)
def test_no_output_replaces_an_input(cli, monkeypatch, command, file):
    monkeypatch.delitem(sys.modules, "mine_helper", raising=False)
    shutil.copy(DATA / "format-1-search" / "classic-5x6-3-mean.tree", "s.tree")
    Path("mine.py").write_text("from mine_helper import f")
    Path("mine_helper.py").write_text("f = lambda position: position.open_ports[0]")
    for name, text in {"shots": "3 H", "board": "1,1", "s.tree.proof": "proof"}.items():
        Path(name).write_text(text)
    before = Path(file).read_bytes()
    status, out, err = cli(*command.split(), "--output", f"./{file}", stdin="give up")
    assert (status, bool(out), "is the input" in err) == (2, True, True)
    assert Path(file).read_bytes() == before


def test_one_result_does_not_replace_another(cli):
    assert cli("trace", "1,1", "--svg", "out", "--output", "out").status == 2
    assert Path("out").read_text().startswith("<svg")
    assert cli("trace", "1,1", "--svg", "a.svg", "--output", "a.svg").status == 0


@pytest.mark.parametrize(
    "command", ["solve --output p.svg", "play --output p.PDF", "trace 1,1 --svg p.png"]
)
def test_text_is_not_written_under_a_pictures_name(cli, command):
    status, out, err = cli(*command.split())
    assert (status, out, "is not a ." in err, list(Path().iterdir())) == (2, "", True, [])


@posix
def test_an_open_file_is_written_to_and_not_replaced(cli):
    with Path("log").open("a") as log:
        print("before", file=log, flush=True)
        cli("share", "1,1", "--output", f"/dev/fd/{log.fileno()}")
    assert Path("log").read_text() == "before\n" + cli("share", "1,1").out


@pytest.mark.slow
@posix
def test_redirections_of_the_shell(cli):
    def shell(line):
        return subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *COMMAND], capture_output=True)

    Path("log").write_text("1,1\n")
    assert shell("share - --output log < log").returncode == 2
    shell("share 1,1 --json --output /dev/stdout >> log")
    first, second = Path("log").read_text().splitlines()
    assert (first, json.loads(second)) == ("1,1", cli("share", "1,1", "--json").json)


def test_a_file_that_windows_holds_for_a_reader_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(files, "HELD", (PermissionError,))
    monkeypatch.setattr(Path, "replace", held)
    files.write_file(str(tmp_path / "save"), b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]
