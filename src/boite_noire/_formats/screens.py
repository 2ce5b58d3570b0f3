"""Emacs's screen: a grid with its results round the rim, where only their place tells the port."""

import re
from collections import Counter
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import LONGEST_SIDE, Cell, Grid, Shot
from boite_noire._box.rules import rule_set
from boite_noire._formats.lines import Line
from boite_noire._formats.settings import Settings

ROW = re.compile(r"\s*+(\d{1,3}|[HR]|)\s*+((?:[-.·OoXx*] )+[-.·OoXx*])\s*+(\d{1,3}|[HR]|)\s*")


class Screen(NamedTuple):
    lines: set[int]
    """Their numbers."""
    balls: list[Cell]
    shots: list[Shot]
    settings: Settings


def read_screen(lines: list[Line]) -> Screen | None:
    """None if the lines hold no grid with results round it."""
    rows = {line: row for line in lines if (row := ROW.fullmatch(line.text.expandtabs()))}
    if not 1 < len(rows) <= LONGEST_SIDE or max(rows).number - min(rows).number >= len(rows):
        return None
    beside = min(rows).number - 1, max(rows).number + 1
    near = [line for line in lines if line.number in beside]
    edges = {line: line.text.split() for line in near if re.fullmatch(r"[\dHR\s]+", line.text)}
    counts = Counter(label for labels in edges.values() for label in labels)
    counts.update(label for row in rows.values() for label in row.group(1, 3) if label)
    model = rows[min(rows)]
    width = len(model[2].split())
    # Numbers that head the columns or name the ports are no results.
    numbered = "0" in counts or [*map(str, range(1, width + 1))] in edges.values()
    if not (re.search("[HR]", "".join(counts)) or (2 in counts.values() and not numbered)):
        return None
    for line in near:
        if "- -" in line.text:
            raise line.refused(bad_input("rim_place", text=line.shown))
    grid, at = Grid.of((len(rows), width)), 0
    ports: dict[str, list[int]] = {}
    own = sorted([*rows, *edges])
    for line in own:
        if row := rows.get(line):
            at, fits = at + 1, row.span(2) == model.span(2)
            labels = {(at, 0): row[1], (at, grid.columns + 1): row[3]}
        else:
            # A result of two digits ends at its column.
            text, side = f" {line.text.expandtabs()} "[model.start(2) :], at and at + 1
            ends = enumerate(re.findall("..", text)[: grid.columns], 1)
            labels = {(side, i): end.lstrip() for i, end in ends}
            fits = "".join(labels.values()) == "".join(edges[line])
        if not fits:
            raise line.refused(bad_input("rim_place", text=line.shown))
        for square, label in labels.items():
            ports.setdefault(label, []).append(grid.port_at[square])
    shots: list[Shot] = [(port, None) for port in ports.pop("H", [])]
    shots += [(port, port) for port in ports.pop("R", [])]
    settings = Settings(rule_set("classic"), grid)
    for label in filter(None, ports):
        if len(ports[label]) != 2:
            raise bad_input("rim_pair", label=label)
        shots.append((min(ports[label]), max(ports[label])))
    # Once a game is over, "o" is a ball that was missed, and "X" a wrong guess.
    marks = "".join(row[2][::2] for row in rows.values())
    shown = "Oo*" if "o" in marks else "OXx*"
    balls = [cell for cell, mark in zip(grid.cells, marks, strict=True) if mark in shown]
    return Screen(
        {line.number for line in own}, balls, sorted(shots, key=lambda shot: shot[0]), settings
    )
