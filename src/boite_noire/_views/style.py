"""The language and colours of a text, and the pieces that several texts share."""

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from boite_noire._base.language import Language, Message, count_of
from boite_noire._box.grid import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Cell,
    Grid,
    Shot,
    cell_name,
    shot_message,
)

PENS = {"heading": "1", "faint": "2", "ball": "1;33", "ray": "36", "turn": "1;35"}
ARROWS = {EAST: "→", WEST: "←", NORTH: "↑", SOUTH: "↓"}
WIDTH, GAP = 80, 4


@dataclass(frozen=True)
class Style:
    say: Language
    colour: bool = False
    width: int = WIDTH

    def paint(self, text: str, pen: str) -> str:
        """`pen` is a name in PENS or an ANSI code. Colour never says what the text does not."""
        return f"\x1b[{PENS.get(pen, pen)}m{text}\x1b[0m" if self.colour and pen else text

    def heading(self, name: str) -> str:
        return self.paint(self.say(f"heading.{name}"), "heading")

    def paragraph(self, key: str, /, **values: object) -> list[str]:
        return self.sentences([Message(key, **values)])

    def sentences(self, messages: Iterable[Message]) -> list[str]:
        """Each on lines of its own, broken neither in a number nor before French punctuation."""
        text = "\n".join(map(self.say, messages))
        return [
            wrapped.replace("\0", " ")
            for line in re.sub(r" (?=[:;?!%»])|(?<=«) |(?<=\d) (?=\d{3}\b)", "\0", text).split("\n")
            for wrapped in textwrap.wrap(
                line, self.width - 1, subsequent_indent=hanging(line), break_on_hyphens=False
            )
        ]

    def cells(self, cells: Iterable[Cell]) -> str:
        return " ".join(map(cell_name, sorted(cells))) or self.say("word.none")

    def amount(self, count: int, exact: bool) -> str:
        """A number of boards; an estimate keeps three digits and says what it is."""
        return (
            self.say.number(count)
            if exact
            else self.say("number.plain", value=count_of(count, exact))
        )

    def history(self, shots: Sequence[Shot], remarks: list[str] | None = None) -> list[str]:
        """A remark is written as a comment, so that the lines read back as shots."""
        lines = [self.say(shot_message(shot)) for shot in shots]
        if remarks:
            width = max(map(len, lines))
            lines = [
                f"{line:{width}}  {self.paint(f'# {remark}', 'faint')}" if remark else line
                for line, remark in zip(lines, remarks, strict=True)
            ]
        return [self.heading("shots"), *lines]

    def exercise_grid(self, grid: Grid, board: frozenset[Cell]) -> list[str]:
        """The exercise's layout: ports, a border of `**`, and `BI` for a ball."""
        width = max(2, len(str(grid.ports[-1])))

        def mark(row: int, column: int) -> str:
            near = min(max(row, 0), grid.rows + 1), min(max(column, 0), grid.columns + 1)
            if near != (row, column):
                on_axis = 1 <= row <= grid.rows or 1 <= column <= grid.columns
                return f"{grid.port_at[near] if on_axis else 0:>{width}}"
            if near not in grid:
                return self.paint(f"{'**':>{width}}", "faint")
            return self.paint(f"{'BI':>{width}}", "ball") if near in board else f"{0:>{width}}"

        return [
            " ".join(mark(row, column) for column in range(-1, grid.columns + 3))
            for row in range(-1, grid.rows + 3)
        ]


def hanging(line: str) -> str:
    """The indent that keeps the point of a list clear of its dash or letter."""
    point = re.match(r" *(-|[a-z]+\)) ", line)
    return " " * point.end() if point else ""


def framed(
    grid: Grid,
    width: int,
    inside: Callable[[Cell], str],
    label: Callable[[int, str], str],
    gates: dict[int, str],
) -> list[str]:
    """A box with its ports around it; every line has the same printed length.

    `inside` gives `width` characters a cell, `label` may paint a port's padded number, and `gates`
    holds a character to draw in the frame at some ports.
    """
    margin = len(str(grid.ports[-1]))
    columns = range(1, grid.columns + 1)

    def numbers(row: int) -> str:
        ports = (grid.port_at[row, column] for column in columns)
        labels = (label(port, f"{port:>{width - 1}}".ljust(width)) for port in ports)
        return " " * (margin + 2) + "".join(labels) + " " * (margin + 2)

    def edge(row: int, left: str, right: str) -> str:
        marks = ("─" * (width - 2) + gates.get(grid.port_at[row, c], "─") + "─" for c in columns)
        return " " * (margin + 1) + left + "".join(marks) + right + " " * (margin + 1)

    def line(row: int) -> str:
        west, east = grid.port_at[row, 0], grid.port_at[row, grid.columns + 1]
        cells = "".join(inside((row, column)) for column in columns)
        return (
            f"{label(west, f'{west:>{margin}}')} {gates.get(west, '│')}{cells}"
            f"{gates.get(east, '│')} {label(east, f'{east:<{margin}}')}"
        )

    body = [line(row) for row in range(1, grid.rows + 1)]
    return [
        numbers(0),
        edge(0, "┌", "┐"),
        *body,
        edge(grid.rows + 1, "└", "┘"),
        numbers(grid.rows + 1),
    ]


def printed_width(text: str) -> int:
    return len(re.sub("\x1b\\[[0-9;]*m", "", text))


def side_by_side(panels: Sequence[list[str]], room: int) -> list[list[str]]:
    """Bands of panels of one height, as many across as there is room for."""
    width = GAP + max((printed_width(line) for panel in panels for line in panel), default=0)
    across = max(1, (room + GAP) // width)
    return [
        [
            "".join(line + " " * (width - printed_width(line)) for line in lines)
            for lines in zip(*panels[i : i + across], strict=True)
        ]
        for i in range(0, len(panels), across)
    ]


def table(facts: dict[str, str]) -> list[str]:
    width = max(map(len, facts))
    return [f"{label:{width}}  {fact}" for label, fact in facts.items()]


def page(*blocks: list[str]) -> str:
    return (
        "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks if block) + "\n"
    )
