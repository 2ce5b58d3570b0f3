"""Read a drawn grid, with or without its border, its port numbers and its line breaks."""

import re
from collections import Counter
from statistics import mode
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.time_limit import check_time
from boite_noire._box.box import DEFAULT_SIZE
from boite_noire._box.grid import Board, Grid
from boite_noire._formats.files import line_name, located
from boite_noire._formats.lines import Line, Skipped
from boite_noire._formats.prose import set_aside

BORDER = "**"
BALL = {"BI", "O", "1", "●"}
EMPTY = {"0", ".", "-", "_"}
ALIKE = {"00": "0", "DG": "0", "·": "."}
FOOTER = re.compile(r"[*=]*(?!BI$|DG$)[^\W\d]\w|[+└=]|[AIL]$")
RULE = re.compile(r"([-=_*~#])\1{2,}")


class Row(NamedTuple):
    line: int
    marks: list[str]


def marks_of(line: Line) -> list[str]:
    check_time()
    text = re.sub(r"(?<=\d)\.0+\b", "", line.text.upper()).replace("\\*", "*")
    return re.findall(r"""[^\s,;|"'\[\]()]+""", text)


def is_mark(mark: str) -> bool:
    return mark in {"BI", "DG", BORDER} or bool(re.fullmatch(r"\d+|[.·O●#]+", mark))


def rows_of(lines: list[Line]) -> list[Row]:
    """Without the prose above and below the grid, and the lines that underline it."""
    rows = [Row(line.number, marks) for line in lines if (marks := marks_of(line))]
    used = {*"".join(marks[0] for _, marks in rows if not marks[1:] and len({*marks[0]}) == 2)}
    rows = [
        row for row in rows if row.marks[0][0] in used or not RULE.fullmatch(" ".join(row.marks))
    ]
    ground, width = background(rows) or ("", 0)

    def is_row(row: Row) -> bool:
        letters, marks = "".join(row.marks), single_marks(row.marks)
        usual = 0 if re.search("[2-9]", letters) else sum(map(letters.count, ".·01"))
        return (
            2 * usual > len(letters)
            or 2 * sum(map(is_mark, row.marks)) > len(row.marks)
            or 2 * marks.count(ground) > len(marks)
            or (len(marks) == width and len(set(marks)) <= 2)
        )

    found = [i for i, row in enumerate(rows) if is_row(row)]
    if not found:
        return []
    # Right under the grid, what does not start with a word is a damaged row.
    last, *under = rows[found[-1] : found[-1] + 2]
    damaged = [row for row in under if row.line == last.line + 1 and not FOOTER.match(row.marks[0])]
    return rows[found[0] : found[-1] + 1] + damaged


def background(rows: list[Row]) -> tuple[str, int] | None:
    """The symbol that fills most of two rows or more, whichever it is, and their width."""
    wide = (marks for row in rows if len(marks := single_marks(row.marks)) > 2)
    filled = Counter((mode(m), len(m)) for m in wide if 2 * m.count(mode(m)) > len(m))
    return next(
        (key for key, n in filled.most_common(1) if n > 1 and not key[0].strip("0").isdecimal()),
        None,
    )


def is_drawn(lines: list[Line], asked: Grid | None) -> bool:
    """Whether these lines are a grid rather than a list of cells."""
    rows = rows_of(lines)
    marks = [mark for row in rows for mark in row.marks]
    if background(rows) or any(is_mark(mark) and not mark.isdecimal() for mark in marks):
        return True
    if (
        marks
        and set(marks) <= {"0", "1"}
        and asked
        and len(marks) == asked.area
        and marks != ["1", "1"]
    ):
        return True
    if all(len(row.marks) == 2 for row in rows):
        # Pairs of 0 and 1 are more likely cells counted from 0, which get their own message.
        return False
    # No list is mostly zeros and ones: no cell has a 0, and none comes twice.
    digits = [mark for mark in marks if re.fullmatch("[01]|0[01]|[01]{3,}", mark)]
    mostly = 3 * marks.count("0") > len(marks) or 10 * len(digits) > 9 * len(marks)
    return mostly and (len(rows) > 1 or len("".join(digits)) > 8)


def read_drawing(lines: list[Line], asked: Grid | None, skipped: Skipped) -> tuple[Board, Grid]:
    if not (rows := rows_of(lines)):
        raise bad_input("no_board")
    for line in lines:
        if not rows[0].line <= line.number <= rows[-1].line:
            set_aside(line, skipped)
    if any(BORDER in row.marks for row in rows):
        rows = inside_border(rows)
    elif len(rows) == 1:
        rows = refolded(rows[0], asked)
    else:
        rows = inside_numbers(rows)
    rows = [Row(row.line, [ALIKE.get(m, m) for m in single_marks(row.marks)]) for row in rows]
    if not any(row.marks for row in rows):
        raise bad_input("no_board")
    # Blank fields between marks are lost cells, and so are others if no mark means "empty".
    marks_empty = any(mark in EMPTY for row in rows for mark in row.marks)
    gap = r"[^,;\s][,;]{2,}[^,;\s]" if marks_empty else r"[,;\t]{2}"
    if any(
        re.search(gap, text) for number, text in lines if rows[0].line <= number <= rows[-1].line
    ):
        raise bad_input("blank_cells")
    width = mode(len(row.marks) for row in rows)
    ball, empty = symbols_of(rows)
    for number, row in enumerate(rows, 1):
        with located(line_name(row.line)):
            for column, mark in enumerate(row.marks, 1):
                if mark not in (ball, empty) and {mark, empty} != {"0", "."}:
                    place = {"mark": repr(mark[:20]), "row": number, "column": column}
                    raise bad_input("mark", ball=ball, empty=empty, **place)
            if len(row.marks) != width:
                raise bad_input("ragged", row=number, n=len(row.marks), width=width)
    grid = Grid.of((len(rows), width))
    board = frozenset((r, c) for r, c in grid.cells if rows[r - 1].marks[c - 1] == ball)
    return board, grid


def symbols_of(rows: list[Row]) -> tuple[str, str]:
    """Those of a ball and of an empty cell. Unless they are usual ones, the rarer is the ball."""
    counts = Counter(mark for row in rows for mark in row.marks)
    marks = [mark for mark, _ in counts.most_common()]
    empty = next((mark for mark in marks if mark in EMPTY), None)
    if empty is None or (marks[0] not in BALL and 3 * counts[empty] < counts[marks[0]]):
        empty = "0" if len(marks) == 1 and marks[0] in BALL else marks[0]
    others = sorted((mark for mark in marks if mark != empty), key=EMPTY.__contains__)
    ball = next((mark for mark in others if mark in BALL), next(iter(others), "BI"))
    # A row that starts with # may have been taken for a comment.
    unsure = empty not in EMPTY and (empty == "#" or not 0 < 2 * counts[ball] < counts[empty])
    if unsure or (ball.isdecimal() and ball.strip("01")) or len(ball) > 2:
        with located(line_name(rows[0].line)):
            raise bad_input("symbols", text=Line(0, " ".join(marks)).shown)
    return ball, empty


def single_marks(marks: list[str]) -> list[str]:
    """A row written without spaces, such as `..O.`, is one mark a character."""
    check_time()
    return list(marks[0]) if len(marks) == 1 and marks[0] not in ("BI", "DG") else marks


def inside_border(rows: list[Row]) -> list[Row]:
    """The border shows where each row begins and ends, so line breaks are not needed."""
    marks = [(row.line, mark) for row in rows for mark in row.marks]
    runs: list[Row] = [Row(rows[0].line, [])]
    for line, mark in marks:
        if mark == BORDER:
            runs.append(Row(line, []))
        else:
            runs[-1].marks.append(mark)
    above, *between, below = runs
    between = [run for run in between if run.marks]
    if not above.marks:
        inner, borders = between, len(runs) - 1
        if inner and borders != 2 * (len(inner) + max(len(row.marks) for row in inner) + 2):
            raise bad_input("border")
        return inner
    # Numbers stand between one row's right border and the next one's left border.
    inner = between[1::2]
    check_labels(
        [Row(row.line, run.marks[-1:]) for run, row in zip(between[::2], inner, strict=False)]
    )
    if len(between) % 2 == 0 or not below.marks:
        raise bad_input("border")
    check_ports(above, inner)
    return inner


def inside_numbers(rows: list[Row]) -> list[Row]:
    """Drop the port numbers around the grid, or the row and column numbers, if it has them."""
    top = [mark for mark in rows[0].marks if mark != "0"]
    if not any(mark.isdecimal() and mark.strip("01") for mark in top + rows[-1].marks[:2]):
        return rows
    if top == [str(n) for n in range(1, len(top) + 1)]:
        if len(rows[1].marks) == len(top):
            return rows[1:]
        check_labels(rows[1:])
        return [Row(row.line, row.marks[1:]) for row in rows[1:]]
    if not all(mark.isdecimal() for mark in top) or len(top) < 2 < len(rows[0].marks) - 1:
        return rows
    check_labels(rows[1:-1])
    inner = [Row(row.line, row.marks[1:-1]) for row in rows[1:-1]]
    check_ports(rows[0], inner)
    return inner


def check_labels(rows: list[Row]) -> None:
    for number, row in enumerate(rows, 1):
        if row.marks[0].lstrip("0") != str(number):
            with located(line_name(row.line)):
                raise bad_input("row_label", found=repr(row.marks[0][:20]), row=number)


def check_ports(top: Row, inner: list[Row]) -> None:
    """The numbers along the top give the size, which catches a grid that lost its last rows."""
    ports = [mark.lstrip("0") for mark in top.marks if mark.strip("0")]
    last = 2 * (len(inner) + len(ports))
    if ports != [str(last - i) for i in range(len(ports))]:
        with located(line_name(top.line)):
            raise bad_input("top_ports", n=len(inner))


def refolded(row: Row, asked: Grid | None) -> list[Row]:
    """The rows of a grid with no border that is all on one line."""
    grid, marks = asked or Grid(*DEFAULT_SIZE), single_marks(row.marks)
    if len(marks) == grid.rows and all(len(mark) == grid.columns > 2 for mark in marks):
        marks = list("".join(marks))
    numbered = len(marks) == (grid.rows + 2) * (grid.columns + 2)
    if len(marks) != grid.area and not numbered:
        raise bad_input("one_line", n=len(marks), size=grid, cells=grid.area)
    width = grid.columns + 2 * numbered
    rows = [Row(row.line, marks[i : i + width]) for i in range(0, len(marks), width)]
    return inside_numbers(rows) if numbered else rows
