"""Rays through a known board, drawn for the terminal."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from boite_noire._base.language import Language
from boite_noire._box.grid import (
    EAST,
    HEADINGS,
    NORTH,
    SOUTH,
    WEST,
    Board,
    Cell,
    Heading,
    cell_name,
    shot_message,
)
from boite_noire._box.puzzle import Puzzle
from boite_noire._box.rules import Action
from boite_noire._box.tracer import Ray, step_on
from boite_noire._formats.settings import json_stamp, stamp
from boite_noire._views.style import ARROWS, Style, framed, page, printed_width

SIDES = {NORTH: "n", EAST: "e", SOUTH: "s", WEST: "w"}
JOINTS = {"ew": "─", "ns": "│", "en": "└", "nw": "┘", "es": "┌", "sw": "┐"}
JOINTS |= {"ens": "├", "nsw": "┤", "enw": "┴", "esw": "┬", "ensw": "┼"}
GAP = 4


def opposite(heading: Heading) -> Heading:
    return -heading[0], -heading[1]


@dataclass(frozen=True)
class Paths:
    puzzle: Puzzle
    board: Board
    rays: list[Ray]

    @cached_property
    def turning_cells(self) -> set[Cell]:
        """The empty cells that turn a ray that comes from some side."""
        rule = self.puzzle.rules.in_cell
        return {
            cell
            for cell in set(self.puzzle.grid.cells) - self.board
            if any(step_on(self.board, rule, cell, heading).turns for heading in HEADINGS)
        }

    def json(self) -> dict[str, object]:
        return json_stamp(self.puzzle) | {
            "real": sorted(self.board),
            "shots": [ray.shot for ray in self.rays],
            "paths": [[step.cell for step in ray.steps[1:]] for ray in self.rays],
            "turns": [[step.cell for step in ray.turns] for ray in self.rays],
        }

    def text(self, style: Style) -> str:
        panels = [self.panel(ray, style) for ray in self.rays]
        width = GAP + max(printed_width(line) for panel in panels for line in panel[:2])
        across = max(1, (style.width + GAP) // width)
        bands = [
            [
                "".join(line + " " * (width - printed_width(line)) for line in lines)
                for lines in zip(*panels[i : i + across], strict=True)
            ]
            for i in range(0, len(panels), across)
        ]
        remarks = [story(ray, style.say) for ray in self.rays]
        return page(
            *bands,
            style.paragraph("trace.legend"),
            style.history([ray.shot for ray in self.rays], remarks),
            [style.paint(stamp(self.puzzle), "faint")],
        )

    def panel(self, ray: Ray, style: Style) -> list[str]:
        grid, last = self.puzzle.grid, ray.steps[-1]
        cell_width = 3 if grid.ports[-1] < 100 else 4
        sides = defaultdict[Cell, set[str]](set)
        for step in ray.steps:
            sides[step.cell].add(SIDES[opposite(step.heading)])
            if step.action is not Action.REFLECT:
                sides[step.cell].add(SIDES[step.action.steer(step.heading)])
        turns, acting = {step.cell for step in ray.turns}, ray.acting_balls

        def inside(cell: Cell) -> str:
            if cell in self.board:
                return style.paint(("(●)" if cell in acting else " ● ").rjust(cell_width), "ball")
            if cell not in sides:
                mark = " + " if cell in self.turning_cells else " · "
                return style.paint(mark.rjust(cell_width), "faint")
            here = sides[cell]
            if cell == last.cell and last.action is Action.REFLECT:
                joint = style.paint("R", "turn")
            else:
                joint = style.paint(
                    JOINTS["".join(sorted(here))], "turn" if cell in turns else "ray"
                )
            west = ("─" if "w" in here else " ") * (cell_width - 2)
            return (
                style.paint(west, "ray") + joint + style.paint("─" if "e" in here else " ", "ray")
            )

        inward = ray.steps[0].heading
        gates = {ray.entry: ARROWS[inward]}
        if ray.outcome == ray.entry:
            gates[ray.entry] = "↔" if inward in (EAST, WEST) else "↕"
        elif ray.outcome is not None:
            gates[ray.outcome] = ARROWS[opposite(grid.start(ray.outcome)[1])]

        def label(port: int, text: str) -> str:
            return style.paint(text, "heading" if port in gates else "faint")

        painted = {port: style.paint(gate, "ray") for port, gate in gates.items()}
        caption = style.paint(style.say(shot_message(ray.shot)), "heading")
        return [caption, *framed(grid, cell_width, inside, label, painted)]


def story(ray: Ray, say: Language) -> str:
    """What happened to a ray, in a few words."""
    last, events = ray.steps[-1], []
    if ray.turns:
        events.append(
            say("trace.turns", cells=" ".join(cell_name(step.cell) for step in ray.turns))
        )
    if last.action in (Action.ABSORB, Action.REFLECT):
        key = "trace.absorbed" if last.action is Action.ABSORB else "trace.reflected"
        events.append(say(key, cells=" ".join(map(cell_name, sorted(last.balls)))))
    return ", ".join(events)
