import re

import pytest
from support.reference import DATA, EXAMPLE, box_of, hidden

from boite_noire import InputError
from boite_noire._base.language import Language
from boite_noire._box.grid import Grid
from boite_noire._formats.boards import parse_board, read_board
from boite_noire._formats.settings import Settings
from boite_noire._views.style import Style

GRID = (DATA / "example" / "grid.txt").read_text()
LINES = GRID.splitlines()


def parse(text, **options):
    board, settings, _ = parse_board(text, Settings.parse(options))
    return board, settings.grid_or_default


def drawn(ball, empty, between):
    rows = ([ball if (r, c) in EXAMPLE else empty for c in range(1, 9)] for r in range(1, 9))
    return "\n".join(between.join(row) for row in rows)


@pytest.mark.parametrize("name", ["grid.txt", "grid-pasted-on-one-line.txt"])
def test_the_exercises_files(name):
    path = DATA / "example" / name
    assert read_board(str(path), Settings())[:2] == (EXAMPLE, Settings(grid=Grid(8, 8)))
    assert read_board(path.read_text(), Settings())[0] == EXAMPLE


@pytest.mark.parametrize(
    "text",
    [
        "5,3 8,1 8,6 8,7",
        "(5, 3); (8, 1); (8, 6); (8, 7)",
        "{(5, 3), (8, 1), (8, 6), (8, 7)}",
        "[[5, 3], [8, 1], [8, 6], [8, 7]]",
        "Billes : 5,3 8,1 8,6 8,7",
        "Game 3\n5 3\n8 1\n8 6\n8 7",
        "colonne;ligne\n3;5\n1;8\n6;8\n7;8",
        "Monday's grid, 4 balls\n" + GRID,
        GRID.replace(" 4 **  0  0", " 4 **  0 DG"),
        re.sub(" +", ";", GRID),
        "\n".join(line[3:-3] for line in LINES[1:-1]),
        " ".join(line[3:-3] for line in LINES[1:-1]),
        "\n".join([LINES[0], *LINES[2:-2], LINES[-1]]).replace("**", ""),
        drawn("BI", "0", " "),
        drawn("BI", "0", " ").replace("\n", " "),
        drawn("O", ".", ""),
        drawn("o", ".", " "),
        drawn("1", "0", ""),
        drawn("1", "0", "").replace("\n", " "),
        drawn("1", "0", ","),
        "1 2 3 4 5 6 7 8\n" + drawn("O", ".", " "),
        "(column, row)\n[(3, 5), (1, 8), (6, 8), (7, 8)]",
        "Bille 1 : (5,3)\nBille 2 : (8,1)\nball #3 (8,6)\n4. 8,7\nBravo !",
        "Bille 1 : ligne 5, colonne 3\nBille n°2 en (8,1)\n3: (8,6)\nrow 8 col 7",
        "col 3 row 5\n8,1\n8,6\n8,7",
        "Cells are given column first, then row\n3,5 1,8 6,8 7,8",
        str([{"column": c, "row": r} for r, c in EXAMPLE]).replace("'", '"'),
        "# . . O\n# O . .\n\n" + drawn("O", ".", " "),
        drawn("O", ".", " ").replace("\n", "\n\n", 1),
        "( 5 , 30 ) ( 8 , 32 ) ( 8 , 27 ) ( 8 , 26 )",
        "Monday\n------\n" + drawn("O", ".", "") + "\nGood luck",
        "Monday\n------\n" + drawn("O", "-", " ") + "\n4 balls hidden",
        "[[" + drawn("1", "0", ", ").replace("\n", "], [") + "]]",
    ],
)
def test_ways_of_writing_the_example(text):
    assert parse(text) == (EXAMPLE, Grid(8, 8))


@pytest.mark.parametrize(
    "symbols", ["X.", "O-", "*.", "A.", "#.", "#-", "0.", "XO", "ox", "B_", "X0"]
)
def test_a_grid_in_any_two_symbols(symbols):
    for between in ("", " ", ";"):
        assert parse(drawn(*symbols, between)) == (EXAMPLE, Grid(8, 8))


@pytest.mark.parametrize("size", [(1, 1), (1, 6), (6, 1), (2, 2), (3, 11), (30, 25)])
@pytest.mark.parametrize("line_end", ["\n", " "])
def test_the_exercises_layout_reads_back_at_any_size(size, line_end):
    box = box_of(size=size, balls=(0, size[0] * size[1]))
    for seed in range(4):
        board = hidden(box, seed)
        lines = Style(Language("en")).exercise_grid(box.grid, board)
        assert parse(line_end.join(lines)) == (board, box.grid)


@pytest.mark.parametrize(
    ("text", "size", "board"),
    [
        ("1,1", "8x8", {(1, 1)}),
        ("1,1 1,10 10,1 10,10 11,1", "12x12", {(1, 1), (1, 10), (10, 1), (10, 10), (11, 1)}),
        ("0 1\n1 0", "2x2", {(1, 2), (2, 1)}),
        ("1 2\n1 . O\n2 . .", None, {(1, 2)}),
        ("010\n001", None, {(1, 2), (2, 3)}),
        ("1 1 1\n1 1 0", None, {(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)}),
    ],
)
def test_zeros_and_ones_as_cells_or_as_a_grid(text, size, board):
    assert parse(text, size=size)[0] == board


def test_an_empty_argument_is_an_empty_board():
    assert read_board("", Settings())[0] == frozenset()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no board found"),
        ("Dear diary", "no board found"),
        ("5,3 9,1", r"cell \(9,1\) is outside"),
        ("0,0\n1,1", r"line 1: cell \(0,0\) is outside"),
        ("5,3\n5,3", r"line 2: cell \(5,3\) is given twice"),
        ("5,3 8", "cannot read '5,3 8' as cells"),
        ("1,5 3", "cannot read"),
        ("5,3 8 1,6,7", "cannot read"),
        ("..O\n...\nO.?", "line 3: '.' at row 3, column 3"),
        ("5,30 8,1", r"cell \(5,30\) is outside"),
        ("5,3 8,32", r"cell \(8,32\) is outside"),
        ("A6 C3 E8 G2", "cannot read"),
        ("x,y\n5,3", "line 1: cannot tell from 'x,y' which columns"),
        ("Zero-based\n5,3", "line 1: .* numbers the box in another way"),
        ("3 balls\n5,3", "the board has 1 ball, but its title says 3"),
        ("5x5\n" + GRID, "its grid is 8x8, not 5x5"),
        ("Guess\n5,3\nHistory\n2 23", "no board found"),
        ("a a a b\na a a b\nb b a b", "line 1: cannot tell which symbol"),
        ("rows: 5 8 8 8\ncols: 3 1 6 7", "line 1: cannot read"),
        (". O .\n# . .\n. . .", "line 2: '#' at row 2, column 1"),
        ("5.3 8.1", "cannot read"),
        ("S,3\n8,1", "line 1: cannot read"),
        ("row,col\n#REF!,3\n8,1", "line 2: cannot read"),
        (GRID.replace(" 5 **  0  0 BI", " 5 **  0  0 B1"), "line 7: 'B1' at row 5, column 3"),
        (
            GRID.replace(" 3 **  0  0", " 3 **  0"),
            "line 5: row 3 has 11 marks where the others have 12",
        ),
        ("\n".join(LINES[:4] + LINES[5:]), "not those of 7x8; is a line missing"),
        ("\n".join(LINES[:9] + LINES[10:]), "not those of 7x8"),
        ("\n".join(LINES[:6]), "border"),
        ("\n".join(LINES[:10]), "border"),
        ("\n".join(line[3:-3] for line in LINES[1:-3]), "border"),
        (drawn("1", "0", " ").replace("0", "O", 1), "neither a ball"),
        (drawn("O", ".", "").replace(".", "x", 1), "line 1: 'X' at row 1, column 1"),
        (drawn("BI", "", ";"), "empty cells are blank"),
        (drawn("O", ".", "").replace("\n", "")[1:], "63 marks, but 8x8 has 64 cells"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_a_grid_of_another_size_than_asked_is_refused():
    with pytest.raises(InputError, match="its grid is 8x8, not 5x5"):
        parse(GRID, size="5x5")
