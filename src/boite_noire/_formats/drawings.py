"""Find drawn grids by their shape: a lattice of two symbols, whatever is drawn round it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import mode
from typing import NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.box import DEFAULT_SIZE
from boite_noire._box.grid import Cell, Grid
from boite_noire._formats.lines import Line
from boite_noire._formats.rows import (
    BALL,
    BORDER,
    EMPTY,
    RULE,
    Row,
    columns_under,
    is_number,
    is_row,
    row_of,
    ruler_in,
)


class Block(NamedTuple):
    """Lines that hold a grid, or two side by side, or that were meant to."""

    places: range
    boards: list[list[Cell]] | InputError
    grid: Grid


def blocks_in(lines: list[Line], asked: Grid | None) -> Iterator[Block]:
    usual = asked or Grid(*DEFAULT_SIZE)
    rows, above, columns = list[Row](), None, usual.columns
    for place, line in enumerate([*lines, Line(0, "end")]):
        check_time()
        if not line.text.strip(' \t,;"') or RULE.fullmatch(line.text):
            continue
        row = row_of(line, place, columns)
        ruler = row if ruler_in(row.marks) else None
        if not ruler and is_row(row, asked):
            rows.append(row)
            continue
        if rows := without_comments(rows):
            below = ruler if place - rows[-1].place < 3 else None
            yield from blocks_of(rows, above, below, usual)
        rows, above = [], ruler
        columns = columns_under(ruler) if ruler and ruler.marks[3:] else usual.columns


def without_comments(rows: list[Row]) -> list[Row]:
    """A grid may have been commented out. A single row that starts with # has a ball there."""
    groups = (
        [row for _, row in g] for _, g in groupby(enumerate(rows), lambda r: r[1].place - r[0])
    )
    return [
        row
        for group in groups
        if not (group[1:] and all(r.line.text.rfind("#") == 0 for r in group))
        for row in group
    ]


def blocks_of(rows: list[Row], above: Row | None, below: Row | None, usual: Grid) -> list[Block]:
    """Rows that follow each other may be one grid, several, or none."""
    rulers = [row for row in (above, below) if row and len(row.marks) >= min(4, len(rows))]
    places = sorted(row.place for row in rows + rulers)
    whole = range(places[0], places[-1] + 1)
    try:
        rows = rows if rows[1:] else refolded(rows[0], usual)
        ground = background(rows)
        inside = without_frame(rows, ground)
        bordered = any(BORDER in row.marks for row in inside)
        has_ball = any(m != ground and not is_number(m) for row in inside for m in row.marks)
        if len(inside) < (1 if bordered else 2 if has_ball else 3) or not (
            has_ball or ground in EMPTY
        ):
            return []
        if len(grids := apart(inside)) > 1:
            return [block_of(g, ground, None, range(g[0].place, g[-1].place + 1)) for g in grids]
        above = rows[0] if bordered and BORDER not in rows[0].marks else above
        return [block_of(inside, ground, above, whole)]
    except InputError as error:
        return [Block(whole, error, usual)]


def refolded(row: Row, usual: Grid) -> list[Row]:
    """The rows of a grid that is all on one line. Its border, or else `usual`, gives the width."""
    marks, width = row.marks, usual.columns
    if BORDER in marks:
        # The top of the border runs on into the first row, unless port numbers come between.
        start = marks.index(BORDER)
        width = max(1, len(list(next(groupby(marks[start:]))[1])) + (2 if start else -1))
    elif len(marks) == (usual.rows + 2) * (width + 2) and ruler_in(marks[: width + 2]):
        marks, width = marks[width + 2 : -width - 2], width + 2
    elif len(marks) != usual.area:
        if len(marks) > 3 * width and set(marks) & EMPTY and len(set(marks)) == 2:
            raise bad_input("one_line", n=len(marks), size=usual, cells=usual.area)
        return [row]
    pieces = (marks[i : i + width] for i in range(0, len(marks), width))
    return [row._replace(marks=piece, starts=[*range(len(piece))]) for piece in pieces]


def background(rows: list[Row]) -> str:
    """The symbol of an empty cell. Lines of one symbol count for little: they may be rules."""
    votes = Counter[str]()
    for row in rows:
        weight = 1000 if len(set(row.marks)) > 1 else 1 if row.compact else 30
        for mark in row.marks:
            votes[mark] += weight * (mark not in (BORDER, "##") and not is_number(mark))
    (first, most), *_ = ranked = votes.most_common()
    usual = (mark for mark, n in ranked if mark in EMPTY and (first in BALL or 3 * n > most))
    return next(usual, "0" if first in BALL and len(+votes) == 1 else first)


def without_frame(rows: list[Row], ground: str) -> list[Row]:
    """Without the walls above and below, and the lines that underline."""
    if borders := [row for row in rows if BORDER in row.marks]:
        inside = [row for row in borders if (BORDER, BORDER) not in pairwise(row.marks)]
        if inside and (borders[0] in inside or borders[-1] in inside):
            raise rows[0].line.refused(bad_input("border"))
        return inside
    width, compact = mode((len(row.marks), row.compact) for row in rows)
    in_cells = {mark for row in rows if ground in row.marks for mark in row.marks[1:-1]}
    walls = {row.marks[0] for row in rows}

    def is_frame(row: Row) -> bool:
        sign, *others = set(row.marks)
        if others or sign in BALL:
            return False
        if sign == ground:
            return row.compact > compact or len(row.marks) != width == len(rows) - 1
        return len(row.marks) != width or sign not in in_cells or walls == {sign}

    return [row for row in rows if not is_frame(row)]


def apart(rows: list[Row]) -> list[list[Row]]:
    """Grids of one height, one under another, are further from each other than their rows are."""
    steps = [b.place - a.place for a, b in pairwise(rows)]
    usual = mode(steps or [0])
    cuts = [0, *(i for i, step in enumerate(steps, 1) if step > usual), len(rows)]
    grids = [rows[a:b] for a, b in pairwise(cuts)]
    alike = len(set(map(len, grids))) == 1 and len(grids[0]) > 2
    return grids if alike and len(rows) > len(rows[0].marks) else [rows]


def block_of(rows: list[Row], ground: str, above: Row | None, places: range) -> Block:
    width = mode(len(row.marks) for row in rows)
    for number, row in enumerate(rows, 1):
        if len(row.marks) != width:
            raise row.line.refused(bad_input("ragged", row=number, n=len(row.marks), width=width))
    columns = [list(column) for column in zip(*(row.marks for row in rows), strict=True)]
    runs = cell_columns(rows, columns, ground)
    if len(set(map(len, runs))) != 1:
        raise rows[0].line.refused(bad_input("no_board"))
    grid = Grid.of((len(rows), len(runs[0])))
    boards = [balls_in(rows, run, ground) for run in runs]
    labels = [
        [*map(int, c)]
        for c in columns
        if is_label(c) and all(m.isdecimal() and len(m) < 4 for m in c)
    ]
    if not are_ours(labels, ruler_in(above.marks) if above else [], grid):
        raise rows[0].line.refused(bad_input("grid_numbers", size=grid))
    return Block(places, boards, grid)


def is_label(column: list[str]) -> bool:
    """Whether these marks name the rows."""
    named = len(column) > 3 or any(map(is_number, column))
    return named and len(set(column)) == len(column) and all(m[0].isalnum() for m in column)


def cell_columns(rows: list[Row], columns: list[list[str]], ground: str) -> list[range]:
    """For each grid, the columns that are neither labels nor walls."""
    if walls := [i for i, column in enumerate(columns) if set(column) == {BORDER}]:
        return [range(a + 1, b) for a, b in zip(walls[::2], walls[1::2], strict=False)]

    def holds_cells(i: int) -> bool:
        is_wall = (
            len(rows) > 4 and len(set(columns[i])) == 1 and columns[i][0] not in {ground, *BALL}
        )
        return not is_wall and not is_label(columns[i])

    groups = ([*run] for cells, run in groupby(range(len(columns)), holds_cells) if cells)
    runs = [range(run[0], run[-1] + 1) for run in groups]
    if len(runs) == 1 and (half := len(run := runs[0]) // 2) >= max(3, len(rows)):
        # Two grids may stand side by side with nothing but a wider gap between them.
        steps = [min(row.starts[b] - row.starts[a] for row in rows) for a, b in pairwise(run)]
        if steps.pop(len(steps) // 2) > max(steps):
            return [run[:half], run[-half:]]
    return runs


def balls_in(rows: list[Row], run: range, ground: str) -> list[Cell]:
    """The cells of the other symbol, if there is just one."""
    marks = {(r, c): row.marks[i] for r, row in enumerate(rows, 1) for c, i in enumerate(run, 1)}
    others = [mark for mark, _ in Counter(marks.values()).most_common() if mark != ground]
    ball = min(others, key=lambda mark: (mark not in BALL, mark in EMPTY), default="BI")
    for (row, column), mark in marks.items():
        if mark not in (ball, ground):
            place = {"mark": repr(mark[:20]), "row": row, "column": column}
            raise rows[row - 1].line.refused(bad_input("mark", ball=ball, empty=ground, **place))
    balls = [cell for cell, mark in marks.items() if mark == ball]
    if ground not in EMPTY and not 0 < 3 * len(balls) < len(marks):
        raise rows[0].line.refused(bad_input("symbols", text=Line(0, f"{ground} {ball}").shown))
    return balls


def are_ours(labels: list[list[int]], top: list[int], grid: Grid) -> bool:
    """Whether the numbers round a grid count its rows and columns, or are our ports.

    That catches another numbering, and a grid that lost a row.
    """
    down = [*range(1, grid.rows + 1)]
    right = [grid.port_at[row, grid.columns + 1] for row in down]
    across = [grid.port_at[0, column] for column in range(1, grid.columns + 1)]
    sides_fit = all(c == right or sorted(c) in (down, [*range(grid.rows)]) for c in labels)
    return sides_fit and (len(top) < grid.columns or 1 in top or top[: grid.columns] == across)
