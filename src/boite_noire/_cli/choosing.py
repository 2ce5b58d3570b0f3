"""The options with which `puzzles` and `play` choose a puzzle."""

import re
from contextlib import suppress
from datetime import date

from boite_noire._base.errors import bad_input
from boite_noire._cli.options import flag_or_option, option
from boite_noire._game.drills import DRILLS
from boite_noire._game.puzzles import Choice
from boite_noire._reasons.steps import Level, Technique


def level_named(text: str) -> Level:
    if (name := text.lower()) not in list(Level):
        raise bad_input("level", name=repr(text), known=", ".join(Level))
    return Level(name)


def technique_named(text: str) -> Technique:
    if (name := text.lower().replace("-", "_")) not in DRILLS:
        raise bad_input("technique", name=repr(text), known=", ".join(DRILLS))
    return Technique(name)


def day_named(text: str) -> date:
    """Today, if none is named."""
    if not text:
        return date.today()
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
    raise bad_input("day", text=repr(text))


class Choosing:
    level = option("|".join(Level), level_named, None)
    technique = option("NAME", technique_named, None)
    daily = flag_or_option("YYYY-MM-DD", day_named)

    @property
    def choice(self) -> Choice:
        if self.daily and (self.level or self.technique):
            raise bad_input("daily_other")
        return Choice(self.level, self.technique, self.daily)
