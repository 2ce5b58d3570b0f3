"""A box: it is given a board, and answers rays.

boite-noire referee --box "python3 examples/box.py"
"""

import sys

from rays import trace

for line in sys.stdin:
    word, *values = line.split()
    if word == "board":
        rows, columns, rules = int(values[0]), int(values[1]), values[2]
        numbers = list(map(int, values[4:]))
        balls = set(zip(numbers[::2], numbers[1::2], strict=True))
    else:
        # Without the flush, the answer would wait in a buffer and never reach the referee.
        print(trace(rows, columns, rules, balls.__contains__, int(values[0])), flush=True)
