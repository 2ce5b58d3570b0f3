"""The `play` command: the program hides the balls, and a person fires."""

import re
import sys
from functools import partial
from getpass import getpass

from boite_noire._base.errors import BoiteNoireError, InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots, shot_message
from boite_noire._cli.command import THINKING_TIME
from boite_noire._cli.console import Console, View
from boite_noire._cli.dialogue.commands import not_understood, split_command
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.loop import Dialogue
from boite_noire._cli.dialogue.saving import SaveFile, file_name
from boite_noire._cli.options import flag, option
from boite_noire._cli.setup import StrategyCommand
from boite_noire._formats.boards import Named, cells_in, parse_board, read_puzzle, settings_for
from boite_noire._formats.files import tidy
from boite_noire._formats.lines import Line
from boite_noire._formats.ports import typed_port
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import SharedPuzzle
from boite_noire._game.coach import Coach
from boite_noire._game.dealing import has_twin, hide
from boite_noire._game.hints import STEPS, event_of, give_hint, told_in
from boite_noire._game.saves import encode_game, read_game
from boite_noire._game.state import Game, Help, Mark
from boite_noire._strategies.by_name import NamedStrategy
from boite_noire._views.ending import GameReport, disproof_messages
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

    def __init__(self, game: Game, keyboard: Keyboard, options: "Play") -> None:
        super().__init__(SaveFile(game, options.resume), keyboard, options.time)
        self._strategy = options.strategy

    def welcome(self) -> None:
        game = self.game
        if game.ending is None:
            start = "play.start_given" if game.given else "play.start"
            self.show(
                [
                    *self.style.paragraph("play.welcome", box=game.box.description),
                    self.say("play.code", code=game.code),
                    *self.style.paragraph(start, last=game.box.grid.ports[-1]),
                    *self.shot_lines(),
                ]
            )
            self.do_show()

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

    def result(self) -> View:
        # The verdict does not wait for the review, which takes minutes on a large box.
        on_screen = self.console.output in (None, "-") and not self.console.as_json
        with self.thinking():
            twins = self.game.twins()
        if on_screen:
            self.keyboard.write(GameReport(self.game, None, twins).opening(self.style))
        try:
            with self.thinking():
                return GameReport(self.game, self.game.review(), twins, on_screen)
        except BoiteNoireError as error:
            self.console.tell(self.say("review.missing", cause=message_of(error)))
            return GameReport(self.game, None, twins, on_screen)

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
        sharing = Sharing(game.box, game.board, game.shots[: game.given])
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
        self.saved = other
        self.welcome()

    def _cells(self, text: str) -> Board:
        # "1,1-1,8" may mean a whole row.
        if not re.match(r"\W*\d", text) or re.search(r",\s*\d+\)?\s*[-–:>]", text):
            raise bad_input("cell_text", text=Line(1, text).shown)
        return cells_in([Line(1, text)], self.game.box.grid, id)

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


def typed_unseen(asked: Settings, console: Console, named: Named) -> tuple[Board, Settings]:
    """A second person types the balls, and the terminal does not show them."""
    while True:
        try:
            typed = tidy(getpass(console.say("play.hide") + " "))
            board, found = parse_board(typed, asked, named=named)
            return board, settings_for(board, asked, found)
        except EOFError:
            raise bad_input("no_board") from None
        except InputError as error:
            console.tell(console.say(message_of(error)))


class Play(StrategyCommand):
    board = option("BOARD", str, None)
    resume = option("FILE", str, None)
    unique = flag()
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        keyboard = Keyboard(console)
        dialogue = PlayDialogue(self._game(console, keyboard), keyboard, self)
        if self.resume is None:
            dialogue.mention_unfinished()
        dialogue.run()

    def _game(self, console: Console, keyboard: Keyboard) -> Game:
        if self.resume is None:
            box, board, given = self._hidden(console, keyboard)
            coach = Coach(box, self.strategy)
            game = Game(box, board, coach_for=lambda _: coach)
            game.shots, game.given = given, len(given)
            return game
        game = resumed(self.resume, self.strategy)
        if self.board is not None or self.asked.over(game.box).box() != game.box:
            raise bad_input("resume_other", file=self.resume, box=game.box.description)
        return game

    def _hidden(self, console: Console, keyboard: Keyboard) -> tuple[Box, Board, Shots]:
        if self.board is None:
            box = self.asked_box(console, None if self.json else keyboard.ask)
            with console.thinking(self.time):
                return box, hide(box, self.seed, unique=self.unique), ()
        names: list[SharedPuzzle] = []
        if self.board == "-" and sys.stdin and sys.stdin.isatty():
            board, settings = typed_unseen(self.asked, console, names.append)
        else:
            board, settings = read_puzzle(
                self.board, self.asked, console.note, self.time, names.append
            )
        box = self.strategy.completing(settings).box()
        given = names[-1].shots[: names[-1].given] if names else ()
        if given and box != names[-1].box:
            raise bad_input("puzzle_other", box=names[-1].box.description)
        with console.thinking(self.time):
            if self.unique and has_twin(box, board):
                raise bad_input("has_twin")
        return box, board, given
