"""Emacs's screen: a grid with its results round the rim, where only their place tells the port."""

import re
from collections import Counter
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import Grid, Shot
from boite_noire._box.rules import rule_set
from boite_noire._formats.lines import Line, Skipped
from boite_noire._formats.prose import is_prose, set_aside
from boite_noire._formats.settings import Settings

ROW = re.compile(r"\s*+(\d{1,3}|[HR]|)\s*+((?:[-.·OoXx*] )+[-.·OoXx*])\s*+(\d{1,3}|[HR]|)\s*")


class Screen(NamedTuple):
    rows: list[Line]
    """Without the rim."""
    shots: list[Shot]
    settings: Settings


def read_screen(lines: list[Line], asked: Settings, skipped: Skipped) -> Screen | None:
    """None if the lines hold no grid with results round it."""
    rows = {line: row for line in lines if (row := ROW.fullmatch(line.text.expandtabs()))}
    if len(rows) < 2:
        return None
    edges = {line: line.text.split() for line in lines if re.fullmatch(r"[\dHR\s]+", line.text)}
    counts = Counter(label for labels in edges.values() for label in labels)
    counts.update(label for row in rows.values() for label in row.group(1, 3) if label)
    (first, model), *_, (last, _) = rows.items()
    width = len(model[2].split())
    # Numbers that head the columns or name the ports are no results.
    numbered = "0" in counts or [*map(str, range(1, width + 1))] in edges.values()
    if not (re.search("[HR]", "".join(counts)) or (2 in counts.values() and not numbered)):
        return None
    grid, at = Grid.of((len(rows), width)), 0
    ports: dict[str, list[int]] = {}
    for line in lines:
        if row := rows.get(line):
            at, fits = at + 1, row.span(2) == model.span(2)
            labels = {(at, 0): row[1], (at, grid.columns + 1): row[3]}
        elif line in edges and abs(line.number - (first if line < first else last).number) == 1:
            # A result of two digits ends at its column.
            text, side = f" {line.text.expandtabs()} "[model.start(2) :], at and at + 1
            ends = enumerate(re.findall("..", text)[: grid.columns], 1)
            labels = {(side, i): end.lstrip() for i, end in ends}
            fits = "".join(labels.values()) == "".join(edges[line])
        else:
            set_aside(line, skipped)
            labels, fits = (
                {},
                at in (0, grid.rows)
                and is_prose(line.text)
                and bool(re.search(r"\w\w", line.text)),
            )
        if not fits:
            raise line.refused(bad_input("rim_place", text=line.shown))
        for square, label in labels.items():
            ports.setdefault(label, []).append(grid.port_at[square])
    shots: list[Shot] = [(port, None) for port in ports.pop("H", [])]
    shots += [(port, port) for port in ports.pop("R", [])]
    settings = asked.over(Settings(rule_set("classic"), grid))
    for label in filter(None, ports):
        if len(ports[label]) != 2:
            raise bad_input("rim_pair", label=label)
        shots.append((min(ports[label]), max(ports[label])))
    # Once a game is over, "o" is a ball that was missed, and "X" a wrong guess.
    over = str.maketrans("Xx", "--") if any("o" in row[2] for row in rows.values()) else {}
    inside = [Line(line.number, row[2].translate(over)) for line, row in rows.items()]
    return Screen(inside, sorted(shots, key=lambda shot: shot[0]), settings)
