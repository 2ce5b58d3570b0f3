"""A ray in the terminal's characters: its line through the cells, and its arrows in the frame."""

from collections import defaultdict

from boite_noire._box.grid import EAST, NORTH, SOUTH, WEST, Cell, Heading
from boite_noire._box.rules import Action
from boite_noire._box.tracer import Ray
from boite_noire._views.style import Style

SIDES = {NORTH: "n", EAST: "e", SOUTH: "s", WEST: "w"}
JOINTS = {"ew": "─", "ns": "│", "en": "└", "nw": "┘", "es": "┌", "sw": "┐"}
JOINTS |= {"ens": "├", "nsw": "┤", "enw": "┴", "esw": "┬", "ensw": "┼"}


def opposite(heading: Heading) -> Heading:
    return -heading[0], -heading[1]


def strokes(ray: Ray, width: int, style: Style) -> dict[Cell, str]:
    """`width` characters for each cell that the ray crosses."""
    sides, last = defaultdict[Cell, set[str]](set), ray.steps[-1]
    for step in ray.steps[1:]:
        sides[step.cell].add(SIDES[opposite(step.heading)])
        if step.action is not Action.REFLECT:
            sides[step.cell].add(SIDES[step.action.steer(step.heading)])
    turns = {step.cell for step in ray.turns}

    def stroke(cell: Cell, here: set[str]) -> str:
        if cell == last.cell and last.action is Action.REFLECT:
            joint = style.paint("R", "turn")
        else:
            joint = style.paint(JOINTS["".join(sorted(here))], "turn" if cell in turns else "ray")
        west, east = ("─" if side in here else " " for side in "we")
        return style.paint(west * (width - 2), "ray") + joint + style.paint(east, "ray")

    return {cell: stroke(cell, here) for cell, here in sides.items()}
