"""Lines that were not read as data: which may be mistyped data, and which to mention."""

import re
from collections.abc import Callable
from itertools import pairwise

from boite_noire._base.language import Message
from boite_noire._formats.lines import Line, Noted
from boite_noire._formats.parts import Fired, Sheet
from boite_noire._formats.settings import Settings
from boite_noire._formats.sheets import form_of, named
from boite_noire._formats.values import OUTCOMES, SIDES, values_of
from boite_noire._formats.words import kinds_in, words_of


def is_like_data(line: Line) -> bool:
    """Whether it may be a mistyped shot or cell, and no mere title."""
    words, values = words_of(line.data), values_of(line.data)
    kinds, has_number = kinds_in(words), any(value.number is not None for value in values)
    if not words or words[0].has("number", "figure"):
        return bool(words) or "?" in line.data
    if has_number:
        is_pair = len(words) == 2 and len(words[0].text) < 4
        in_table = re.search(r"\w\"?(?:[;\t|]|,(?! ))\"?\w", line.data)
        return bool(values[1:] or kinds & {"entry", "exit", "shot"} or is_pair or in_table)
    # The rest are in words alone: "Ray two exits at twenty", "Left C to top D".
    is_legend = "=" in line.data
    lettered = any(
        a.has(*SIDES) and len(b.text) == 1 and not b.has("filler") for a, b in pairwise(words)
    )
    return bool(kinds & OUTCOMES and not is_legend) or {"spelled", "exit"} <= kinds or lettered


def may_be_shot_of(history: list[Fired]) -> Callable[[Line], bool]:
    """Tells the lines in or next to a history that start as its own do."""
    span = range(history[0].line.number - 2, history[-1].line.number + 3)
    forms = {line.form[0] for line in history}

    def test(line: Line) -> bool:
        if line.number not in span or form_of(line) not in forms:
            return False
        words, values = words_of(line.data), values_of(line.data)
        is_remark = (
            kinds_in(words) & {"balls", "tally", "ball_doubt", "out_of"} and ">" not in line.data
        )
        # A prompt's last answer is 0, to stop.
        return bool(values and values[-1].number != 0 and words[1:] and not is_remark)

    return test


def set_aside(line: Line, noted: Noted, always: bool = False) -> None:
    """Pass over a line of prose, and mention it if it may matter."""
    kinds = kinds_in(words_of(line.data))
    may_matter = kinds & {"number", "rules", "balls", "exit", *SIDES} and not kinds & {
        "classic",
        "size",
    }
    if always or may_matter:
        noted(line.note("skipped"))


def setting_notes(sheet: Sheet, settings: Settings) -> list[Message]:
    """Where the text names rules or a size other than those used."""
    rules, grid, said = settings.rules_or_default, settings.grid_or_default, sheet.said.rules
    used = named(Settings(rules, grid))
    notes = (
        [Message("note.overridden", said=said.name, rules=rules.name)]
        if said and said != rules
        else []
    )
    return notes + [
        line.note("not_obeyed", rules=rules.name, size=grid)
        for line, found in sheet.mentions.items()
        if any(
            found.get(name, value) not in (value, said and said.name)
            for name, value in used.items()
        )
    ]
