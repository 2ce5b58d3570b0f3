"""The kernel that plays a built-in strategy on a group of rows of the outcome table.

A group is a range of rows in one of two copies of the table. Firing a ray sorts the group by
outcome into the other copy, so each part is again a range, and is read in order.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boite_noire._deduction.candidates import Exits
from boite_noire._table.jit import inlined, kernel

Ints: TypeAlias = NDArray[np.int64]
Tally: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float64]
Words: TypeAlias = NDArray[np.uint64]

BY_ENTROPY = -1
"""In place of a seed: choose by entropy, not at random."""
TWINS = -1
"""In place of a port: none splits the group."""
SMALL = 24
"""Groups below this size are weighed row by row, the others outcome by outcome."""


@inlined
def weigh_small(exits: Exits, low: int, high: int, port: int, tally: Tally, gain: Floats) -> float:
    disorder = 0.0
    for row in range(low, high):
        outcome = exits[np.uint32(row), np.uint32(port)]
        disorder += gain[np.uint32(tally[0, outcome])]
        tally[0, outcome] += 1
    for row in range(low, high):
        tally[0, exits[np.uint32(row), np.uint32(port)]] = 0
    return disorder


@inlined
def weigh_large(port: int, tally: Tally, n_log_n: Floats) -> float:
    disorder = 0.0
    for outcome in range(tally.shape[1]):
        n = np.uint32(tally[port, outcome])
        disorder += n_log_n[n] if n < len(n_log_n) else n * np.log2(np.float64(n))
        tally[port, outcome] = 0
    return disorder


@inlined
def scramble(seed: int, low: int, high: int) -> int:
    """Well mixed bits for a group, whichever thread meets it (SplitMix64's finaliser)."""
    bits = np.uint64(seed) + np.uint64(low << 32 | high) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1)))


@kernel
def walk(
    copies: Exits, ports: int, group: Ints, whole: bool, seed: int, tie: float, histogram: Ints
) -> Ints:
    """Play on `group`, which is (first row, end row, rays fired so far), adding to `histogram`.

    If not `whole`, fire one ray only and return the groups that it leaves.
    """
    words = copies.view(np.uint64)
    sizes = np.arange(1024.0)
    n_log_n = sizes * np.log2(np.maximum(sizes, 1))
    gain = n_log_n[1:] - n_log_n[:-1]
    tally = np.zeros((ports, ports + 1), np.int32)
    ends = np.zeros(ports + 1, np.int64)
    stack = np.empty(((ports + 1) ** 2, 3), np.int64)
    stack[0] = group
    top = 1
    while top:
        top -= 1
        low, high, rays = stack[top, 0], stack[top, 1], stack[top, 2]
        size, side = high - low, rays & 1
        exits = copies[side]

        chosen = TWINS
        if seed == BY_ENTROPY:
            if size >= SMALL:
                for row in range(low, high):
                    for port in range(ports):
                        tally[port, exits[np.uint32(row), port]] += 1
            # Entropy is highest where the sum of n log n over the parts is least.
            least = size * np.log2(size)
            for port in range(ports):
                if size >= SMALL:
                    disorder = weigh_large(port, tally, n_log_n)
                else:
                    disorder = weigh_small(exits, low, high, port, tally, gain)
                if disorder < least - tie * size:
                    chosen, least = port, disorder
                    if disorder == 0 and size < SMALL:
                        break
        else:
            open_ports = 0
            for port in range(ports):
                for row in range(low + 1, high):
                    if exits[row, port] != exits[low, port]:
                        ends[open_ports] = port
                        open_ports += 1
                        break
            if open_ports:
                chosen = ends[scramble(seed, low, high) % open_ports]
        if chosen == TWINS:
            histogram[rays] += size
            continue

        ends[:] = 0
        for row in range(low, high):
            ends[exits[np.uint32(row), np.uint32(chosen)]] += 1
        first = low
        for outcome in range(ports + 1):
            part = ends[outcome]
            ends[outcome] = first
            stack[top, 0], stack[top, 1], stack[top, 2] = first, first + part, rays + 1
            top += part > 1
            histogram[rays + 1] += part == 1
            first += part
        for row in range(low, high):
            outcome = exits[np.uint32(row), np.uint32(chosen)]
            target = np.uint32(ends[outcome])
            ends[outcome] += 1
            for word in range(words.shape[2]):
                words[np.uint32(1 - side), target, word] = words[
                    np.uint32(side), np.uint32(row), word
                ]
        if not whole:
            break
    return stack[:top]
