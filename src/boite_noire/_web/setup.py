"""What the page asks for first: its words, the presets, and the tour of the rules."""

from boite_noire._base.language import LANGUAGES, Language, catalogue
from boite_noire._box.box import DEFAULT_SIZE, Box
from boite_noire._box.grid import Cell
from boite_noire._box.presets import PRESETS
from boite_noire._box.rules import RULE_SETS
from boite_noire._game.drills import DRILLS, lesson_on
from boite_noire._reasons.steps import Technique
from boite_noire._web.requests import LONGEST_SIDE, MOST_BODY, PageLanguage, Scene
from boite_noire._web.scenes import box_scene

EXAMPLE = [(5, 3), (8, 1), (8, 6), (8, 7)]
TOUR: dict[str, tuple[str, list[Cell], int]] = {
    "straight": ("left-turn", EXAMPLE, 2),
    "absorbed": ("left-turn", EXAMPLE, 5),
    "edge": ("left-turn", EXAMPLE, 16),
    "left": ("left-turn", EXAMPLE, 31),
    "either_side": ("left-turn", EXAMPLE, 6),
    "one_way": ("left-turn", EXAMPLE, 4),
    "between": ("left-turn", [(4, 3), (4, 5)], 12),
    "away": ("classic", EXAMPLE, 6),
    "ahead": ("classic", EXAMPLE, 26),
}
"""Each step's rules, balls and port."""


def tour_step(name: str, say: Language) -> Scene:
    rules, cells, port = TOUR[name]
    box = Box.of(rules, DEFAULT_SIZE, len(cells))
    text = say(f"tour.{name}", entry=port, exit=box.fire(frozenset(cells), port))
    return {"rules": rules, "size": str(box.grid), "cells": cells, "port": port, "text": text}


def lesson_entry(technique: Technique, say: Language) -> Scene:
    words = {"title": say(f"technique.{technique}"), "text": say(lesson_on(technique))}
    return {"technique": technique, "level": technique.level, **words}


def words_of(say: PageLanguage) -> Scene:
    return {
        key: say.unbroken(text) if isinstance(text, str) else list(map(say.unbroken, text))
        for key, text in catalogue(say.code).items()
        if key.startswith(("page.", "site."))
    }


def setup_scene(say: PageLanguage) -> Scene:
    return {
        "lang": say.code,
        "languages": {code: Language(code)("page.language_name") for code in LANGUAGES},
        "words": words_of(say),
        "rules": {name: say(f"rules.{name}") for name in RULE_SETS},
        "box": box_scene(Box.of("left-turn", DEFAULT_SIZE, len(EXAMPLE)), say),
        "presets": PRESETS,
        "tour": [tour_step(name, say) for name in TOUR],
        "lessons": [lesson_entry(technique, say) for technique in DRILLS],
        "longest_side": LONGEST_SIDE,
        "largest_file": MOST_BODY * 7 // 10,
    }
