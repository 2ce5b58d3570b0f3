"""Rays through a known board, drawn for the terminal."""

from dataclasses import dataclass
from functools import cached_property

from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._box.grid import HEADINGS, Board, Cell, cell_name, shot_message
from boite_noire._box.rules import Action
from boite_noire._box.tracer import Ray, step_on
from boite_noire._formats.settings import json_stamp, stamp
from boite_noire._views.rim import arrows_of
from boite_noire._views.strokes import strokes
from boite_noire._views.style import Style, framed, page, side_by_side


@dataclass(frozen=True)
class Paths:
    box: Box
    board: Board
    rays: list[Ray]

    @cached_property
    def turning_cells(self) -> set[Cell]:
        """The empty cells that turn a ray that comes from some side."""
        rule = self.box.rules.in_cell
        return {
            cell
            for cell in set(self.box.grid.cells) - self.board
            if any(step_on(self.board, rule, cell, heading).turns for heading in HEADINGS)
        }

    def json(self) -> dict[str, object]:
        return json_stamp(self.box) | {
            "real": sorted(self.board),
            "shots": [ray.shot for ray in self.rays],
            "paths": [[step.cell for step in ray.steps[1:]] for ray in self.rays],
            "turns": [[step.cell for step in ray.turns] for ray in self.rays],
        }

    def text(self, style: Style) -> str:
        bands = side_by_side([self.panel(ray, style) for ray in self.rays], style.width)
        remarks = [story(ray, style.say) for ray in self.rays]
        return page(
            *bands,
            style.paragraph("trace.legend"),
            style.history([ray.shot for ray in self.rays], remarks),
            [style.paint(stamp(self.box), "faint")],
        )

    def panel(self, ray: Ray, style: Style) -> list[str]:
        grid, acting = self.box.grid, ray.acting_balls
        cell_width = 3 if grid.ports[-1] < 100 else 4
        line, gates = strokes([ray], cell_width, style), arrows_of(grid, (ray.shot,), style)

        def inside(cell: Cell) -> str:
            if cell in self.board:
                return style.paint(("(●)" if cell in acting else " ● ").rjust(cell_width), "ball")
            mark = " + " if cell in self.turning_cells else " · "
            return line.get(cell) or style.paint(mark.rjust(cell_width), "faint")

        def label(port: int, text: str) -> str:
            return style.paint(text, "heading" if port in gates else "faint")

        caption = style.paint(style.say(shot_message(ray.shot)), "heading")
        return [caption, *framed(grid, cell_width, inside, label, gates)]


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
