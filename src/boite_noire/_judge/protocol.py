"""The lines that the referee and a program exchange."""

import re

from boite_noire._base.errors import InputError, message_of
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Grid, Outcome, outcome_of
from boite_noire._judge.program import ProgramError, shortened

NUMBER = r"-?[0-9]{1,9}"


def game_line(box: Box) -> str:
    grid, counts = box.grid, box.counts
    return f"game {grid.rows} {grid.columns} {counts[0]} {counts[-1]} {box.rules.name}"


def board_line(box: Box, board: Board) -> str:
    grid, cells = box.grid, "".join(f" {row} {column}" for row, column in sorted(board))
    return f"board {grid.rows} {grid.columns} {box.rules.name} {len(board)}{cells}"


def quoted(line: str) -> str:
    return repr(shortened(line, 50))


def parse_move(line: str, grid: Grid) -> int | Board:
    """A solver's line: the port to fire, or its guess."""
    if not re.fullmatch(rf"fire\s+{NUMBER}|guess(\s+{NUMBER}\s+{NUMBER})*", line):
        raise ProgramError("move", text=quoted(line))
    word, *rest = line.split()
    numbers = list(map(int, rest))
    try:
        if word == "fire":
            return grid.check_port(numbers[0])
        return grid.check_board(zip(numbers[::2], numbers[1::2], strict=True))
    except InputError as error:
        raise ProgramError("range", text=quoted(line), cause=message_of(error)) from None


def parse_answer(line: str, grid: Grid) -> Outcome:
    """A box's line."""
    if not (re.fullmatch(NUMBER, line) and 0 <= int(line) <= grid.ports[-1]):
        raise ProgramError("answer", text=quoted(line), last=grid.ports[-1])
    return outcome_of(int(line))
