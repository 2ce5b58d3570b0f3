"""Lines from a person: with editing at a terminal, and as they come through a pipe."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from boite_noire._cli.console import Console, printable
from boite_noire._formats.files import MOST_BYTES, decode, encoding_of, read_up_to, tidy
from boite_noire._views.style import Style, page

LONGEST_LINE = 100_000


def piped_lines() -> Iterator[str]:
    stream = sys.stdin.buffer
    for number, data in enumerate(iter(lambda: stream.readline(LONGEST_LINE), b"")):
        encoding = encoding_of(data)
        if number == 0 and (encoding is None or "\n".encode(encoding).count(0)):
            # A wide encoding cannot be cut at each byte 10.
            yield from decode(data + read_up_to(stream, MOST_BYTES)).splitlines()
            return
        if len(data) == LONGEST_LINE and not data.endswith(b"\n"):
            while (rest := stream.readline(LONGEST_LINE)) and not rest.endswith(b"\n"):
                pass
            data = data[:40] + b"..."
        yield from data.decode(encoding or "ascii", "replace").splitlines()


class Keyboard:
    """Both sides of a dialogue. With `--json` it is `aside`: on standard error, with no prompt."""

    def __init__(self, console: Console) -> None:
        self.console, self._aside = console, console.as_json
        self.style = Style(console.say) if self._aside else console.style
        self.at_terminal = bool(sys.stdin) and sys.stdin.isatty()
        self._lines = piped_lines() if sys.stdin and not self.at_terminal else iter(sys.stdin or ())
        self._editing = self.at_terminal and sys.stdout.isatty() and not self._aside
        if self.at_terminal:
            sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
        if self._editing:
            with suppress(ImportError):
                # Importing it is what gives `input` its editing keys and history.
                import readline  # noqa: F401

    def show(self, *blocks: list[str]) -> None:
        self.write(page(*blocks))

    def write(self, text: str) -> None:
        if self._aside:
            self.console.tell(text, end="")
        else:
            self.console.write(text)

    def ask(self, prompt: str) -> str:
        """Raises EOFError when there is no more input."""
        if self._editing:
            try:
                return tidy(input(printable(f"{prompt} ", sys.stdout.encoding))).strip()
            except (EOFError, KeyboardInterrupt):
                self.write("\n")
                raise
        if not self._aside:
            self.write(f"{prompt} ")
        line = next(self._lines, None)
        text = tidy(line or "").strip()
        if not self._aside and (line is None or not self.at_terminal):
            # No terminal echoes it, and a transcript should read like a dialogue.
            self.write("".join(filter(str.isprintable, text[:200].expandtabs(1))) + "\n")
        if line is None:
            raise EOFError
        return text
