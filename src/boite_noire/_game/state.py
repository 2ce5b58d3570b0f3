"""One game: the shots, the player's marks, the help received, and how it ended."""

import os
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum, auto
from functools import cached_property, partial
from typing import NamedTuple

from boite_noire._base.errors import BoiteNoireError, bad_input
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box, span_name
from boite_noire._box.grid import Board, Cell, Shot, Shots, shot_message
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._game.coach import Coach, CoachFor
from boite_noire._game.dealing import with_every_ray
from boite_noire._game.review import Review, points_for, review_of
from boite_noire._solver.results import Solution, solution_of

WRONG_BALL = 5
"""Points, in the classic score."""
COUNTING_TWINS = 5
"""Seconds."""


class Mark(StrEnum):
    BALL = auto()
    EMPTY = auto()
    CLEAR = auto()


class Edit(NamedTuple):
    mark: Mark
    cells: Board


class Help(StrEnum):
    """The three steps of a hint, the map of probabilities, and an answer that was disproved."""

    COUNT = auto()
    LOOK = auto()
    """Where to look for a step of reasoning, before it is explained."""
    CELL = auto()
    RAY = auto()
    MAP = auto()
    WRONG = auto()


class Event(NamedTuple):
    kind: Help
    rays: int
    """How many had been fired by then."""
    cells: Board = frozenset()
    port: int | None = None


class Ending(StrEnum):
    WON = auto()
    GAVE_UP = auto()


class Disproof(NamedTuple):
    real: Shot
    guessed: Shot
    """What the same ray does among the player's balls."""
    fired: bool
    """The ray was not yet on the board, and now counts."""


class Points(NamedTuple):
    """The classic score; lower is better."""

    rays: int
    wrong_balls: int

    @property
    def total(self) -> int:
        return self.rays + WRONG_BALL * self.wrong_balls


def new_name() -> str:
    return os.urandom(8).hex()


class Game:
    """A move that raises leaves the game as it was."""

    def __init__(
        self,
        box: Box,
        hidden: Board | None,
        name: str | None = None,
        coach_for: CoachFor = Coach,
    ) -> None:
        """With no `hidden` board the box is elsewhere, and its answers are given to `record`."""
        self.box, self.hidden, self._coach_for = box, hidden, coach_for
        self.name = name or new_name()
        """Tells this game's saves from those of another game on the same board."""
        self.shots: Shots = ()
        self.given = 0
        """How many of the first shots came with a puzzle. They cost nothing."""
        self.edits: list[Edit] = []
        self.undone: list[Edit] = []
        self.events: list[Event] = []
        self.ending: Ending | None = None

    @cached_property
    def coach(self) -> Coach:
        """Made when first needed, since a move needs none."""
        return self._coach_for(self.box)

    @property
    def board(self) -> Board:
        if self.hidden is None:
            raise bad_input("box_elsewhere")
        return self.hidden

    @property
    def code(self) -> str:
        """What starts this game again."""
        return write_any_code(self.box, self.board, self.given_shots)

    @property
    def given_shots(self) -> Shots:
        return self.shots[: self.given]

    @property
    def fired(self) -> Shots:
        """The player's own shots."""
        return self.shots[self.given :]

    @property
    def marks(self) -> dict[Cell, Mark]:
        marks = {cell: mark for mark, cells in self.edits for cell in cells}
        return {cell: mark for cell, mark in marks.items() if mark is not Mark.CLEAR}

    @property
    def guess(self) -> Board:
        return frozenset(cell for cell, mark in self.marks.items() if mark is Mark.BALL)

    @property
    def known(self) -> dict[int, Shot]:
        """The ports with nothing left to tell, each with the shot that told it."""
        both_ways = self.shots if self.box.rules.reversible else ()
        return {shot[1]: shot for shot in both_ways if shot[1]} | {s[0]: s for s in self.shots}

    def fire(self, port: int) -> Shot:
        self.require_playing()
        shot = port, self.box.fire(self.board, self._new_port(port))
        self.shots += (shot,)
        return shot

    def record(self, shots: Iterable[Shot]) -> None:
        """Take in what a box elsewhere answered. Raises ContradictionError if it cannot have."""
        longer = self._answers([*self.shots, *shots])
        self.coach.position(longer)
        self.shots = longer

    def enter(self, shots: Iterable[Shot]) -> None:
        """As `record`, but keep answers that conflict: the wrong one may be an earlier one."""
        self.shots = self._answers([*self.shots, *shots])

    def correct(self, old: Shot, new: Iterable[Shot]) -> None:
        """Put others, or none, in the place of one answer. What results may be in conflict."""
        shots = list(self._answers(self.shots))
        if old not in shots:
            raise bad_input("shot_gone", shot=shot_message(old))
        place = shots.index(old)
        self.shots = self._answers([*shots[:place], *new, *shots[place + 1 :]])

    def take_back(self) -> Shot:
        """Forget the last answer of a box elsewhere."""
        if not self._answers(self.shots):
            raise bad_input("no_shot")
        self.shots, last = self.shots[:-1], self.shots[-1]
        return last

    def move_to(self, box: Box) -> None:
        """Keep the answers of a box elsewhere, under other rules or another number of balls."""
        assert box.grid == self.box.grid
        self.shots, self.box = self._answers(self.shots), box
        vars(self).pop("coach", None)

    def mark(self, mark: Mark, cells: Iterable[Cell]) -> None:
        self.require_playing()
        marks, cells = self.marks, self.box.grid.check_board(cells)
        if changed := frozenset(c for c in cells if marks.get(c, Mark.CLEAR) is not mark):
            self.edits.append(Edit(mark, changed))
            self.undone.clear()

    @property
    def told(self) -> Board:
        """The cells that hints have settled."""
        return frozenset().union(*(e.cells for e in self.events if e.kind is Help.CELL))

    @property
    def unapplied(self) -> dict[Cell, Mark]:
        """The marks that hints have called for, and that are not made."""
        marks, called = (
            self.marks,
            {c: Mark.BALL if c in self.board else Mark.EMPTY for c in self.told},
        )
        return {cell: mark for cell, mark in called.items() if marks.get(cell) is not mark}

    def apply_hints(self) -> None:
        self.require_playing()
        if not (marks := self.unapplied):
            raise bad_input("no_apply")
        for mark in (Mark.EMPTY, Mark.BALL):
            self.mark(mark, [cell for cell in marks if marks[cell] is mark])

    def undo(self) -> None:
        self.require_playing()
        if not self.edits:
            raise bad_input("no_undo")
        self.undone.append(self.edits.pop())

    def redo(self) -> None:
        self.require_playing()
        if not self.undone:
            raise bad_input("no_redo")
        self.edits.append(self.undone.pop())

    def note(self, event: Event) -> None:
        if event not in self.events:
            self.events.append(event)

    def check(self) -> Disproof | None:
        """End the game if the guess is the board or a twin of it; else show why it is not."""
        self.require_playing()
        guess, box = self.guess, self.box
        if len(guess) not in box.counts:
            raise bad_input("guess_count", n=len(guess), balls=span_name(box.counts))
        telling = box.telling_ports(self.board, guess)
        if not telling:
            self.ending = Ending.WON
            return None
        shown = next((shot for shot in self.shots if shot[0] in telling), None)
        port = shown[0] if shown else telling[0]
        self.note(Event(Help.WRONG, len(self.shots), guess, port))
        return Disproof(shown or self.fire(port), (port, box.fire(guess, port)), not shown)

    def is_right(self, answer: Board) -> bool:
        box = self.box
        return len(answer) in box.counts and not box.telling_ports(self.board, answer)

    def give_up(self) -> None:
        self.require_playing()
        if self.hidden is None:
            raise bad_input("box_elsewhere")
        self.ending = Ending.GAVE_UP

    @property
    def points(self) -> Points:
        """The classic game takes one answer, so the first one is scored."""
        board = self.board
        answer = next((e.cells for e in self.events if e.kind is Help.WRONG), self.guess)
        wrong = 0 if self.is_right(answer) else max(len(board - answer), len(answer - board))
        return Points(points_for(self.fired), wrong)

    def review(self) -> Review:
        self.require_over()
        return review_of(self.coach, self.shots, self.given, partial(self.box.fire, self.board))

    def twins(self) -> Solution | None:
        """Of a game that was won, if they can be counted while someone waits for the verdict."""
        if self.ending is Ending.WON:
            with suppress(BoiteNoireError), time_limit(TimeLimit(COUNTING_TWINS)):
                return solution_of(with_every_ray(self.box, self.board))
        return None

    def continues(self, earlier: "Game") -> bool:
        """Whether this is the same game, and has every move of the other."""
        return (
            self.name == earlier.name
            and self.shots[: len(earlier.shots)] == earlier.shots
            and [*self.edits, *reversed(self.undone)][: len(earlier.edits)] == earlier.edits
            and self.events[: len(earlier.events)] == earlier.events
            and earlier.ending in (None, self.ending)
        )

    def require_over(self) -> None:
        if self.ending is None:
            raise bad_input("game_on")

    def require_playing(self) -> None:
        if self.ending is not None:
            raise bad_input("game_over")

    def _answers(self, shots: Iterable[Shot]) -> Shots:
        if self.hidden is not None:
            raise bad_input("box_here")
        return tuple(dict.fromkeys(map(self.box.grid.check_shot, shots)))

    def _new_port(self, port: int) -> int:
        if shot := self.known.get(self.box.grid.check_port(port)):
            raise bad_input("port_known", port=port, shot=shot_message(shot))
        return port
