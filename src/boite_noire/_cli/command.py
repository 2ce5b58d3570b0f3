"""The options that commands share. Each class adds some to those of the one before."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from boite_noire._base.hardware import usable_cores
from boite_noire._base.language import LANGUAGES
from boite_noire._box.rules import RULE_SETS, rule_set
from boite_noire._cli.console import Console
from boite_noire._cli.options import Declared, flag, option
from boite_noire._cli.values import language, seconds, whole_number
from boite_noire._formats.settings import Settings, parse_balls, parse_size

THINKING_TIME = option("SECONDS", seconds, 600.0, about="thinking")
JUDGING_TIME = option("SECONDS", seconds, 60.0, about="judging")
JOBS = option("N", whole_number("--jobs", 1, 1024), usable_cores())
PATHS = "FILE", "BOARD", "SHOTS"
"""The kinds of value that may name a file..."""
OUTPUTS = "output", "svg"
"""...and the options whose file is written."""


class Command(ABC):
    WRITES: ClassVar[tuple[str, ...]] = ".json", ".html", ".htm"
    """The endings that promise a format, of those that its `--output` may have."""
    output: str | None = None
    json = flag()
    lang = option("|".join(LANGUAGES), language, None)

    @abstractmethod
    def run(self, console: Console) -> None: ...

    def inputs(self) -> Iterator[str]:
        """Whatever its options may name as a file to read."""
        for name, value in vars(self).items():
            declared = getattr(type(self), name, None)
            if isinstance(declared, Declared) and name not in OUTPUTS:
                for item in value if isinstance(value, list) else [value]:
                    is_path = isinstance(item, str) and declared.metavar.startswith(PATHS)
                    yield from [item] if is_path else getattr(item, "files", ())


class GridCommand(Command):
    rules = option("|".join(RULE_SETS), rule_set, None)
    size = option("ROWSxCOLS", parse_size, None)
    balls: range | None = None
    output = option("FILE", str, None)

    @property
    def asked(self) -> Settings:
        return Settings(self.rules, self.size, self.balls)


class BoxCommand(GridCommand):
    balls = option("N|LOW-HIGH", parse_balls, None)
