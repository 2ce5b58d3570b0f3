"""Read a board: a list of cells, a drawn grid, a code or ID, a saved game, or a report."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import TypeAlias

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._box.box import ball_counts, span_name
from boite_noire._box.grid import Board, Cell, Grid
from boite_noire._formats.drawings import is_drawn, read_drawing
from boite_noire._formats.files import located, read_text, reading, tidy
from boite_noire._formats.lines import Line, Skipped, json_list, parse_json
from boite_noire._formats.prose import LIKE_A_CELL, set_aside
from boite_noire._formats.screens import read_screen
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import SharedPuzzle, parse_hidden, typed_name
from boite_noire._formats.sheets import sort_lines
from boite_noire._formats.tables import Columns, read_list
from boite_noire._formats.words import pattern, plain, words

NUMBER = re.compile(r"(?<!\d)-?\d{1,9}(?:\.0+)?(?![\d.])")
LABEL = (
    r"^<ball balls cell> ?:|\b<ball cell> ?(?:#|n ?[°o] ?)?\d+ ?(?:[:=]|(?:<filler> )?(?=\())"
    r"|^(?:#\d+:?|\d+ ?[°):]|\d+\.) (?=\W*+\d+\W+\d+\W*$)"
)
TYPED = re.compile(r"(?:[-\d\s,;()\[\]{}*.]|BI|DG|O)*+")

Named: TypeAlias = Callable[[SharedPuzzle], object]
"""Is told of a code or an ID, which may hold more than a board."""


def read_board(
    argument: str,
    asked: Settings,
    skipped: Skipped = id,
    seconds: float = inf,
    named: Named = id,
) -> tuple[Board, Settings]:
    """`argument` is a file, `-`, or the board itself."""
    if hidden := typed_name(argument):
        named(hidden)
        return hidden.board, asked.over(hidden.box)
    # Path.exists raises on a name that is too long, as a pasted grid is.
    is_typed = argument != "-" and not os.path.lexists(argument)
    if is_typed and not argument.strip():
        return frozenset(), asked
    if is_typed and (TYPED.fullmatch(tidy(argument)) or re.match(r"\W*\d+\s*,", argument)):
        with located(Message("place.board")):
            return parse_board(tidy(argument), asked, skipped)
    text = read_text(argument)
    with reading(argument, seconds):
        return parse_board(text, asked, skipped, named)


def read_puzzle(
    argument: str,
    asked: Settings,
    skipped: Skipped = id,
    seconds: float = inf,
    named: Named = id,
) -> tuple[Board, Settings]:
    """A board to hide, with settings whose numbers of balls include its own."""
    board, settings = read_board(argument, asked, skipped, seconds, named)
    return board, settings_for(board, asked, settings)


def settings_for(board: Board, asked: Settings, found: Settings) -> Settings:
    if asked.counts and len(board) not in asked.counts:
        raise bad_input("balls_differ", n=len(board), asked=span_name(asked.counts))
    if len(board) in (found.counts or ()):
        return found
    return replace(found, counts=ball_counts(len(board)))


def parse_board(
    text: str, asked: Settings, skipped: Skipped = id, named: Named = id
) -> tuple[Board, Settings]:
    """The board, and the options completed by whatever settings the text records."""
    data = parse_json(text)
    if isinstance(data, dict) and "real" not in data and isinstance(data.get("code"), str):
        text, data = data["code"], None
    if data is None and (hidden := parse_hidden(text)):
        named(hidden)
        return hidden.board, asked.over(hidden.box)
    if data is not None:
        settings = asked.over(Settings.from_json(data))
        values = json_list(data, "real")
        if not is_matrix(values):
            return settings.grid_or_default.check_board(values), settings
        text = "\n".join(" ".join(map(str, row)) for row in values)
    sheet = sort_lines(text, asked, skipped)
    settings = asked.over(sheet.said)
    if "real" in sheet.parts:
        lines = sheet.parts["real"]
        for title in [] if sheet.stamped else sheet.parts[""]:
            set_aside(title, skipped)
    else:
        # Beside a history, a guess is not the board.
        lines = sheet.parts[""] + ([] if "shots" in sheet.parts else sheet.parts.get("guess", []))
    board, settings = board_of(lines, settings, skipped)
    if not sheet.stamped and sheet.said.counts and len(board) not in sheet.said.counts:
        raise bad_input("balls_said", n=len(board), said=span_name(sheet.said.counts))
    return board, settings


def board_of(lines: list[Line], settings: Settings, skipped: Skipped) -> tuple[Board, Settings]:
    if screen := read_screen(lines, settings, skipped):
        return read_drawing(screen.rows, None, skipped)[0], screen.settings
    if is_drawn(lines, settings.grid):
        board, grid = read_drawing(lines, settings.grid, skipped)
        return board, settings.over(Settings(grid=grid))
    return cells_in(lines, settings.grid_or_default, skipped), settings


def is_matrix(values: list[object]) -> bool:
    return bool(values) and all(isinstance(row, list) and len(row) > 2 for row in values)


def cells_in(lines: list[Line], grid: Grid, skipped: Skipped) -> Board:
    board: set[Cell] = set()
    by_port: set[bool] = set()

    def read(line: Line, columns: Columns | None, before: int) -> list[Cell]:
        if columns and (columns.first, columns.width) == (1, 2):
            cells = [
                (r, c) for c, r in pairs_on(columns._replace(first=0, second=1).pick(line), line)
            ]
        else:
            cells = pairs_on(columns.pick(line) if columns else line.text, line)
        for row, column in cells:
            # The exercise names a cell by its row and the port above it.
            above = grid.start(column)[0] if column in grid.ports else (1, 0)
            by_port.add(above[0] == 0)
            if len(by_port) > 1:
                grid.check_new_cell((row, column), board)
                raise bad_input("cell_text", text=line.shown)
            board.add(grid.check_new_cell((row, column if above[0] else above[1]), board))
        return cells

    # With a single line, as on the command line, a line number would only distract.
    lines = [Line(0, lines[0].text)] if len(lines) == 1 else lines
    if read_list(lines, header_in, LIKE_A_CELL, read, unclear_columns, skipped) is None:
        raise bad_input("no_board")
    return frozenset(board)


def header_in(line: Line, below: str) -> Columns | None:
    # Which of x and y is the row, and which way y runs, differs from one program to the next.
    if re.fullmatch(r"\W*[xy]\W+[xy]\W*", line.text.lower()):
        raise unclear_columns(line)
    return Columns.find(
        line.text, below, words("row", "row_loose"), words("column", "column_loose")
    )


def unclear_columns(line: Line) -> InputError:
    return bad_input("cell_columns", text=line.shown)


def pairs_on(text: str, line: Line) -> list[Cell]:
    text = pattern(LABEL).sub(" ", plain(text))
    text = pattern(r"\b<row>\W{0,3}(\d+)\W{1,3}<column>\W{0,3}").sub(r"\1,", text)
    numbers, between = [int(float(n)) for n in NUMBER.findall(text)], NUMBER.split(text)
    # What joins a row to its column is the same throughout; "5,3 8 1,6,7" is a slip.
    joints = {gap.strip(" \"'") for gap in between[1:-1:2]}
    if len(numbers) % 2 or len(joints) > 1 or re.search(r"[\w.?#]", "".join(between)):
        raise bad_input("cell_text", text=line.shown)
    return list(zip(numbers[::2], numbers[1::2], strict=True))
