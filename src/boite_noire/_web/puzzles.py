"""Setting the puzzle that a player chooses, and making one ahead so that it is there at once."""

import json
import os
from contextlib import suppress
from datetime import date
from hashlib import sha256

from boite_noire._base.errors import InputError, bad_input
from boite_noire._box.box import Box
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.shared_puzzles import read_name
from boite_noire._game.drills import DRILLS
from boite_noire._game.puzzles import Choice, chosen_puzzles
from boite_noire._game.saves import game_from
from boite_noire._reasons.steps import Level, Technique
from boite_noire._web.notes import Notes
from boite_noire._web.record import box_name
from boite_noire._web.requests import Body, Keep, Scene, Slow, on_page
from boite_noire._web.store import Store

CHOICE_KEYS = "rules", "size", "balls", "level", "technique", "day"
READY, FORMAT = "puzzles.ready", 1
"""The puzzles made ahead. They are nobody's work, so a damaged file is dropped."""
MOST_READY = 30

Made = tuple[str, Level]
"""A puzzle's code and its level."""


def day_in(body: Body) -> date:
    text = body.get("day", str)
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise bad_input("page_day", text=repr(text[:20])) from None


def daily_name(box: Box, day: date) -> str:
    """A day's puzzle is one game, however often it is asked for."""
    return sha256(f"{box_name(box)}/{day}".encode()).hexdigest()[:16]


class Order:
    """The puzzle that a request asks for."""

    def __init__(self, store: Store, body: Body) -> None:
        self._store, self._box = store, on_page(body.settings.box())
        level = Level(body.choice("level", list(Level))) if "level" in body else None
        drill = Technique(body.choice("technique", DRILLS)) if "technique" in body else None
        self._choice = Choice(day=day_in(body)) if "day" in body else Choice(level, drill)
        self._key = "/".join([box_name(self._box), *map(str, filter(None, self._choice))])
        self._name = self._choice.day and daily_name(self._box, self._choice.day)

    def start(self) -> Scene | Slow:
        def work() -> Keep:
            made = self._make()
            return lambda: self._begun() or self._begin(made)

        if begun := self._begun():
            return begun
        made = self._exchange(None)
        return self._begin(made) if made else Slow(work)

    def prepare(self) -> Scene | Slow:
        def work() -> Keep:
            made = self._make()

            def keep() -> Scene:
                self._exchange(made)
                return {}

            return keep

        return {} if self._begun() or self._key in self._ready() else Slow(work)

    def _make(self) -> Made:
        puzzle = next(chosen_puzzles(self._box, self._choice, int.from_bytes(os.urandom(6))))
        return write_any_code(self._box, puzzle.board, puzzle.shots), puzzle.level

    def _begun(self) -> Scene | None:
        return {"id": self._name} if self._name and self._name in self._store else None

    def _begin(self, made: Made) -> Scene:
        game, (_, technique, day) = game_from(read_name(made[0])), self._choice
        game.name = self._name or game.name
        notes = Notes(graded=True, level=made[1].value, technique=str(technique or ""))
        notes.day = str(day or "")
        self._store.add(game, notes)
        return {"id": game.name}

    def _ready(self) -> dict[str, Made]:
        damage = InputError, ValueError, TypeError, LookupError, AttributeError, RecursionError
        with suppress(*damage):
            data = json.loads(self._store.shelf.read(READY) or "")
            if data["format"] == FORMAT:
                return {key: (str(code), Level(of)) for key, (code, of) in data["ready"].items()}
        return {}

    def _exchange(self, made: Made | None) -> Made | None:
        """Leave this one ready, or none, and take the one that was."""
        with self._store.shelf.turn():
            old = (ready := self._ready()).pop(self._key, None)
            if made:
                ready[self._key] = made
            if made or old:
                kept = dict(list(ready.items())[-MOST_READY:])
                self._store.shelf.write(READY, json.dumps({"format": FORMAT, "ready": kept}))
        return old
