"""Many whole boards traced at once, one bit a board.

A set of boards is a Python int whose bit i stands for board i, so one `&` moves every ray
that stands on a place.
"""

from functools import cached_property, reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Outcome, outcome_of
from boite_noire._deduction.candidates import Exits
from boite_noire._deduction.maze import ABSORBED, Fork, Maze


def as_set(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class Batch:
    def __init__(self, maze: Maze, boards: NDArray[np.bool_]) -> None:
        """`boards[cell, i]` says whether board i has a ball there."""
        self._maze = maze
        self.with_ball = [as_set(row) for row in boards]
        self._outcomes: dict[int, dict[Outcome, int]] = {}
        self.size: int = boards.shape[1]
        self.everything = (1 << self.size) - 1

    def as_flags(self, boards: int) -> NDArray[np.bool_]:
        octets = np.frombuffer(boards.to_bytes(self.size // 8 + 1, "little"), np.uint8)
        return np.unpackbits(octets, count=self.size, bitorder="little").view(np.bool_)

    def outcomes(self, port: int) -> dict[Outcome, int]:
        """For each outcome of this port that some board gives, the set of those boards."""
        if port not in self._outcomes:
            self._outcomes[port] = {
                outcome_of(end): boards for end, boards in self._trace(port).items()
            }
        return self._outcomes[port]

    def exits(self, members: NDArray[np.intp] | slice) -> Exits:
        """`[i, port - 1]`: the outcomes of these boards."""
        ports = self._maze.grid.ports
        # Only on 64x64 does the last port need a second byte.
        kind = np.min_scalar_type(ports[-1])
        exits = np.empty((len(ports), len(np.arange(self.size)[members])), kind)
        for port, row in zip(ports, exits, strict=True):
            # Picking the members out is the slow step, so it is done once and not for each bit.
            column = np.zeros(self.size, kind)
            for bit in reversed(range(ports[-1].bit_length())):
                sets = (
                    boards for end, boards in self.outcomes(port).items() if end and end >> bit & 1
                )
                column += column
                column += self.as_flags(reduce(or_, sets, 0)).view(np.uint8)
            row[:] = column[members]
        return np.ascontiguousarray(exits.T)

    @cached_property
    def _moves(self) -> dict[int, list[tuple[int, int]]]:
        """For each place, the next places, each with the boards that send the ray there."""
        table = {}
        for place, fork in self._maze.forks.items():
            moves: dict[int, int] = {}
            self._sort(fork, self.everything, moves)
            table[place] = list(moves.items())
        return table

    def _sort(self, fork: Fork, boards: int, moves: dict[int, int]) -> None:
        # As a recursive closure, this would be a cycle that keeps the batch from being freed.
        while boards and not isinstance(fork, int):
            cell, if_ball, fork = fork
            with_ball = boards & self.with_ball[cell]
            self._sort(if_ball, with_ball, moves)
            boards ^= with_ball
        if boards and fork != ABSORBED and isinstance(fork, int):
            moves[fork] = moves[fork] | boards if fork in moves else boards

    def _trace(self, port: int) -> dict[int, int]:
        maze = self._maze
        rays = [0] * maze.size
        rays[maze.start(port)] = self.everything
        moving = True
        while moving:
            check_time()
            moving = False
            for place, moves in self._moves.items():
                if here := rays[place]:
                    moving, rays[place] = True, 0
                    for target, boards in moves:
                        if sent := here & boards:
                            there = rays[target]
                            rays[target] = there | sent if there else sent
        rays[port] |= rays[maze.reflected]
        # Absorbed rays are cheaper to find at the end, as those that never came out.
        rays[ABSORBED] = self.everything
        for exit_port in maze.grid.ports:
            rays[ABSORBED] ^= rays[exit_port]
        return {outcome: boards for outcome, boards in enumerate(rays[: maze.reflected]) if boards}
