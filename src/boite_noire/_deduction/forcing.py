"""The few shots that force a certain cell."""

from boite_noire._box.grid import Cell, Shots
from boite_noire._box.puzzle import Puzzle
from boite_noire._deduction.prover import Prover
from boite_noire._deduction.split import rank

CONFLICTS = 3000
"""A shot is kept if the prover needs more than these to do without it, as on a large box."""


def shortest_proof(puzzle: Puzzle, shots: Shots, facts: dict[Cell, bool]) -> tuple[Cell, Shots]:
    """One of these certain cells, and shots that force it, of which none can be left out."""
    prover = Prover(puzzle)

    def force(some: Shots, cell: Cell) -> bool:
        otherwise = prover.holds(puzzle.grid.place(cell), not facts[cell])
        return prover.allows([*prover.fits(some), otherwise], CONFLICTS) is False

    proofs: dict[Cell, Shots] = {}
    for cell in facts:
        needed = shots
        # Absorptions say the least, so they are the first to be done without.
        for shot in sorted(shots, key=rank, reverse=True):
            if force(rest := tuple(other for other in needed if other != shot), cell):
                needed = rest
        proofs[cell] = needed
        if len(needed) <= 1:
            break
    return min(proofs.items(), key=lambda proof: len(proof[1]))
