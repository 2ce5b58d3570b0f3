"""What `play` and `assist` share: the prompt's loop, in which no slip or exit loses the game."""

import json
import signal
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import ClassVar

from boite_noire._base.errors import (
    BoiteNoireError,
    InputError,
    UnfinishedError,
    bad_input,
    message_of,
)
from boite_noire._base.language import Message
from boite_noire._box.grid import shot_message
from boite_noire._cli.console import View, is_same_file
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.saving import file_name, quoted, save_anywhere, save_as
from boite_noire._cli.dialogue.words import split_command, words_for
from boite_noire._formats.settings import json_stamp
from boite_noire._game.saves import encode_game
from boite_noire._game.state import Game
from boite_noire._views.style import table


@contextmanager
def interrupted_on_hangup() -> Iterator[None]:
    """A closed window or a polite kill counts as Ctrl-C, so that it too saves the game."""
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    before = {
        number: signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
        for number in numbers
        if signal.getsignal(number) is signal.SIG_DFL
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Dialogue(ABC):
    """A command `x` is the method `do_x`, and has its words and its help in the catalogues."""

    NAME: ClassVar[str]
    COMMANDS: ClassVar[tuple[str, ...]]
    TAKE_VALUES: ClassVar[tuple[str, ...]]

    def __init__(self, game: Game, keyboard: Keyboard, seconds: float, source: str | None) -> None:
        """`source` is the file that the game came from, which its report must not replace."""
        self.game, self.keyboard, self.console = game, keyboard, keyboard.console
        self.seconds, self.source = seconds, source
        self.say, self.style = self.console.say, keyboard.style
        self.file: str | None = None

    @abstractmethod
    def welcome(self) -> None: ...

    @abstractmethod
    def prompt(self) -> str | None:
        """None once the game is over."""

    @abstractmethod
    def plain_line(self, line: str) -> None:
        """Act on a line that starts with no command."""

    @abstractmethod
    def result(self) -> View: ...

    def run(self) -> None:
        try:
            with interrupted_on_hangup():
                self.welcome()
                while (prompt := self.prompt()) is not None:
                    self._obey(self.keyboard.ask(prompt))
                self.keyboard.write("\n")
                result = self.result()
        except EOFError:
            self._leave()
        except BaseException as error:
            # Deduction that gives up has already delivered its one JSON object.
            self._leave(delivered=isinstance(error, UnfinishedError))
            raise
        else:
            kept = (file for file in (self.file, self.source) if file)
            clash = next(
                (file for file in kept if is_same_file(file, self.console.output or "")), None
            )
            self.console.deliver(result, clash)

    def thinking(self) -> AbstractContextManager[object]:
        """For one question. Nothing may be shown meanwhile, since a bar may be."""
        return self.console.thinking(self.seconds)

    def tell(self, key: str, /, **values: object) -> None:
        self.keyboard.show(self.style.paragraph(key, **values))

    def complain(self, error: BoiteNoireError) -> None:
        self.keyboard.show(self.style.sentences([Message("play.slip", cause=message_of(error))]))

    def shot_lines(self) -> list[str]:
        return [self.say(shot_message(shot)) for shot in self.game.shots]

    def do_history(self) -> None:
        self.keyboard.show(self.shot_lines() or self.style.paragraph("play.no_shots"))

    def do_save(self, name: str) -> None:
        game, (first, _, rest) = self.game, name.partition(" ")
        if rest and split_command(first, ("as",)) == ("as", ""):
            name = rest.strip()
        self.file = save_as(game, file_name(name)) if name else save_anywhere(game, self.file)
        self.keyboard.show(self._saved())

    def do_quit(self) -> None:
        raise EOFError

    def do_help(self) -> None:
        rows = {}
        for command in self.COMMANDS:
            value = self.say(f"value.{command}") if command in self.TAKE_VALUES else ""
            name = f"  {words_for(command, self.say)[0]} {value}"
            rows[name] = self.say(f"{self.NAME}_help.{command}")
        self.keyboard.show(
            self.style.paragraph(f"{self.NAME}_help.about"),
            table(rows),
            self.style.paragraph("rim.legend"),
        )

    def _obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        command, rest = split_command(line, self.COMMANDS)
        try:
            if command is None:
                self.plain_line(line)
            elif command in self.TAKE_VALUES:
                getattr(self, f"do_{command}")(rest)
            elif rest.strip(" .!") and command != "help":
                raise bad_input("typed_alone", word=line.removesuffix(rest).strip())
            else:
                getattr(self, f"do_{command}")()
        except BoiteNoireError as error:
            self.complain(error)

    def _saved(self) -> list[str]:
        file = self.file or ""
        resume = self.say(f"{self.NAME}.resume", file=quoted(file))
        return [self.say("play.saved", file=file), resume]

    def _leave(self, *, delivered: bool = False) -> None:
        try:
            self.file = save_anywhere(self.game, self.file)
            lines = self._saved()
        except InputError as error:
            self.file = None
            lines = [self.say("play.unsaved", cause=message_of(error)), encode_game(self.game)]
        # The terminal may be gone.
        with suppress(InputError, OSError):
            self.keyboard.show(lines)
            if self.console.as_json and not delivered:
                state = {"shots": self.game.shots, "ending": None, "saved": self.file}
                self.console.write(json.dumps(json_stamp(self.game.puzzle) | state) + "\n")
