"""Test a program's own tracer, and shrink what it gets wrong."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Cell, Outcome, Shot
from boite_noire._judge.program import Evidence, Guest, ProgramError
from boite_noire._judge.protocol import board_line, parse_answer

EVERY_BOARD_UP_TO = 70_000
"""Rays spent on trying every board of some number of balls: enough for two on 8x8."""
MOST_SUBSETS = 256
MOST_COSTLY = 3
"""Shrinking stops after this many more runs into a limit, such as the whole timeout."""


class Difference(NamedTuple):
    real: Board
    port: int
    got: Outcome | ProgramError
    shots: list[Shot]
    """All that the program answered on this board."""
    evidence: Evidence


class JudgedBox(NamedTuple):
    command: str
    boards: int
    """How many it got right, before any difference."""
    difference: Difference | None = None
    alone: bool = True
    """The difference also shows in a fresh process that gets only that board and that ray."""
    fewest: bool = False
    """Every board with fewer balls was tried."""


@lru_cache(maxsize=200_000)
def expected(box: Box, board: Board, port: int) -> Outcome:
    """Every program gets the same boards."""
    return box.fire(board, port)


class BoxTest:
    def __init__(self, program: Guest, box: Box, advance: Callable[[int], object]) -> None:
        self._program, self._box, self._advance = program, box, advance
        self._passed, self._costly = set[Board](), 0

    def run(self, boards: list[Board]) -> JudgedBox:
        command = self._program.command
        try:
            for number, board in enumerate(boards):
                if found := self._try(board, self._box.grid.ports):
                    if not (alone := self._alone(found)):
                        return JudgedBox(command, number, found, alone=False)
                    smallest = self._shrunk(alone)
                    fewest = not any(map(self._untried, range(len(smallest.real))))
                    return JudgedBox(command, number, smallest, fewest=fewest)
                self._advance(1)
            self._program.finish()
        finally:
            self._program.stop()
        return JudgedBox(command, len(boards))

    def _try(self, board: Board, ports: Iterable[int]) -> Difference | None:
        program, box, shots, port = self._program, self._box, list[Shot](), 1
        try:
            program.begin(board_line(box, board))
            for port in ports:
                program.send(f"fire {port}")
                shots.append((port, parse_answer(program.receive(), box.grid)))
        except ProgramError as error:
            program.stop()
            self._costly += error.is_costly
            return Difference(board, port, error, shots, program.evidence())
        for port, got in shots:
            if got != expected(box, board, port):
                program.stop()
                return Difference(board, port, got, shots, program.evidence())
        if len(shots) == len(box.grid.ports):
            self._passed.add(board)
        return None

    def _alone(self, found: Difference) -> Difference | None:
        """The same from a fresh start, unless it came of what the program was sent before."""
        if not self._passed and not found.shots:
            return found
        again = self._try(found.real, [found.port])
        self._program.stop()
        return again and again._replace(shots=found.shots)

    def _shrunk(self, found: Difference) -> Difference:
        for board in self._smaller(found.real):
            if self._costly > MOST_COSTLY:
                break
            self._advance(0)
            if board not in self._passed:
                smaller = self._try(board, self._box.grid.ports)
                if smaller and (smaller := self._alone(smaller)):
                    return self._shrunk(smaller)
        return found

    def _smaller(self, board: Board) -> Iterator[Board]:
        """Parts of the board, then every board of fewer balls where those are few enough."""
        grid, balls = self._box.grid, sorted(board)
        if 2 ** len(balls) <= MOST_SUBSETS:
            for count in range(len(balls)):
                yield from map(frozenset[Cell], combinations(balls, count))
        else:
            size = len(balls)
            while size := size // 2:
                yield from (board - set(balls[i : i + size]) for i in range(0, len(balls), size))
        for count in range(len(balls)):
            if comb(grid.area, count) * len(grid.ports) > EVERY_BOARD_UP_TO:
                break
            yield from map(frozenset[Cell], combinations(grid.cells, count))

    def _untried(self, balls: int) -> int:
        return comb(self._box.grid.area, balls) - sum(len(b) == balls for b in self._passed)
