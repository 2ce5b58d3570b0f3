"""Read a board: a list of cells, a drawn grid, a code or ID, a saved game, or a report."""

import os
import re
from dataclasses import replace

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Board, Cell, Grid
from boite_noire._box.puzzle import ball_counts, span_name
from boite_noire._formats.drawings import is_drawn, read_drawing
from boite_noire._formats.files import line_name, located, read_text, source_name, tidy
from boite_noire._formats.lines import (
    WORD,
    Columns,
    Line,
    Skipped,
    is_wide_header,
    json_list,
    lines_of,
    may_hold_data,
    parse_json,
    section,
    undated,
)
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import parse_hidden, typed_name

ROW = ["row", "ligne", "rangee", "lig", "r"]
COLUMN = ["column", "colonne", "col", "c"]
NUMBER = re.compile(r"(?<!\d)-?\d{1,9}(?:\.0+)?(?![\d.])")
LABEL = re.compile(r"^\s*(balls?|billes?|boules?|cells?|cases?|board)\s*:", re.IGNORECASE)
TYPED = re.compile(r"(?:[-\d\s,;()\[\]{}*.]|BI|DG|O)*")


def read_board(argument: str, asked: Settings, skipped: Skipped = id) -> tuple[Board, Settings]:
    """`argument` is a file, `-`, or the board itself."""
    if hidden := typed_name(argument):
        return hidden.board, asked.over(hidden.puzzle)
    # Path.exists raises on a name that is too long, as a pasted grid is.
    is_typed = argument != "-" and not os.path.lexists(argument)
    if is_typed and not argument.strip():
        return frozenset(), asked
    if is_typed and (TYPED.fullmatch(tidy(argument)) or re.match(r"\W*\d+\s*,", argument)):
        with located(Message("place.board")):
            return parse_board(tidy(argument), asked, skipped)
    text = read_text(argument)
    with located(source_name(argument)):
        return parse_board(text, asked, skipped)


def read_puzzle(argument: str, asked: Settings, skipped: Skipped = id) -> tuple[Board, Settings]:
    """A board to hide, with settings whose numbers of balls include its own."""
    board, settings = read_board(argument, asked, skipped)
    return board, settings_for(board, asked, settings)


def settings_for(board: Board, asked: Settings, found: Settings) -> Settings:
    if asked.counts and len(board) not in asked.counts:
        raise bad_input("balls_differ", n=len(board), asked=span_name(asked.counts))
    if len(board) in (found.counts or ()):
        return found
    return replace(found, counts=ball_counts(len(board)))


def parse_board(text: str, asked: Settings, skipped: Skipped = id) -> tuple[Board, Settings]:
    """The board, and the options completed by whatever settings the text records."""
    data = parse_json(text)
    if isinstance(data, dict) and "real" not in data and isinstance(data.get("code"), str):
        text, data = data["code"], None
    if data is None and (hidden := parse_hidden(text)):
        return hidden.board, asked.over(hidden.puzzle)
    if data is not None:
        settings = asked.over(Settings.from_json(data))
        values = json_list(data, "real")
        if not is_matrix(values):
            return settings.grid_or_default.check_board(values), settings
        text = "\n".join(" ".join(map(str, row)) for row in values)
    settings, lines = asked.over(Settings.from_stamp(text)), lines_of(text)
    lines = section(lines, "real") or lines
    if not lines:
        raise bad_input("no_board")
    if is_drawn(lines, settings.grid):
        board, grid = read_drawing(lines, settings.grid)
        return board, settings.over(Settings(grid=grid))
    return cells_in(lines, settings.grid_or_default, skipped), settings


def is_matrix(values: list[object]) -> bool:
    return bool(values) and all(isinstance(row, list) and len(row) > 2 for row in values)


def cells_in(lines: list[Line], grid: Grid, skipped: Skipped) -> Board:
    board: set[Cell] = set()
    columns, titles = None, []
    for line in lines:
        # With a single line, as on the command line, a line number would only distract.
        with located(line_name(line.number) if len(lines) > 1 else None):
            if header := Columns.find(line, ROW, COLUMN):
                columns = header
            elif not board and not columns and is_title(line):
                titles.append(line)
            else:
                text = columns.pick(line) if columns else line.text
                cells = pairs_on(LABEL.sub("", text), line)
                if len(cells) > 1 and not columns and any(map(is_wide_header, titles)):
                    raise bad_input("cell_columns", text=line.shown)
                for cell in cells:
                    board.add(grid.check_new_cell(cell, board))
    if not board and not columns:
        raise bad_input("no_board")
    for title in filter(may_hold_data, titles):
        skipped(title)
    return frozenset(board)


def is_title(line: Line) -> bool:
    """Words, with nothing that may be a mistyped cell."""
    text = undated(line.text)
    like_a_cell = re.search(r"^\W*\d+\b|(?<![\dx])\d+[^\dx]+\d|^\W*\w[,;\s]+\d+\W*$", text)
    return (bool(WORD.search(text)) or text != line.text) and not like_a_cell


def pairs_on(text: str, line: Line) -> list[Cell]:
    numbers = [int(float(number)) for number in NUMBER.findall(text)]
    between = NUMBER.split(text)
    # What joins a row to its column is the same throughout; "5,3 8 1,6,7" is a slip.
    joints = {gap.strip(" \"'") for gap in between[1:-1:2]}
    if len(numbers) % 2 or len(joints) > 1 or re.search(r"[\w.?]", "".join(between)):
        raise bad_input("cell_text", text=line.shown)
    return list(zip(numbers[::2], numbers[1::2], strict=True))
