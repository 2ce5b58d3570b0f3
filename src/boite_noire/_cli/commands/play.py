"""The `play` command: which game to play, and whether another puzzle follows it."""

import sys
from contextlib import closing, suppress
from getpass import getpass
from itertools import count

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots
from boite_noire._cli.choosing import Choosing
from boite_noire._cli.command import THINKING_TIME
from boite_noire._cli.console import Console
from boite_noire._cli.dialogue.commands import split_command
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.play import PlayDialogue, resumed
from boite_noire._cli.dialogue.saving import SaveFile
from boite_noire._cli.dialogue.series import Supply, command_for
from boite_noire._cli.options import flag, option
from boite_noire._cli.setup import StrategyCommand
from boite_noire._formats.boards import BoardRead, board_to_hide, parse_board, settings_for
from boite_noire._formats.files import tidy
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import SharedPuzzle
from boite_noire._game.coach import Coach
from boite_noire._game.dealing import has_twin, hide
from boite_noire._game.puzzles import Choice, chosen_puzzles
from boite_noire._game.saves import game_from
from boite_noire._game.state import Game
from boite_noire._solver.loop import seed_or_new


def new_game(coach: Coach, board: Board, given: Shots) -> Game:
    return game_from(SharedPuzzle(coach.box, board, given, given=len(given)), lambda _: coach)


def wants_another(keyboard: Keyboard) -> bool:
    keyboard.write("\n")
    with suppress(EOFError):
        while True:
            keyboard.show(keyboard.style.paragraph("series.offer"))
            line = keyboard.ask(">")
            if (command := split_command(line, ("next", "quit"))[0]) or not line:
                return command == "next"
    return False


def typed_unseen(asked: Settings, console: Console) -> BoardRead:
    """A second person types the balls, and the terminal does not show them."""
    while True:
        try:
            typed = tidy(getpass(console.say("play.hide") + " "))
            board, found, shared = parse_board(typed, asked)
            return BoardRead(board, settings_for(board, asked, found), shared)
        except EOFError:
            raise bad_input("no_board") from None
        except InputError as error:
            console.tell(console.say(message_of(error)))


class Play(Choosing, StrategyCommand):
    board = option("BOARD", str, None)
    resume = option("FILE", str, None)
    unique = flag()
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        keyboard = Keyboard(console)
        if any(self.choice):
            self._play_series(keyboard)
            return
        saved = SaveFile(self._game(console, keyboard), self.resume)
        dialogue = PlayDialogue(saved, keyboard, self.strategy, self.time)
        if self.resume is None:
            dialogue.mention_unfinished()
        dialogue.run()
        if dialogue.sitting and dialogue.game.ending and not self._reports:
            following = Choice().following(dialogue.sitting.choice.level)
            command = command_for(dialogue.game.box, following)
            keyboard.write(f"\n{console.say('series.command', command=command)}\n")

    @property
    def _reports(self) -> bool:
        """A report is of one game, so no other follows."""
        return self.json or self.output is not None

    def _play_series(self, keyboard: Keyboard) -> None:
        if self.board is not None or self.resume is not None:
            raise bad_input("choice_other")
        console, box = keyboard.console, self.asked_box(keyboard.console, None)
        coach = Coach(box, self.strategy)
        puzzles = chosen_puzzles(box, self.choice, seed_or_new(self.seed))
        with closing(Supply(puzzles)) as supply:
            for number in count():
                with console.thinking(self.time):
                    puzzle = supply.take()
                choice = Choice(puzzle.level, self.technique, puzzle.day)
                saved = SaveFile(new_game(coach, puzzle.board, puzzle.shots))
                dialogue = PlayDialogue(saved, keyboard, self.strategy, self.time, choice)
                if number == 0:
                    dialogue.mention_unfinished()
                if not self._reports:
                    supply.prepare()
                dialogue.run()
                if self._reports or not (dialogue.game.ending and wants_another(keyboard)):
                    return

    def _game(self, console: Console, keyboard: Keyboard) -> Game:
        if self.resume is None:
            box, board, given = self._hidden(console, keyboard)
            return new_game(Coach(box, self.strategy), board, given)
        game = resumed(self.resume, self.strategy)
        if self.board is not None or self.asked.over(game.box).box() != game.box:
            raise bad_input("resume_other", file=self.resume, box=game.box.description)
        return game

    def _hidden(self, console: Console, keyboard: Keyboard) -> tuple[Box, Board, Shots]:
        if self.board is None:
            box = self.asked_box(console, None if self.json else keyboard.ask)
            with console.thinking(self.time):
                return box, hide(box, self.seed, unique=self.unique), ()
        if self.board == "-" and sys.stdin and sys.stdin.isatty():
            board, settings, shared = typed_unseen(self.asked, console)
        else:
            board, settings, shared = board_to_hide(self.board, self.asked, console.note, self.time)
        box = self.strategy.completing(settings).box()
        given = shared.shots[: shared.given] if shared else ()
        if shared and given and box != shared.box:
            raise bad_input("puzzle_other", box=shared.box.description)
        with console.thinking(self.time):
            if self.unique and has_twin(box, board):
                raise bad_input("has_twin")
        return box, board, given
