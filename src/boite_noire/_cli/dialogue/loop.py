"""What `play` and `assist` share: the prompt's loop, in which no slip or exit loses the game."""

import json
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, suppress
from typing import ClassVar

from boite_noire._base.errors import BoiteNoireError, InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._box.grid import shot_message
from boite_noire._cli.console import View
from boite_noire._cli.dialogue.commands import split_command, words_for
from boite_noire._cli.dialogue.keyboard import Keyboard
from boite_noire._cli.dialogue.saving import SaveFile, file_name, quoted, unfinished_game
from boite_noire._cli.hangup import interrupted_on_hangup
from boite_noire._formats.ports import typed_port
from boite_noire._formats.settings import json_stamp
from boite_noire._game.hints import Hint, why_hint
from boite_noire._game.saves import encode_game
from boite_noire._game.state import Game
from boite_noire._views.rules import rules_blocks
from boite_noire._views.style import table


class Dialogue(ABC):
    """A command `x` is the method `do_x`, and has its words and its help in the catalogues."""

    NAME: ClassVar[str]
    COMMANDS: ClassVar[tuple[str, ...]]
    TAKE_VALUES: ClassVar[tuple[str, ...]]

    def __init__(self, saved: SaveFile, keyboard: Keyboard, seconds: float) -> None:
        self.saved, self.keyboard, self.console = saved, keyboard, keyboard.console
        self.seconds, self.say, self.style = seconds, self.console.say, keyboard.style
        self._unsaved = False

    @property
    def game(self) -> Game:
        return self.saved.game

    @property
    def files(self) -> list[str]:
        """Those that the report must not replace, besides the command's inputs."""
        return [self.saved.file] if self.saved.file else []

    @abstractmethod
    def welcome(self) -> None: ...

    @abstractmethod
    def prompt(self) -> str | None:
        """None once the game is over."""

    @abstractmethod
    def plain_line(self, line: str) -> None:
        """Act on a line that starts with no command."""

    @abstractmethod
    def result(self) -> View | None:
        """None if all is said."""

    def no_line(self) -> bool:
        """Told of an empty line, `quit` or the end of input. Returns whether that ends the game."""
        return False

    def run(self) -> None:
        with interrupted_on_hangup():
            try:
                self.welcome()
                while (prompt := self.prompt()) is not None:
                    try:
                        self._obey(self.keyboard.ask(prompt))
                    except EOFError:
                        if not self.no_line():
                            raise
                    self.keep()
                self.keyboard.write("\n")
                result = self.result()
            except EOFError:
                if unsaved := self._leave():
                    raise unsaved from None
                return
            except BaseException:
                self._leave()
                raise
        if result:
            self.console.deliver(result, *self.files)
        self.saved.finish()

    def mention_unfinished(self) -> None:
        if file := unfinished_game(assisted=self.game.hidden is None):
            self.console.tell(self.say("play.unfinished", file=file))
            self.console.tell(self.say(f"{self.NAME}.resume", file=quoted(file)))

    def keep(self) -> None:
        """Save any new move. It is mentioned only if something went wrong, and then once."""
        if not self.saved.is_behind:
            return
        try:
            if moved := self.saved.keep():
                self.keyboard.show(self._moved(moved))
            self._unsaved = False
        except InputError as error:
            if not self._unsaved:
                self.keyboard.show(self.style.paragraph("play.at_risk", cause=message_of(error)))
            self._unsaved = True

    def show(self, *blocks: list[str]) -> None:
        """A move is saved before its result is seen."""
        self.keep()
        self.keyboard.show(*blocks)

    def thinking(self) -> AbstractContextManager[object]:
        """For one question. Nothing may be shown meanwhile, since a bar may be."""
        return self.console.thinking(self.seconds)

    def tell(self, key: str, /, **values: object) -> None:
        self.show(self.style.paragraph(key, **values))

    def complain(self, error: BoiteNoireError) -> None:
        self.show(self.style.sentences([Message("play.slip", cause=message_of(error))]))

    def shot_lines(self) -> list[str]:
        return [self.say(shot_message(shot)) for shot in self.game.shots]

    def why(self, text: str) -> Hint:
        """`text` may name a port to compare with."""
        game = self.game
        other = typed_port(text, game.box.grid) if text else None
        if text and not other:
            raise bad_input("why_port", last=game.box.grid.ports[-1])
        with self.thinking():
            return why_hint(game.coach, game.shots, other)

    def do_history(self) -> None:
        self.show(self.shot_lines() or self.style.paragraph("play.no_shots"))

    def do_save(self, name: str) -> None:
        first, _, rest = name.partition(" ")
        if rest and split_command(first, ("as",)) == ("as", ""):
            name = rest.strip()
        moved = self.saved.save(file_name(name) if name else None)
        self.show([*self._moved(moved), *self.where_saved()])

    def do_quit(self) -> None:
        raise EOFError

    def do_rules(self) -> None:
        self.show(*rules_blocks(self.game.box.rules, self.style))

    def do_help(self) -> None:
        rows = {}
        for command in self.COMMANDS:
            value = self.say(f"value.{command}") if command in self.TAKE_VALUES else ""
            name = f"  {words_for(command, self.say)[0]} {value}"
            rows[name] = self.say(f"{self.NAME}_help.{command}")
        self.show(
            self.style.paragraph(f"{self.NAME}_help.about"),
            table(rows),
            self.style.paragraph("rim.legend"),
        )

    def _obey(self, line: str) -> None:
        if not line:
            self.no_line()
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

    def where_saved(self) -> list[str]:
        file = self.saved.file or ""
        resume = self.say(f"{self.NAME}.resume", file=quoted(file))
        return [self.say("play.saved", file=file), resume]

    def _moved(self, cause: InputError | None) -> list[str]:
        if cause is None:
            return []
        return self.style.paragraph("play.moved", file=self.saved.file, cause=message_of(cause))

    def _leave(self) -> InputError | None:
        """Returns the reason, if the game could not be saved."""
        unsaved = None
        try:
            lines = [*self._moved(self.saved.keep()), *self.where_saved()]
            file = self.saved.file
        except InputError as error:
            lines = [self.say("play.unsaved", cause=message_of(error)), encode_game(self.game)]
            file, unsaved = None, error
        # The terminal may be gone.
        with suppress(InputError, OSError):
            self.keyboard.show(lines)
            # Deduction that gives up has already delivered the one JSON object.
            if self.console.as_json and not self.console.has_delivered:
                state = {"shots": self.game.shots, "ending": None, "saved": file}
                self.console.write(json.dumps(json_stamp(self.game.box) | state) + "\n")
        return unsaved
