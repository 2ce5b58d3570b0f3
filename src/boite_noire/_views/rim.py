"""What the rim shows of some shots, whatever draws it."""

from typing import NamedTuple

from boite_noire._base.language import Language
from boite_noire._box.grid import Grid, Shot, Shots
from boite_noire._views.style import ARROWS, Style


class Gate(NamedTuple):
    label: str
    """The port's own result or, if it was not fired, the port whose ray came out there."""
    fired: bool
    arrival: bool
    """Another port's ray came out there."""
    reflected: bool = False


def result_of(shot: Shot, say: Language) -> str:
    """A letter, or the number of the exit."""
    entry, outcome = shot
    if outcome in (None, entry):
        return say("rim.reflected" if outcome else "rim.absorbed")
    return str(outcome)


def rim_of(shots: Shots, say: Language) -> dict[int, Gate]:
    """For each port that a ray touched, in rising order."""
    arrivals = {end: entry for entry, end in shots if end and end != entry}
    gates = {port: Gate(str(entry), False, True) for port, entry in arrivals.items()}
    for entry, end in shots:
        gates[entry] = Gate(result_of((entry, end), say), True, entry in arrivals, end == entry)
    return dict(sorted(gates.items()))


def arrows_of(grid: Grid, shots: Shots, style: Style) -> dict[int, str]:
    """For a terminal's frame: which way rays crossed each of those ports."""
    arrows = {}
    for port, gate in rim_of(shots, style.say).items():
        down, right = grid.start(port)[1]
        if not gate.fired:
            arrows[port] = ARROWS[-down, -right]
        elif gate.arrival or gate.reflected:
            arrows[port] = "↕" if down else "↔"
        else:
            arrows[port] = ARROWS[down, right]
    return {port: style.paint(arrow, "ray") for port, arrow in arrows.items()}
