"""The options that commands share. Each class adds some to those of the one before."""

from abc import ABC, abstractmethod

from boite_noire._base.hardware import usable_cores
from boite_noire._base.language import LANGUAGES
from boite_noire._box.rules import RULE_SETS, rule_set
from boite_noire._cli.console import Console
from boite_noire._cli.options import flag, option
from boite_noire._cli.values import language, seconds, whole_number
from boite_noire._formats.settings import Settings, parse_balls, parse_size

THINKING_TIME = option("SECONDS", seconds, 600.0, about="thinking")
JOBS = option("N", whole_number("--jobs", 1, 1024), usable_cores())


class Command(ABC):
    output: str | None = None
    json = flag()
    lang = option("|".join(LANGUAGES), language, None)

    @abstractmethod
    def run(self, console: Console) -> None: ...


class GridCommand(Command):
    rules = option("|".join(RULE_SETS), rule_set, None)
    size = option("ROWSxCOLS", parse_size, None)
    balls: range | None = None
    output = option("FILE", str, None)

    @property
    def asked(self) -> Settings:
        return Settings(self.rules, self.size, self.balls)


class PuzzleCommand(GridCommand):
    balls = option("N|LOW-HIGH", parse_balls, None)
