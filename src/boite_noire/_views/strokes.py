"""Rays in the terminal's characters: their lines through the cells."""

from collections import defaultdict
from collections.abc import Sequence

from boite_noire._box.grid import EAST, NORTH, SOUTH, WEST, Cell, Heading
from boite_noire._box.rules import Action
from boite_noire._box.tracer import Ray
from boite_noire._views.style import Style

SIDES = {NORTH: "n", EAST: "e", SOUTH: "s", WEST: "w"}
JOINTS = {"ew": "─", "ns": "│", "en": "└", "nw": "┘", "es": "┌", "sw": "┐"}
JOINTS |= {"ens": "├", "nsw": "┤", "enw": "┴", "esw": "┬", "ensw": "┼"}


def opposite(heading: Heading) -> Heading:
    return -heading[0], -heading[1]


def strokes(rays: Sequence[Ray], width: int, style: Style) -> dict[Cell, str]:
    """`width` characters for each cell that the rays cross."""
    sides = defaultdict[Cell, set[str]](set)
    visits = [visit for ray in rays for visit in ray.steps[1:]]
    for visit in visits:
        sides[visit.cell].add(SIDES[opposite(visit.heading)])
        if visit.action is not Action.REFLECT:
            sides[visit.cell].add(SIDES[visit.action.steer(visit.heading)])
    turns = {visit.cell for visit in visits if visit.turns}
    reflections = {visit.cell for visit in visits if visit.action is Action.REFLECT}

    def stroke(cell: Cell, here: set[str]) -> str:
        if cell in reflections:
            joint = style.paint("R", "turn")
        else:
            joint = style.paint(JOINTS["".join(sorted(here))], "turn" if cell in turns else "ray")
        west, east = ("─" if side in here else " " for side in "we")
        return style.paint(west * (width - 2), "ray") + joint + style.paint(east, "ray")

    return {cell: stroke(cell, here) for cell, here in sides.items()}
