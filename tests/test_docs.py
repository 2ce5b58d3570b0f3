import doctest
import re
import shlex
from pathlib import Path

import pytest

from boite_noire._reasons.steps import Technique

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize(
    "path", [path for path in PAGES if ">>> " in path.read_text("utf-8")], ids=lambda p: p.name
)
def test_python_examples(path):
    result = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert result.attempted > 0 == result.failed


@pytest.mark.parametrize(
    "path",
    [path for path in PAGES if "```console" in path.read_text("utf-8")],
    ids=lambda p: p.name,
)
def test_commands_print_what_is_shown_under_them(cli, path):
    """In a `console` block, a line of three dots stands for lines that are left out."""
    text = path.read_text("utf-8")
    examples = re.findall(r"(?s)```console\n\$ boite-noire (.*?)\n(.*?)```", text)
    assert len(examples) == text.count("```console")
    for command, shown in examples:
        status, out, err = cli(*shlex.split(command))
        pattern = r"(?:.*\n)+".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert status == 0, err
        assert re.fullmatch(pattern, err + out), f"{command} now prints:\n{err}{out}"


def test_the_files_that_the_manual_names_exist():
    names = {
        name
        for path in PAGES
        for name in re.findall(r"`((?:_[a-z]+|tests|benchmarks)/[\w/.]+)`", path.read_text("utf-8"))
    }
    folders = ROOT, ROOT / "src" / "boite_noire"
    assert names
    assert {name for name in names if not any((at / name).exists() for at in folders)} == set()


def test_the_example_strategy(cli):
    Path("cautious.py").write_text(
        re.search(r"```python\n(.*?)```", page("strategies.md"), re.S)[1]
    )
    options = "bench", "--balls", 2, "--seed", 1, "--json", "--strategy"
    assert cli(*options, "cautious:choose").json["mean"] < cli(*options, "random").json["mean"]


def test_the_pictures_are_what_their_commands_draw(cli):
    commands = [
        shlex.split(line) for line in re.findall(r"(?m)^boite-noire (.*)", page("rules.md"))
    ]
    assert len(commands) == 3
    for *arguments, picture in commands:
        cli(*arguments, "new.svg")
        assert Path("new.svg").read_text("utf-8") == (ROOT / picture).read_text("utf-8")


@pytest.mark.slow
def test_the_techniques_are_shown_as_the_coach_tells_and_draws_them(cli):
    text = page("techniques.md")
    quoted, met = " ".join(re.sub(r"(?m)^>", "", text).split()), set()
    for line in re.findall(r"(?m)^boite-noire (.*)", text):
        *arguments, picture = shlex.split(line)
        [step] = cli(*arguments, "new.svg", "--json").json["steps"]
        assert Path("new.svg").read_text("utf-8") == (ROOT / picture).read_text("utf-8")
        assert f"({picture.removeprefix('docs/')}) {' '.join(step['text'].split())}" in quoted
        met.add(step["technique"])
    assert met == set(Technique) - {Technique.BOARDS_LEFT}


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (path.parent / (file or path.name), anchor)
        for path in PAGES
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", path.read_text("utf-8"))
    ]
    assert links
    assert [file for file, _ in links if not file.exists()] == []
    assert [
        (file, anchor) for file, anchor in links if anchor and anchor not in anchors(file)
    ] == []
