"""The `assist` command: the box is elsewhere, and a person reports what it answers."""

from contextlib import AbstractContextManager
from functools import cache

from boite_noire._base.errors import ContradictionError, InputError, message_of
from boite_noire._base.language import Message, count_of
from boite_noire._box.grid import Shot, shot_message
from boite_noire._cli.command import THINKING_TIME
from boite_noire._cli.console import Console, View
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.loop import Dialogue
from boite_noire._cli.dialogue.saving import SaveFile, own_save
from boite_noire._cli.dialogue.words import not_understood
from boite_noire._cli.options import optional_argument
from boite_noire._cli.setup import StrategyCommand, limited
from boite_noire._formats.files import read_text
from boite_noire._formats.ports import side_of
from boite_noire._formats.shots import answered_shots, read_shots
from boite_noire._game.coach import Coach
from boite_noire._game.hints import ray_hint
from boite_noire._game.state import Game
from boite_noire._solver.results import KnownSoFar, solution_of
from boite_noire._views.analysis import AnalysisView
from boite_noire._views.ending import SolverReport, short_shot
from boite_noire._views.game_board import draw_table
from boite_noire._views.unfinished import UnfinishedView


class AssistDialogue(Dialogue):
    NAME = "assist"
    TAKE_VALUES = ("save",)
    COMMANDS = "undo", "why", "map", "show", "history", "save", "quit", "help"
    port: int | None = None

    def welcome(self) -> None:
        self.tell("assist.welcome", puzzle=self.game.puzzle.description)
        self.do_show()
        self.show([*self.shot_lines(), *self._count()])

    def prompt(self) -> str | None:
        with self._or_unfinished():
            self.port = self.game.coach.advice(self.game.shots)
        if self.port is not None and self.console.as_json:
            self.tell("analysis.next", port=self.port)
        if self.port is None:
            return None
        return self.say(
            "assist.prompt", port=self.port, side=side_of(self.port, self.game.puzzle.grid)
        )

    def plain_line(self, line: str) -> None:
        before = len(self.game.shots)
        try:
            shots = answered_shots(line, self.port, self.game.puzzle.grid)
        except InputError:
            if any(map(str.isdigit, line)):
                raise
            raise not_understood(line, self.COMMANDS, self.say) from None
        try:
            with self.thinking():
                self.game.record(shots)
        except ContradictionError as error:
            message = Message("assist.impossible", cause=message_of(error))
            self.show(self.style.sentences([message]))
        else:
            self.keep()
            new = self.shot_lines()[before:] or self.style.paragraph("assist.known")
            self.show([*new, *self._count()])

    def result(self) -> View:
        with self._or_unfinished():
            found = solution_of(self.game.coach.position(self.game.shots))
        if earlier := self.game.shots[:-1]:
            line = ", ".join(short_shot(shot, self.say).replace("→", " ") for shot in earlier)
            self.show(self.style.paragraph("assist.last", shots=line))
            self.keyboard.write("\n")
        return SolverReport(self.game.puzzle, found)

    def do_undo(self) -> None:
        self.tell("assist.undone", shot=shot_message(self.game.take_back()))

    def do_why(self) -> None:
        with self.thinking():
            hint = ray_hint(self.game.coach, self.game.shots)
        self.show(self.style.sentences([hint.message]))

    def do_map(self) -> None:
        with self.thinking():
            view = AnalysisView(self.game.puzzle, self.game.coach.analysis(self.game.shots), None)
        self.show(*view.chances(self.style))

    def do_show(self) -> None:
        self.show(draw_table(self.game, self.style))

    def _or_unfinished(self) -> AbstractContextManager[object]:
        """For thinking that the dialogue cannot go on without."""
        game = self.game
        known = KnownSoFar(list(game.shots), game.coach.latest(game.shots))
        return limited(self.console, self.seconds, UnfinishedView(game.puzzle, known), *self.files)

    def _count(self) -> list[str]:
        with self.thinking():
            position = self.game.coach.position(self.game.shots)
        boards = count_of(position.count, position.exact)
        return self.style.paragraph("hint.count", boards=boards, n=position.count)


class Assist(StrategyCommand):
    shots = optional_argument("SHOTS", str)
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        settings, shots, read = self.asked, list[Shot](), cache(read_text)
        if self.shots is not None:
            shots, settings = read_shots(self.shots, settings, console.skipped, self.time, read)
        puzzle = self.strategy.completing(settings).puzzle()
        coach = Coach(puzzle, self.strategy, self.seed or 0)
        game = Game(puzzle, None, coach_for=lambda _: coach)
        with limited(console, self.time, UnfinishedView(puzzle, KnownSoFar(shots))):
            game.record(shots)
        if stored := own_save(self.shots, puzzle, read) if self.shots else None:
            game.name = stored.name
        dialogue = AssistDialogue(SaveFile(game, self.shots, stored), Keyboard(console), self.time)
        if self.shots is None:
            dialogue.mention_unfinished()
        dialogue.run()
