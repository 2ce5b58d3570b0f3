"""Read a board: a list of cells, a drawn grid, a code or ID, a saved game, or a report."""

import os
import re
from dataclasses import replace
from math import inf
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.box import ball_counts, span_name
from boite_noire._box.grid import Board, Grid
from boite_noire._formats.files import located, read_text, reading, tidy
from boite_noire._formats.labels import check_numbering, header_in
from boite_noire._formats.lines import (
    Line,
    Noted,
    as_text,
    is_ours,
    json_list,
    lines_of,
    parse_json,
)
from boite_noire._formats.pairs import LETTERED
from boite_noire._formats.reports import board_as, report_of
from boite_noire._formats.settings import Settings
from boite_noire._formats.shared_puzzles import SharedPuzzle, parse_hidden, typed_name
from boite_noire._formats.sheets import Fired, Sheet, Shown, is_like_data, sheet_of
from boite_noire._formats.shots import mention_the_rest, one_game
from boite_noire._formats.words import words_of

TYPED = re.compile(r"(?:[-\d\s,;()\[\]{}*.]|BI|DG|O)*+")


class BoardRead(NamedTuple):
    board: Board
    settings: Settings
    """The options, completed by whatever the text records."""
    shared: SharedPuzzle | None = None
    """The whole of a code or an ID, which may hold more than a board."""


def read_board(
    argument: str, asked: Settings, noted: Noted = id, seconds: float = inf
) -> BoardRead:
    """`argument` is a file, `-`, or the board itself."""
    if hidden := typed_name(argument):
        return BoardRead(hidden.board, asked.over(hidden.box), hidden)
    # Path.exists raises on a name that is too long, as a pasted grid is.
    is_typed = argument != "-" and not os.path.lexists(argument)
    if is_typed and not argument.strip():
        return BoardRead(frozenset(), asked)
    if is_typed and (TYPED.fullmatch(tidy(argument)) or re.match(r"\W*\d+\s*,", argument)):
        with located(Message("place.board")):
            return parse_board(tidy(argument), asked, noted)
    text = read_text(argument)
    with reading(argument, seconds):
        return parse_board(text, asked, noted)


def board_to_hide(
    argument: str, asked: Settings, noted: Noted = id, seconds: float = inf
) -> BoardRead:
    """With settings whose numbers of balls include the board's own."""
    board, found, shared = read_board(argument, asked, noted, seconds)
    return BoardRead(board, settings_for(board, asked, found), shared)


def settings_for(board: Board, asked: Settings, found: Settings) -> Settings:
    if asked.counts and len(board) not in asked.counts:
        raise bad_input("balls_differ", n=len(board), asked=span_name(asked.counts))
    if len(board) in (found.counts or ()):
        return found
    return replace(found, counts=ball_counts(len(board)))


def parse_board(text: str, asked: Settings, noted: Noted = id) -> BoardRead:
    data = parse_json(text)
    if isinstance(data, dict) and "real" not in data and isinstance(data.get("code"), str):
        text, data = data["code"], None
    if data is None and (hidden := parse_hidden(text)):
        return BoardRead(hidden.board, asked.over(hidden.box), hidden)
    if data is not None:
        asked = asked.over(Settings.from_json(data))
        if is_ours(data, "real"):
            return BoardRead(asked.grid_or_default.check_board(json_list(data, "real")), asked)
        text = as_text(data.get("real", data) if isinstance(data, dict) else data)
    screen, sheet, settings = one_game(text, asked, listing=True)
    boards = [p for p in sheet.parts if isinstance(p, Shown) and (p.grid or p.leaning)]
    has_shots = any(isinstance(part, Fired) for part in sheet.parts)
    if boards[1:] and not has_shots and not any(shown.leaning for shown in boards):
        raise boards[1].line.refused(bad_input("two_reals", line=boards[0].line.number))
    if boards and (has_shots or any(b.grid or b.leaning != boards[0].leaning for b in boards[1:])):
        real, _, _, _, settings, notes = report_of(sheet.parts, sheet, asked)
        if real is None:
            raise bad_input("no_board")
        for note in notes:
            noted(note)
        return BoardRead(real, settings)
    if screen:
        board = frozenset(screen.balls)
    elif boards and boards[0].grid:
        board = board_as(boards[0], boards[0].grid)
        settings = settings.over(Settings(grid=boards[0].grid))
    else:
        board = listed_board(text, sheet, settings.grid_or_default)
    mention_the_rest(sheet, settings, noted)
    if not sheet.stamped and sheet.said.counts and len(board) not in sheet.said.counts:
        raise bad_input("balls_said", n=len(board), said=span_name(sheet.said.counts))
    return BoardRead(board, settings)


def listed_board(text: str, sheet: Sheet, grid: Grid) -> Board:
    """A list by itself has no shots to vouch for it, so nothing in it may be in doubt."""
    lists = [part.cells for part in sheet.parts if isinstance(part, Shown)]
    cells = [cell for each in lists if isinstance(each, list) for cell in each]
    for line in lines_of(text):
        check_numbering(line, of_cells=True)
        if sum(word.has("axis") for word in words_of(line.data)) > 1:
            raise line.refused(bad_input("cell_columns", text=line.shown))
    if re.search(r"BI[,;\t]{2}|[,;\t]{2}BI", text):
        raise bad_input("blank_cells")
    span = range(cells[0][1].number, cells[-1][1].number) if cells else range(0)
    doubts = [line for line in sheet.prose if line.number in span or is_like_data(line)]
    doubts += [part.line for part in sheet.parts if isinstance(part, Fired)]
    # Whether the letter of "A6" is its row or its column differs from one program to the next.
    if doubts := doubts + [
        line for line in {line for _, line in cells} if LETTERED.search(line.data)
    ]:
        raise min(doubts).refused(bad_input("cell_text", text=min(doubts).shown))
    if not cells and not any(header_in(line.data) for line in lines_of(text)):
        raise bad_input("no_board")
    return board_as(Shown(Line(0, text), 0, cells), grid)


def typed_cells(text: str, grid: Grid) -> Board:
    return listed_board(text, sheet_of(text, Settings(grid=grid), first=0, listing=True), grid)
