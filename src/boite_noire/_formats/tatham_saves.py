"""The games that Simon Tatham's Black Box saves: a layout, and moves to play again."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Cell, Shot
from boite_noire._formats.files import line_name, located
from boite_noire._formats.tatham_ids import Dice, read_layout, read_type

RECORD = re.compile(r"\s*([A-Z][A-Z0-9]*)[ \t]*:([0-9]{1,7}):")
FIRST_KEY = re.compile(r"^[ \t]*SAVEFILE *:", re.MULTILINE)
MOVE = re.compile(r"(F|LR|LC)([0-9]{1,4})|(T|LB)([0-9]{1,4}),([0-9]{1,4})|R")
HISTORY = "MOVE", "SOLVE", "RESTART"
MOST_MOVES = 20_000
# What his program holds in memory for a port and for a cell.
ABSORBED, REFLECTED, GUESS, LOCK = 0x2000, 0x1000, 3, 4


class Record(NamedTuple):
    line: int
    key: str
    value: str


class Replay:
    """The position that his program shows after some moves."""

    def __init__(self, box: Box, board: Board) -> None:
        self.box, self.board = box, board
        self.shots: list[Shot] = []
        self.guess: set[Cell] = set()
        self.revealed = False
        self._locks: set[Cell] = set()
        self._labels: dict[int, int] = {}

    def move(self, text: str) -> bool:
        """Whether his program allows this move."""
        grid, match = self.box.grid, MOVE.fullmatch(text)
        if not match or self.revealed:
            return False
        if text == "R":
            return self._check()
        if match[1] == "F":
            return self._fire(grid.ports[-1] - int(match[2]))
        if match[3]:
            cell = int(match[5]), int(match[4])
            (self.guess if match[3] == "T" else self._locks).symmetric_difference_update([cell])
            return cell in grid
        at, along = int(match[2]), range(1, max(self.box.size) + 1)
        cells = ((i, at) if match[1] == "LC" else (at, i) for i in along)
        line = {cell for cell in cells if cell in grid}
        unlock = len(line & self._locks) > len(line) // 2
        (self._locks.difference_update if unlock else self._locks.update)(line)
        return bool(line)

    def _fire(self, port: int) -> bool:
        if port not in self.box.grid.ports or port in self._labels:
            return False
        outcome = self.box.fire(self.board, port)
        self.shots.append((port, outcome))
        if outcome is None or outcome == port:
            self._labels[port] = REFLECTED if outcome else ABSORBED
        else:
            number = sum(end not in (None, start) for start, end in self.shots)
            self._labels[port] = self._labels[outcome] = number
        return True

    def _check(self) -> bool:
        """A wrong guess that fits every shot makes him fire a ray, which the file leaves out."""
        box, guess = self.box, frozenset(self.guess)
        if len(guess) not in box.counts:
            return False
        if all(box.fire(guess, port) == outcome for port, outcome in self.shots):
            ports = box.telling_ports(self.board, guess)[::-1]
            self.revealed = not ports
            if ports:
                self._fire(ports[Dice(self._memory()).below(len(ports))])
        return True

    def _memory(self) -> bytes:
        grid = self.box.grid
        words = [
            self._labels.get(grid.port_at.get(square, 0), 0)
            + GUESS * (square in self.guess)
            + LOCK * (square in self._locks)
            for square in ((r, c) for r in range(grid.rows + 2) for c in range(grid.columns + 2))
        ]
        return struct.pack(f"<{len(words)}I", *words)


def records_of(text: str, at: int) -> Iterator[Record]:
    line, end = text.count("\n", 0, at) + 1, len(text.rstrip())
    while at < end:
        match = RECORD.match(text, at)
        stop = match.end() + int(match[2]) if match else at
        line += text.count("\n", at, match.end() if match else at + 1)
        if not match or stop > len(text) or "\n" in text[match.end() : stop]:
            with located(line_name(line)):
                raise bad_input("tatham_record")
        yield Record(line, match[1], text[match.end() : stop])
        at = stop


def read_save(text: str) -> Replay | None:
    """None if the text is not one of his saves."""
    if not (first := FIRST_KEY.search(text)):
        return None
    fields: dict[str, Record] = {}
    history: list[Record] = []

    def field(key: str) -> Record:
        if key not in fields:
            raise bad_input("tatham_missing", key=key)
        return fields[key]

    def number(key: str, most: int) -> int:
        line, _, value = field(key)
        if not re.fullmatch("[0-9]{1,9}", value) or not 1 <= int(value) <= most:
            with located(line_name(line)):
                raise bad_input("tatham_number", key=key, most=most)
        return int(value)

    for record in records_of(text, first.start()):
        if record.key in HISTORY:
            history.append(record)
        else:
            fields[record.key] = record
        if record.key == "GAME" and record.value != "Black Box":
            raise bad_input("tatham_game", name=repr(record.value[:40]))
        if {"NSTATES", "STATEPOS"} <= fields.keys() and len(history) + 1 >= number(
            "NSTATES", MOST_MOVES
        ):
            break
    if len(history) + 1 < (states := number("NSTATES", MOST_MOVES)):
        raise bad_input("tatham_cut", found=len(history), n=states - 1)
    kind, layout = field("CPARAMS"), field("DESC")
    with located(line_name(kind.line)):
        box = read_type(kind.value)
    with located(line_name(layout.line)):
        replay = Replay(box, read_layout(box, layout.value))
    # The moves past STATEPOS were undone.
    for line, key, value in history[: number("STATEPOS", states) - 1]:
        check_time()
        with located(line_name(line)):
            if key == "RESTART":
                replay = Replay(box, read_layout(box, value))
            elif value == "S":
                replay.revealed = True
            elif not replay.move(value):
                raise bad_input("tatham_move", move=repr(value[:20]))
    return replay
