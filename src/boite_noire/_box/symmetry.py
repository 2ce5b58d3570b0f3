"""The rotations and mirrors of a grid that carry a board's answers along with it."""

from functools import cache
from itertools import product

from boite_noire._box.box import Box
from boite_noire._box.grid import Shots, code_of
from boite_noire._box.rules import Action, Rule, Spot, at_port

SPOTS = {(spot.ahead, spot.left): spot for spot in Spot}
MIRRORED = {Action.LEFT: Action.RIGHT, Action.RIGHT: Action.LEFT}


@cache
def survives_mirror(rule: Rule) -> bool:
    for balls in product((False, True), repeat=len(Spot)):
        seen = dict(zip(Spot, balls, strict=True))
        mirrored = {spot: seen[SPOTS[spot.ahead, -spot.left]] for spot in Spot}
        action = rule(seen.__getitem__)
        if rule(mirrored.__getitem__) is not MIRRORED.get(action, action):
            return False
    return True


def symmetries(box: Box) -> list[list[int]]:
    """Each is the new outcome for each old one, so also for each port. The identity is first."""
    grid = box.grid
    last = grid.ports[-1]
    # Rules speak of "ahead" and "left", so they all survive a rotation.
    found = [
        [0, *((p - 1 + turn) % last + 1 for p in grid.ports)]
        for turn in range(0, last, grid.rotation)
    ]
    if survives_mirror(at_port) and survives_mirror(box.rules.in_cell):
        squares = (grid.start(port)[0] for port in grid.ports)
        flip = [0, *(grid.port_at[grid.rows + 1 - row, column] for row, column in squares)]
        found += [[flip[outcome] for outcome in rotation] for rotation in found]
    return found


def lowest_alike(box: Box, shots: Shots) -> dict[int, int]:
    """For each port, the lowest that a symmetry of these shots makes alike to it."""
    known = {(entry, code_of(end)) for entry, end in shots}
    if box.rules.reversible:
        known |= {(end, entry) for entry, end in known if end}
    maps = [m for m in symmetries(box) if {(m[entry], m[end]) for entry, end in known} == known]
    return {port: min(moved[port] for moved in maps) for port in box.grid.ports}
