"""A game code, such as `L8x8-4-7K3QD9F`: a whole puzzle in a few characters, its balls unseen.

The last part is the board's rank among all boards, shifted by a hash, and then a checksum. That
stops a glance and catches a typo; it is no cipher. Codes are stored, so none of this may change.
"""

import re
from hashlib import sha256, shake_256
from math import comb

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box, span_name
from boite_noire._box.grid import Board

LETTERS = {"L": "left-turn", "C": "classic"}
DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Douglas Crockford's base 32, without the letters that pass for digits."""
LOOK_ALIKES = str.maketrans("OIL", "011")
CHECK_DIGITS = 3
CODE = re.compile(r"([LC])(\d{1,4})X(\d{1,4})-(\d{1,4})(?:-(\d{1,4}))?-([0-9A-Z]+)", re.ASCII)
LIKE_A_CODE = re.compile(r"[LC]\d+[x×]\d+[-–]\S*", re.IGNORECASE)


def heading_of(box: Box) -> str:
    letter = next(letter for letter, name in LETTERS.items() if name == box.rules.name)
    return f"{letter}{box.grid}-{span_name(box.counts)}-"


def digits_of(number: int, length: int) -> str:
    return "".join(DIGITS[number >> 5 * place & 31] for place in reversed(range(length)))


def number_in(digits: str) -> int:
    """A character that is no digit gives a wrong number, which the checksum then refuses."""
    return sum(DIGITS.find(digit) << 5 * place for place, digit in enumerate(reversed(digits)))


def shift_of(heading: str, check: str, boards: int) -> int:
    return int.from_bytes(shake_256((heading + check).encode()).digest(boards.bit_length()))


def write_code(box: Box, board: Board) -> str:
    heading, boards, grid = heading_of(box), box.boards, box.grid
    rank = sum(comb(grid.area, count) for count in box.counts if count < len(board))
    rank += sum(comb(grid.place(cell), i) for i, cell in enumerate(sorted(board), 1))
    check = digits_of(int.from_bytes(sha256(f"{heading}{rank:x}".encode()).digest()), CHECK_DIGITS)
    shifted = (rank + shift_of(heading, check, boards)) % boards
    return heading + digits_of(shifted, -(-boards.bit_length() // 5)) + check


def board_of_rank(box: Box, rank: int) -> Board:
    grid, missing, board = box.grid, box.counts[0], []
    while rank >= (fewer := comb(grid.area, missing)):
        rank, missing = rank - fewer, missing + 1
    for place in reversed(range(grid.area)):
        if missing and (earlier := comb(place, missing)) <= rank:
            board.append(grid.cells[place])
            rank, missing = rank - earlier, missing - 1
    return frozenset(board)


def read_code(text: str) -> tuple[Box, Board]:
    match = CODE.fullmatch(text.strip().upper().replace("×", "X").replace("–", "-"))
    if match and len(match[6]) < 1000:
        rows, columns, low, high = map(int, (*match.group(2, 3, 4), match[5] or match[4]))
        box = Box.of(LETTERS[match[1]], (rows, columns), (low, high))
        heading, tail = heading_of(box), match[6].translate(LOOK_ALIKES)
        shifted, boards = number_in(tail[:-CHECK_DIGITS]), box.boards
        rank = (shifted - shift_of(heading, tail[-CHECK_DIGITS:], boards)) % boards
        if write_code(box, board := board_of_rank(box, rank)) == heading + tail:
            return box, board
    raise bad_input("code", text=repr(text[:60]))
