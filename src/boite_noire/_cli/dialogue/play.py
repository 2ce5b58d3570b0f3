"""The dialogue of `play`: the program hides the balls, and a person fires."""

import re
from functools import partial

from boite_noire._base.errors import BoiteNoireError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._box.grid import Board, shot_message
from boite_noire._cli.console import View
from boite_noire._cli.dialogue.commands import not_understood, split_command
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.loop import Dialogue
from boite_noire._cli.dialogue.saving import SaveFile, file_name
from boite_noire._cli.dialogue.series import Sitting
from boite_noire._formats.boards import typed_cells
from boite_noire._formats.lines import Line
from boite_noire._formats.ports import typed_port
from boite_noire._game.coach import Coach
from boite_noire._game.drills import lesson_on
from boite_noire._game.feats import puzzle_name
from boite_noire._game.hints import STEPS, event_of, give_hint, told_in
from boite_noire._game.puzzles import Choice
from boite_noire._game.saves import encode_game, read_game
from boite_noire._game.state import Game, Help, Mark
from boite_noire._strategies.by_name import NamedStrategy
from boite_noire._views.ending import GameReport, disproof_messages, puzzle_ending
from boite_noire._views.game_board import draw_table, tally
from boite_noire._views.sharing import Sharing
from boite_noire._views.sketches import grid_key, sketch_bands


class PlayDialogue(Dialogue):
    NAME = "play"
    TAKE_VALUES = "fire", "ball", "empty", "clear", "why", "hint", "save", "resume"
    COMMANDS = (
        *("fire", "ball", "empty", "clear", "undo", "redo", "why", "hint", "apply", "check"),
        *("give_up", "show", "history", "code", "save", "resume", "quit", "rules", "help"),
    )

    def __init__(
        self,
        saved: SaveFile,
        keyboard: Keyboard,
        strategy: NamedStrategy,
        seconds: float,
        choice: Choice | None = None,
    ) -> None:
        """`choice` describes a puzzle that was just made."""
        super().__init__(saved, keyboard, seconds)
        self._strategy = strategy
        self.sitting = Sitting.at(self.game, choice) if self.game.given else None

    def welcome(self) -> None:
        game = self.game
        if game.ending is None:
            start = "play.start_given" if game.given else "play.start"
            self.show(
                [
                    *self.style.sentences(self._introduction()),
                    self.say("play.code", code=game.code),
                    *self.style.paragraph(start, last=game.box.grid.ports[-1]),
                    *self.shot_lines(),
                ]
            )
            self.do_show()

    def _introduction(self) -> list[Message]:
        box = self.game.box.description
        if self.sitting is None:
            return [Message("play.welcome", box=box)]
        level, technique, day = self.sitting.choice
        name = self.say(puzzle_name(level, day)).capitalize()
        told = [Message("series.welcome", name=name, box=box)]
        if technique:
            told += [
                Message("series.drill", technique=technique.named, lesson=lesson_on(technique))
            ]
        return told

    def prompt(self) -> str | None:
        return None if self.game.ending else ">"

    def plain_line(self, line: str) -> None:
        if re.fullmatch(r"(\(?\d+ ?, ?\d+\)?(?: +|$))+", line):
            cells = self._cells(line)
            self._mark(Mark.CLEAR if cells <= self.game.guess else Mark.BALL, cells)
        elif re.match(r"-?\d", line) or typed_port(line, self.game.box.grid):
            self.do_fire(line)
        else:
            raise not_understood(line, self.COMMANDS, self.say)

    def result(self) -> View | None:
        if feat := self.sitting and self.sitting.feat(self.game):
            self.keyboard.show(*puzzle_ending(self.game, feat, self.style))
            if self.console.output is None and not self.console.as_json:
                return None
        # The verdict does not wait for the review, which takes minutes on a large box.
        on_screen = self.console.output in (None, "-") and not self.console.as_json
        with self.thinking():
            twins = self.game.twins()
        if on_screen:
            self.keyboard.write(GameReport(self.game, None, twins).opening(self.style))
        try:
            with self.thinking():
                return GameReport(self.game, self.game.review(), twins, on_screen, feat)
        except BoiteNoireError as error:
            self.console.tell(self.say("review.missing", cause=message_of(error)))
            return GameReport(self.game, None, twins, on_screen, feat)

    def do_fire(self, text: str) -> None:
        if not (port := typed_port(text, self.game.box.grid)):
            raise bad_input("one_port", last=self.game.box.grid.ports[-1])
        self.show([self.say(shot_message(self.game.fire(port)))])
        self.do_show()

    def do_ball(self, text: str) -> None:
        self._mark(Mark.BALL, self._cells(text))

    def do_empty(self, text: str) -> None:
        self._mark(Mark.EMPTY, self._cells(text))

    def do_clear(self, text: str) -> None:
        everything = split_command(text, ("all",)) == ("all", "")
        self._mark(Mark.CLEAR, frozenset(self.game.marks) if everything else self._cells(text))

    def do_undo(self) -> None:
        self.game.undo()
        self.do_show()

    def do_redo(self) -> None:
        self.game.redo()
        self.do_show()

    def do_hint(self, text: str) -> None:
        steps: dict[str, Help | None] = {str(i): step for i, step in enumerate(STEPS, 1)}
        if text and text not in steps:
            raise bad_input("hint_step", last=len(STEPS))
        with self.thinking():
            hint = give_hint(self.game, steps.get(text))
        self.show(self.style.sentences([told_in(self.game, hint).message]))
        if hint.kind is Help.LOOK:
            self.tell("coach.ask_again")
        elif hint.steps:
            key = self.style.sentences([*grid_key(hint.lines), Message("coach.apply")])
            self.show(*sketch_bands(hint.lines, self.style), key)
        elif hint.port:
            self.tell("why.prompt")

    def do_apply(self) -> None:
        self.game.apply_hints()
        self.do_show()

    def do_why(self, text: str) -> None:
        game = self.game
        hint = self.why(text)
        game.note(event_of(hint, len(game.shots)))
        self.show(self.style.sentences([hint.message]))

    def do_check(self) -> None:
        if disproof := self.game.check():
            self.show(self.style.sentences(disproof_messages(disproof)))
            self.do_show()

    def do_give_up(self) -> None:
        self.game.give_up()

    def do_show(self) -> None:
        self.show([*draw_table(self.game, self.style), *tally(self.game, self.style)])

    def do_code(self) -> None:
        game = self.game
        sharing = Sharing(game.box, game.board, game.given_shots)
        self.keyboard.write(sharing.text(self.style))

    def do_resume(self, name: str) -> None:
        saved = self.saved
        if not (file := file_name(name) or (saved.point and saved.file)):
            raise bad_input("resume_name")
        other = SaveFile(resumed(file, self._strategy), file)
        if not (saved.is_in(file) and encode_game(other.game) == encode_game(self.game)):
            if self.game.shots or self.game.edits:
                saved.keep()
                self.show(self.where_saved())
        elif saved.point not in (None, encode_game(self.game)):
            other = saved.go_back()
            self.show(self.where_saved())
        else:
            other = saved
        if other.game.name != self.game.name:
            self.sitting = Sitting.at(other.game) if other.game.given else None
        self.saved = other
        self.welcome()

    def _cells(self, text: str) -> Board:
        # "1,1-1,8" may mean a whole row.
        if not re.match(r"\W*\d", text) or re.search(r",\s*\d+\)?\s*[-–:>]", text):
            raise bad_input("cell_text", text=Line(1, text).shown)
        return typed_cells(text, self.game.box.grid)

    def _mark(self, mark: Mark, cells: Board) -> None:
        self.game.mark(mark, cells)
        self.do_show()


def resumed(file: str, strategy: NamedStrategy) -> Game:
    game = read_game(file, partial(Coach, strategy=strategy))
    if game.hidden is None:
        raise bad_input("resume_assist", file=file)
    # A strategy that does not suit is refused now, not at the first hint.
    strategy.load(game.box)
    return game
