"""The `assist` command: the box is elsewhere, and a person reports what it answers."""

import re
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache

from boite_noire._base.errors import ContradictionError, InputError, bad_input, message_of
from boite_noire._base.language import Message, count_of
from boite_noire._box.grid import Shot, Shots, shot_message
from boite_noire._cli.command import THINKING_TIME
from boite_noire._cli.console import Console, View
from boite_noire._cli.dialogue.commands import not_understood
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.loop import Dialogue
from boite_noire._cli.dialogue.saving import SaveFile, own_save
from boite_noire._cli.options import optional_argument
from boite_noire._cli.setup import StrategyCommand, limited
from boite_noire._formats.files import read_text
from boite_noire._formats.ports import side_of
from boite_noire._formats.shots import answered_shots, read_shots
from boite_noire._game.coach import Coach
from boite_noire._game.hints import ray_hint
from boite_noire._game.slips import caution, confirming_shots
from boite_noire._game.state import Game
from boite_noire._solver.results import KnownSoFar, solution_of
from boite_noire._views.analysis import AnalysisView
from boite_noire._views.ending import SolverReport
from boite_noire._views.game_board import draw_table
from boite_noire._views.unfinished import UnfinishedView


class AssistDialogue(Dialogue):
    NAME = "assist"
    TAKE_VALUES = "save", "correct", "remove", "why"
    COMMANDS = (
        *("undo", "correct", "remove", "hint", "why", "map"),
        *("show", "history", "save", "quit", "rules", "help"),
    )
    port: int | None = None
    """The one that an outcome typed alone belongs to."""
    _held: Shots = ()
    """The last answer, if it was impossible. It is kept if an earlier one is then corrected."""
    _culprits: Shots = ()
    _settled: Shots | None = None
    """The shots whose result was last shown."""
    _over = False

    def welcome(self) -> None:
        self.tell("assist.welcome", box=self.game.box.description)
        self.do_show()
        self._take_stock(self.shot_lines())

    def prompt(self) -> str | None:
        game = self.game
        with self._or_unfinished():
            fits = game.coach.fits(game.shots)
            port = game.coach.advice(game.shots) if fits else None
        if fits and port is None:
            return self._confirming_prompt()
        self.port, self._settled = port, None
        if port is None:
            return self.say("assist.mend")
        if self.console.as_json:
            self.tell("analysis.next", port=port)
        return self.say("assist.prompt", port=port, side=side_of(port, game.box.grid))

    def _confirming_prompt(self) -> str | None:
        game = self.game
        if self._settled != game.shots:
            with self._or_unfinished():
                found, confirming = game.coach.counted(game.shots), confirming_shots(game)
                key = "assist.found" if found.count == 1 and found.exact else "assist.found_twins"
                result = Message(key, cells=self.style.cells(found.guess()))
                messages = [result, *caution(game, confirming)]
            self.show(self.style.sentences(messages))
            self.port, self._settled = confirming[0][0] if confirming else None, game.shots
        # A program that answers for the box waits for its JSON as soon as the search is over.
        if self._over or self.console.as_json or not game.shots:
            return None
        return self.say("assist.confirm" if self.port else "assist.finish", port=self.port)

    def no_line(self) -> bool:
        """After a conflict, the result is in doubt and the game is saved instead."""
        self._over = self._settled is not None and not self._held
        return self._over

    def plain_line(self, line: str) -> None:
        before = len(self.game.shots)
        try:
            shots = answered_shots(line, self.port, self.game.box.grid)
        except InputError:
            if any(map(str.isdigit, line)):
                raise
            raise not_understood(line, self.COMMANDS, self.say) from None
        try:
            with self.thinking():
                self.game.record(shots)
        except ContradictionError as error:
            self._held = tuple(shots)
            self._show_conflict(error)
            self.tell("assist.held")
        else:
            self.keep()
            self._take_stock(self.shot_lines()[before:] or self.style.paragraph("assist.known"))

    def result(self) -> View:
        with self._or_unfinished():
            found = solution_of(self.game.coach.position(self.game.shots))
            guess = self.game.coach.counted(self.game.shots).guess()
        return SolverReport(self.game.box, replace(found, guess=guess))

    def do_undo(self) -> None:
        self.tell("assist.undone", shot=shot_message(self.game.take_back()))
        if self._culprits:
            self._take_stock([])

    def do_correct(self, text: str) -> None:
        old, outcome = self._numbered(text)
        if not outcome:
            raise bad_input("shot_outcome")
        self._replace(old, answered_shots(outcome, old[0], self.game.box.grid))

    def do_remove(self, text: str) -> None:
        old, rest = self._numbered(text)
        if rest:
            raise bad_input("shot_number", last=len(self._listed))
        self._replace(old, [])

    def do_history(self) -> None:
        self.show(self._numbered_lines() or self.style.paragraph("play.no_shots"))

    def do_why(self, text: str) -> None:
        self.show(self.style.sentences([self.why(text).message]))

    def do_hint(self) -> None:
        with self.thinking():
            hint = ray_hint(self.game.coach, self.game.shots)
        self.show(self.style.sentences([hint.message]))

    def do_map(self) -> None:
        with self.thinking():
            view = AnalysisView(self.game.box, self.game.coach.analysis(self.game.shots), None)
        self.show(*view.chances(self.style))

    def do_show(self) -> None:
        self.show(draw_table(self.game, self.style))

    def _or_unfinished(self) -> AbstractContextManager[object]:
        """For thinking that the dialogue cannot go on without."""
        game = self.game
        known = KnownSoFar(list(game.shots), game.coach.latest(game.shots))
        return limited(self.console, self.seconds, UnfinishedView(game.box, known), *self.files)

    @property
    def _listed(self) -> Shots:
        return tuple(dict.fromkeys(self.game.shots + self._held))

    def _numbered_lines(self) -> list[str]:
        mark = f"  # {self.say('assist.in_conflict')}"
        return [
            f"{number:>2}. {self.say(shot_message(shot))}{mark * (shot in self._culprits)}"
            for number, shot in enumerate(self._listed, 1)
        ]

    def _numbered(self, text: str) -> tuple[Shot, str]:
        """The shot whose number a text starts with, and the rest of the text."""
        if not (shots := self._listed):
            raise bad_input("no_shot")
        match = re.fullmatch(r"#?(\d{1,9})(?:[.:]?\s+(.*))?", text)
        if not match or not 1 <= int(match[1]) <= len(shots):
            raise bad_input("shot_number", last=len(shots))
        return shots[int(match[1]) - 1], match[2] or ""

    def _replace(self, old: Shot, new: list[Shot]) -> None:
        self.game.enter(self._held)
        self.game.correct(old, new)
        self._held = self._culprits = ()
        self.keep()
        self._take_stock(self._numbered_lines())

    def _take_stock(self, lines: list[str]) -> None:
        """Show these lines and the boards left, or else why none is."""
        self._held = self._culprits = ()
        try:
            with self.thinking():
                position = self.game.coach.position(self.game.shots)
        except ContradictionError as error:
            self._show_conflict(error)
        else:
            boards = count_of(position.count, position.exact)
            self.show(
                [*lines, *self.style.paragraph("hint.count", boards=boards, n=position.count)]
            )

    def _show_conflict(self, error: ContradictionError) -> None:
        self._culprits = error.shots
        impossible = self.style.paragraph("assist.impossible", cause=message_of(error))
        self.show(impossible, self._numbered_lines())


class Assist(StrategyCommand):
    shots = optional_argument("SHOTS", str)
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        settings, shots, read = self.asked, list[Shot](), cache(read_text)
        if self.shots is not None:
            shots, settings = read_shots(self.shots, settings, console.note, self.time, read)
        box = self.strategy.completing(settings).box()
        coach = Coach(box, self.strategy, self.seed or 0)
        game = Game(box, None, coach_for=lambda _: coach)
        if stored := own_save(self.shots, box, read) if self.shots else None:
            game.name = stored.name
        with limited(console, self.time, UnfinishedView(box, KnownSoFar(shots))):
            game.enter(shots)
            # Our own save may have been left in the middle of mending a conflict.
            (coach.fits if stored else coach.position)(game.shots)
        dialogue = AssistDialogue(SaveFile(game, self.shots, stored), Keyboard(console), self.time)
        if self.shots is None:
            dialogue.mention_unfinished()
        dialogue.run()
