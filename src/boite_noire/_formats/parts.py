"""What a text is found to hold, before anything is chosen from it."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

from boite_noire._base.errors import InputError
from boite_noire._box.grid import Cell, Grid, Shot
from boite_noire._formats.lines import Line
from boite_noire._formats.settings import Settings

T = TypeVar("T")


class Shown(NamedTuple):
    """A board, drawn or listed."""

    line: Line
    leaning: int
    """Above 0 if its heading calls it real, and below if a guess; 2 or -2 if in a sure word."""
    cells: list[Cell] | InputError
    grid: Grid | None = None
    """None for a list, whose cells are as they were written."""


class Fired(NamedTuple):
    """A line of shots."""

    line: Line
    shots: list[Shot] | InputError
    form: tuple[str, bool]
    """Its first word, and whether it holds several shots."""
    sure: bool
    """Every word in it is known."""
    run: int
    """A heading, a board or a count starts a new run."""
    headed: bool


class Count(NamedTuple):
    line: Line
    rays: int
    rank: int
    """2 for "Rays: 9", 1 for "9 rays", and 0 for a number alone on its line."""
    form: str


Part: TypeAlias = Shown | Fired | Count


@dataclass
class Sheet:
    said: Settings
    stamped: bool
    parts: list[Part] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)
    """What is left, besides headings and settings."""
    mentions: dict[Line, dict[str, str]] = field(default_factory=dict)
    """The settings that lines name, whether or not they were taken."""
    settings_lines: set[Line] = field(default_factory=set)
    clash: InputError | None = None
    """Two numbers of balls, which matter only if no real grid tells."""


def sound(value: T | InputError) -> T:
    """A part that cannot be read stops the reading only once it is needed."""
    if isinstance(value, InputError):
        raise value
    return value
