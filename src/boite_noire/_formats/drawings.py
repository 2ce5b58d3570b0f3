"""Step 3 of reading: drawn grids. Each is a lattice of two symbols, whatever is drawn round it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import mode
from typing import NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Cell, Grid
from boite_noire._formats.lines import Line

BORDER, BLANK, BARS = "**", " ", "|│┃║"
BALL = {"BI", "O", "1", "●", "X", "B", "TRUE", "⚫"}
EMPTY = {"0", ".", "..", "-", "--", "_", "__", BLANK, "FALSE", "NONE", "□", "⬜"}
ALIKE = {"00": "0", "DG": "0", "·": ".", "0.": "0", "0.0": "0", "1.": "1", "1.0": "1", "": BLANK}
MARK = re.compile(
    r"""
    '[^'\s,]{0,2}\ {0,2}' | "\ ?" | \[\ +\] | \(\ ?\) | [|│┃║]\ +(?=[|│┃║])  # may be blank
    | [^\s,;|│┃║'"\[\]{}()]+
    """,
    re.VERBOSE,
)
REMARK = re.compile(r"\s(?:#|//) ?[^\W\d]{3}.*")
RULE = re.compile(r"(?=.*(?:\+-|-\+|==|[─━═]|\|[ :]?---))[-+=|:\s─-╿]*")
WALLED = re.compile(r"(\*\*|##?|[|│┃║])((?:(?!\1)[^\d.·_-]){8,200})\1")
"""A row that shows only its balls, between two walls."""


class Row(NamedTuple):
    line: Line
    place: int
    """Among all the lines."""
    marks: list[str]
    compact: bool
    """Written without spaces, as in `..O.`."""


class Block(NamedTuple):
    """Lines that hold a grid, or two side by side, or that were meant to."""

    places: range
    boards: list[list[Cell] | InputError]
    grid: Grid


def row_of(line: Line, place: int, columns: int) -> Row:
    def filled(walled: re.Match[str]) -> str:
        """With a mark in each cell. The cells share the width equally."""
        wall, inside = walled[1].strip(BARS), walled[2]
        balls, cells = list(re.finditer(r"\S+", inside)), ["[ ]"] * columns
        for ball in balls:
            cells[sum(ball.span()) * columns // (2 * len(inside))] = ball[0]
        is_sparse = "   " in inside and cells.count("[ ]") == columns - len(balls) > 0
        return " ".join(["", wall, *cells, wall, ""]) if is_sparse else walled[0]

    text = REMARK.sub("", line.text.upper()).replace("\\*", "*").replace("\ufe0f", "")
    text = WALLED.sub(filled, text) if sum(map(text.count, BARS)) < 5 else text
    found, marks = MARK.findall(text), list[str]()
    blank = min((len(mark) for mark in found if mark[0] in BARS), default=0)
    for mark in found:
        # A wider blank is the gap between two grids.
        mark = "|" if mark[0] in BARS and len(mark) > blank else mark.strip(f"'\"[](){BARS} ")
        # Cells may be written together, but a word, a number or an arrow is one mark.
        is_run = len(mark) > 2 and len(set(mark)) < 4 and ">" not in mark and mark not in ALIKE
        is_signs = not mark.isalnum() and not is_number(mark)
        is_run &= is_signs or len(mark) > 4 or (len(found) == 1 and len(set(mark)) < 3)
        marks += [ALIKE.get(piece, piece) for piece in (mark if is_run else [mark])]
    return Row(line, place, marks, len(marks) > len(found))


def is_number(mark: str) -> bool:
    """Other than those that programs put in cells."""
    return mark not in ("0", "1", "-1") and any(map(str.isdigit, mark))


def is_row(row: Row, columns: int, ruled: bool) -> bool:
    """A loose test, since only several such lines make a grid."""
    symbols = Counter(mark for mark in row.marks if not is_number(mark))
    numbers = len(row.marks) - symbols.total()
    # A word may name the row, if it comes first.
    if not symbols or {m for m in row.marks[not row.compact :] if m[2:] and symbols[m] == 1} - BALL:
        return False
    if BORDER in symbols or max(symbols.values()) > max(3, numbers):
        return True
    # A short row must be in usual symbols, and not be a shot or a cell such as "1 0".
    is_numeric = "".join(row.marks).isdigit()
    least = min(3 if is_numeric or (numbers and not ruled) else 2, 3 if numbers else columns)
    others = "".join(symbols.keys() - EMPTY - BALL)
    is_usual = len(others) < min(3, len("".join(symbols))) and not {*row.line.text} & {*">→=:"}
    return is_usual and numbers <= 2 and symbols.total() >= least


def ruler_in(marks: list[str]) -> list[int]:
    """The numbers, or letters, that count along a side, without zeros. Empty if these are none."""
    labels = [mark.strip(":.") for mark in marks if mark not in (BLANK, "0", "\\")]
    if all(len(label) == 1 and "A" <= label <= "Z" for label in labels):
        labels = [str(ord(label) - ord("@")) for label in labels]
    values = [int(label) for label in labels if label.isdecimal() and len(label) < 4]
    steps = sorted(abs(a - b) for a, b in pairwise(values))
    steps = steps[:-1] if len(steps) > 4 else steps  # Between two grids, the count starts again.
    empty = sum(mark in ("0", BLANK) for mark in marks[1:])
    return values if len(labels) == len(values) > empty and {*steps} == {1} else []


def blocks_in(lines: list[Line], usual: Grid) -> Iterator[Block]:
    """Each run of rows, with the rulers above and below it."""
    rows, above, columns = list[Row](), None, usual.columns
    for place, line in enumerate([*lines, Line(0, "end")]):
        check_time()
        if not line.text.strip(' \t,;"') or RULE.fullmatch(line.text):
            continue
        if line.text.count("!") > 4:  # Bars, on a keyboard where | is hard to find.
            line = line._replace(text=line.text.replace("!", "|"))
        row = row_of(line, place, columns)
        if not (ruler := ruler_in(row.marks)) and is_row(row, usual.columns, bool(above)):
            rows.append(row)
            continue
        if rows := without_comments(rows):
            below = row if ruler and place - rows[-1].place < 3 else None
            yield from blocks_of(rows, above, below, usual)
        rows, above = [], row if ruler else None
        columns = len({*ruler}) + (1 in ruler and "0" in row.marks) if ruler[3:] else usual.columns


def without_comments(rows: list[Row]) -> list[Row]:
    """A grid may have been commented out. A single row that starts with # has a ball there."""
    hashed = {row.place for row in rows if row.line.text.rfind("#") == 0}
    groups = [[r for _, r in g] for _, g in groupby(enumerate(rows), lambda r: r[1].place - r[0])]
    return [row for g in groups if not g[1:] or {r.place for r in g} - hashed for row in g]


def blocks_of(rows: list[Row], above: Row | None, below: Row | None, usual: Grid) -> list[Block]:
    """Rows that follow each other may be one grid, several, or none."""
    rulers = [row for row in (above, below) if row and len(row.marks) >= min(4, len(rows))]
    whole = range(min(r.place for r in rows + rulers), max(r.place for r in rows + rulers) + 1)
    try:
        rows = with_usual_border(rows) if rows[1:] else refolded(rows[0], usual)
        inside = without_frame(rows, ground := background(rows))
        marks = {mark for row in inside for mark in row.marks if not is_number(mark)}
        least = 1 if BORDER in marks else 2 if marks - {ground} else 3
        if len(inside) < least or marks == {ground} - EMPTY:
            return []
        # Grids of one height, one under another, are further from each other than their rows are.
        steps = [b.place - a.place for a, b in pairwise(inside)]
        cuts = [i for i, step in enumerate(steps, 1) if step > min(steps[:2])]
        grids = [inside[a:b] for a, b in pairwise([0, *cuts, len(inside)])]
        if cuts and {*map(len, grids)} == {max(3, cuts[0])} and len(inside) > len(inside[0].marks):
            return [block_of(g, ground, None, range(g[0].place, g[-1].place + 1)) for g in grids]
        above = rows[0] if BORDER in marks and BORDER not in rows[0].marks else above
        return [block_of(inside, ground, above, whole)]
    except InputError as error:
        # Short lines with numbers may be shots, such as "2 ........ 23".
        is_text = all(len(r.line.text.split()) < 8 and any(map(is_number, r.marks)) for r in rows)
        return [] if is_text else [Block(whole, [error], usual)]


def with_usual_border(rows: list[Row]) -> list[Row]:
    """The exercise's border, between its port numbers, may be of any symbol."""
    top = rows[0].marks
    if len(top) < 5 or top != ["0", *[top[1]] * (len(top) - 2), "0"] or top != rows[-1].marks:
        return rows
    if top[1] == "0" or any(row.marks[1:2] + row.marks[-2:-1] != top[1:3] for row in rows):
        return rows
    return [row._replace(marks=[BORDER if m == top[1] else m for m in row.marks]) for row in rows]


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
    return [row._replace(marks=marks[i : i + width]) for i in range(0, len(marks), width)]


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
        inside = [row for row in borders if "** ** **" not in " ".join(row.marks)]
        if inside and (borders[0] in inside or borders[-1] in inside):
            raise rows[0].line.refused(bad_input("border"))
        return inside
    width, compact, barred = mode((len(r.marks), r.compact, "|" in r.line.text) for r in rows)
    in_cells = {mark for row in rows if ground in row.marks for mark in row.marks[1:-1]}
    walls = {row.marks[0] for row in rows}

    def is_frame(row: Row) -> bool:
        sign, *others = set(row.marks)
        if others or sign in BALL:
            return False
        if sign == ground:
            is_bare = row.compact > compact or barred > ("|" in row.line.text)
            return is_bare or len(row.marks) != width == len(rows) - 1
        return len(row.marks) != width or sign not in in_cells or walls == {sign}

    return [row for row in rows if not is_frame(row)]


def block_of(rows: list[Row], ground: str, above: Row | None, places: range) -> Block:
    width = mode(len(row.marks) for row in rows)
    for number, row in enumerate(rows, 1):
        if len(row.marks) != width:
            raise row.line.refused(bad_input("ragged", row=number, n=len(row.marks), width=width))
    columns = [*zip(*(row.marks for row in rows), strict=True)]
    runs = cell_columns(rows, columns, ground)
    if len(set(map(len, runs))) != 1:
        raise rows[0].line.refused(bad_input("no_board"))
    grid = Grid.of((len(rows), len(runs[0])))
    boards: list[list[Cell] | InputError] = [balls_in(rows, run, ground) for run in runs]
    # Numbers round a grid count its rows and columns, or are our ports. If not, it lost a row.
    down, top = [*range(1, grid.rows + 1)], ruler_in(above.marks) if above else []
    right = [grid.port_at[row, grid.columns + 1] for row in down]
    across = [grid.port_at[0, column] for column in range(1, grid.columns + 1)]
    sides = [
        [*map(int, c)]
        for c in columns
        if is_label(c) and all(m[:3] == m and m.isdecimal() for m in c)
    ]
    sides_fit = all(side == right or sorted(side) in (down, [*range(grid.rows)]) for side in sides)
    if not sides_fit or (
        len(top) >= grid.columns and 1 not in top and top[: grid.columns] != across
    ):
        raise rows[0].line.refused(bad_input("grid_numbers", size=grid))
    return Block(places, boards, grid)


def is_label(column: tuple[str, ...]) -> bool:
    """Whether these marks name the rows."""
    named = len(column) > 3 or any(map(is_number, column))
    return (
        named
        and len(set(column)) == len(column)
        and all(m[0].isalnum() or is_number(m) for m in column)
    )


def cell_columns(rows: list[Row], columns: list[tuple[str, ...]], ground: str) -> list[list[int]]:
    """For each grid, the columns that are neither labels nor walls."""
    if walls := [i for i, column in enumerate(columns) if set(column) == {BORDER}]:
        return [[*range(a + 1, b)] for a, b in zip(walls[::2], walls[1::2], strict=False)]

    def holds_cells(i: int) -> bool:
        is_wall = (
            len(rows) > 4 and len(set(columns[i])) == 1 and columns[i][0] not in {ground, *BALL}
        )
        return not is_wall and not is_label(columns[i])

    runs = [[*run] for cells, run in groupby(range(len(columns)), holds_cells) if cells]
    if len(runs) == 1 and (half := len(runs[0]) // 2) >= max(3, len(rows)):
        # Two grids may stand side by side with nothing but a wider gap between them.
        texts = (row.line.text.expandtabs().strip()[2:].strip() for row in rows)
        gaps = ([0, *sorted(map(len, re.findall(r"[\s|]+", text)))][-2:] for text in texts)
        if all(gap[-1] > gap[0] + 1 for gap in gaps):
            return [runs[0][:half], runs[0][-half:]]
    return runs


def balls_in(rows: list[Row], run: list[int], ground: str) -> list[Cell]:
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
