"""A solver to improve on: it fires from every port, then looks for a board that fits.

boite-noire referee "python3 examples/solver.py"
"""

import sys
from itertools import product

from rays import trace


def fire(port):
    # Without the flush, the line would wait in a buffer and never reach the referee.
    print("fire", port, flush=True)
    return int(sys.stdin.readline())


def search(shots, known):
    """The balls of a board that fits, or None. `known` says for some cells if they hold a ball."""
    balls = [cell for cell in known if known[cell]]
    if len(balls) > most:
        return None
    for done, (port, outcome) in enumerate(shots):
        try:
            if trace(rows, columns, rules, known.__getitem__, port) != outcome:
                return None
        except KeyError as unknown:
            # The ray depends on a cell that is not decided: try it empty, then with a ball.
            cell = unknown.args[0]
            found = search(shots[done:], known | {cell: False})
            return search(shots[done:], known | {cell: True}) if found is None else found
    # Any ball that is still missing lies where no ray looks.
    unseen = [c for c in product(range(1, rows + 1), range(1, columns + 1)) if c not in known]
    balls += unseen[: max(0, fewest - len(balls))]
    return balls if len(balls) >= fewest else None


while line := sys.stdin.readline():
    _, *numbers, rules = line.split()
    rows, columns, fewest, most = map(int, numbers)
    shots = [(port, fire(port)) for port in range(1, 2 * (rows + columns) + 1)]
    # Rays that come out elsewhere say the most, so they go first.
    shots.sort(key=lambda shot: shot[1] in (0, shot[0]))
    print("guess", *(number for cell in search(shots, {}) for number in cell), flush=True)
