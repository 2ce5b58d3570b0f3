"""The terminal: results to standard output or a file, everything else to standard error."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from io import TextIOWrapper
from typing import TYPE_CHECKING, Any, Protocol, cast

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._base.language import Language, Message
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._cli.outputs import FORMATS, ending_of, require_not_input
from boite_noire._formats.files import descriptor_named, reason, write_file
from boite_noire._views.style import Style

if TYPE_CHECKING:
    from tqdm import tqdm


PLAIN = str.maketrans(
    "─│└┘┌┐├┤┴┬┼═║╚╝╔╗╠╣╩╦╬┄┆→←↑↓↔↕●·×█▏\u00a0\u202f’…",
    "-|+++++++++=##########~:><^vRRO.x#|  '.",
)
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel takes UTF-8 for the local code page."""


class View(Protocol):
    def json(self) -> dict[str, object]: ...

    def text(self, style: Style) -> str: ...


class Table(View, Protocol):
    def sheet(self, say: Language) -> str:
        """As CSV."""


class Console:
    def __init__(
        self,
        say: Language,
        as_json: bool = False,
        output: str | None = None,
        inputs: Iterable[str] = (),
    ) -> None:
        """No result replaces one of the `inputs`."""
        self.say, self.as_json, self.output = say, as_json, output
        self._kept = list(inputs)
        self.has_delivered = False

    def tell(self, text: str, end: str = "\n") -> None:
        print(printable(text, sys.stderr.encoding), end=end, file=sys.stderr, flush=True)

    @property
    def can_ask(self) -> bool:
        return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()

    def ask(self, question: str) -> str:
        self.tell(question, end=" ")
        answer = sys.stdin.buffer.readline()
        if not answer:
            self.tell("")
            raise EOFError
        return answer.decode(errors="replace").strip()

    def note(self, note: Message) -> None:
        self.tell(harmless(self.say(note)))

    @property
    def style(self) -> Style:
        """That of standard output."""
        if not sys.stdout.isatty():
            return Style(self.say)
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        if colour and sys.platform == "win32":
            from colorama import just_fix_windows_console

            just_fix_windows_console()
        return Style(self.say, colour, max(40, shutil.get_terminal_size().columns))

    def show(self, view: View) -> None:
        self.write(json.dumps(view.json()) + "\n" if self.as_json else view.text(self.style))

    def write(self, text: str) -> None:
        try:
            sys.stdout.write(printable(text, sys.stdout.encoding))
            sys.stdout.flush()
        except OSError as error:
            # Otherwise Python flushes again on exit, and complains.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                place = self.say("place.stdout")
                raise bad_input("unwritable", file=place, reason=reason(error)) from None

    def deliver(self, view: View, *kept: str, as_sheet: bool = False) -> None:
        """Show a result or save it, as `--output` and `--json` ask, sparing these files too."""
        self._kept += kept
        self.has_delivered = True
        usual = ".json" if self.as_json else ".csv" if as_sheet else ""
        if self.output is None or self.output == "-" or descriptor_named(self.output) == 1:
            if usual == ".csv" and not sys.stdout.isatty():
                cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
                self.write(self._written(view, usual))
            elif usual == ".csv":
                self.write(cast(Table, view).sheet(self.say))
            else:
                self.show(view)
            return
        ending = self.ending if self.ending in FORMATS else usual
        self.save(self.output, self._written(view, ending))
        if self.as_json:
            self.show(view)

    @property
    def ending(self) -> str:
        return ending_of(self.output)

    def _written(self, view: View, ending: str) -> str:
        """As a file of that ending holds it."""
        if ending == ".json":
            return json.dumps(view.json()) + "\n"
        if ending == ".csv":
            return BYTE_ORDER_MARK + cast(Table, view).sheet(self.say)
        text = view.text(Style(self.say))
        if ending:
            from boite_noire._views.web_page import as_web_page

            return as_web_page(text, self.say)
        return text

    def save(self, output: str, text: str) -> None:
        """A text that cannot be saved is shown, so that it is not lost."""
        try:
            require_not_input(output, self._kept)
            write_file(output, text.encode(errors="replace"))
        except InputError as error:
            self.write(text)
            raise bad_input("shown_instead", cause=message_of(error)) from None
        self._kept.append(output)
        self.note(Message("note.written", file=output))

    @contextmanager
    def progress(
        self, unit: str, total: int | None = None, delay: float = 0
    ) -> Iterator["Progress"]:
        with closing(Progress(self.say(unit), total, delay)) as progress:
            progress.advance(0)
            yield progress

    @contextmanager
    def thinking(self, seconds: float, unit: str | None = None) -> Iterator["Progress"]:
        """Limit deduction, and once it is slow show that it is alive."""

        def pulse() -> None:
            progress.advance(0)
            progress.remark(f"{self.say(limit.stage)}," if limit.stage else "")

        limit = TimeLimit(seconds, pulse if sys.stderr.isatty() else None)
        progress = Progress(self.say(unit or "note.thinking"), None, 1, counts=bool(unit))
        with closing(progress), time_limit(limit):
            yield progress


class Progress:
    """A bar at a terminal, and nothing elsewhere. Quick work does not even load tqdm."""

    def __init__(self, unit: str, total: int | None, delay: float, counts: bool = True) -> None:
        self._unit, self._total, self.done = unit, total, 0
        self._layout = "{n} " * counts + "{unit} [{elapsed}]"
        self._due = time.monotonic() + delay if sys.stderr.isatty() else float("inf")
        self._bar: tqdm[Any] | None = None

    def advance(self, steps: int) -> None:
        self.done += steps
        if self._bar is not None:
            if steps and self._bar.desc:
                self._bar.set_description_str("", refresh=False)
            self._bar.update(steps)
        elif time.monotonic() >= self._due:
            from tqdm import tqdm

            meter = "{percentage:3.0f}%|{bar}| {n}/{total} {unit} [{elapsed}<{remaining}]"
            layout = "{desc}" + (meter if self._total else self._layout)
            self._bar = tqdm(
                total=self._total,
                initial=self.done,
                unit=self._unit,
                bar_format=layout,
                leave=False,
                miniters=0,
            )

    def remark(self, text: str) -> None:
        """Shown beside the bar until it next moves."""
        if text and self._bar is not None and self._bar.desc != f"{text} ":
            self._bar.set_description_str(f"{text} ")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def harmless(text: str) -> str:
    """A message may quote the name of a file, which must not steer the terminal."""
    return "".join(
        c if c == "\n" or c.isprintable() or c in "\xa0\u202f" else ascii(c)[1:-1] for c in text
    )


def printable(text: str, encoding: str) -> str:
    """The text as it is, or in plain characters for a terminal that lacks ours."""
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(PLAIN).encode(encoding, "replace").decode(encoding)
    return text
