import re
from pathlib import Path
from string import Formatter

import pytest

import boite_noire
from boite_noire._base.language import Language, catalogue, locale_language

SOURCE = "".join(
    path.read_text("utf-8") for path in Path(boite_noire.__file__).parent.rglob("*.py")
)


def shape(sentence):
    if isinstance(sentence, list):
        return [shape(form) for form in sentence]
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_both_catalogues_hold_the_same_sentences_with_the_same_values():
    english, french = ({key: shape(s) for key, s in catalogue(c).items()} for c in ("en", "fr"))
    assert french == english


def test_the_source_raises_exactly_the_errors_of_the_catalogue():
    raised = re.findall(
        r"""(?:bad_input\(\s*"|refuse\([\w.]+, "|failure\(\s*"|["']error\.)(\w+)""", SOURCE
    )
    assert {f"error.{name}" for name in raised} == {k for k in catalogue("en") if "error." in k}


def test_numbers_follow_the_language():
    assert Language("en").number(12345.678, 2) == "12,345.68"
    assert Language("fr").number(12345.678, 2) == "12 345,68"


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "fr_FR.UTF-8"}, "fr"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LC_ALL": "", "LC_MESSAGES": "fr_CA"}, "fr"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "fro"}, "en"),
    ],
)
def test_the_locale_chooses_the_language(variables, code, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert locale_language() == code
