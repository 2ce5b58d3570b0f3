import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_python_examples(name):
    result = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert result.attempted > 0 == result.failed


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


def test_links_lead_somewhere():
    links = [
        p.parent / link
        for p in PAGES
        for link in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
