"""The game IDs of Black Box in Simon Tatham's Portable Puzzle Collection."""

import re
from collections.abc import Iterator
from hashlib import sha1
from itertools import count, islice

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Cell

LIKE_AN_ID = re.compile(r"((?:[whmM]\d+)+)(?:([:#])(.*))?", re.ASCII)


class Dice:
    """His program's random numbers, which place the balls of a seed and pick a check's ray."""

    def __init__(self, seed: bytes) -> None:
        self._octets = self._stream(sha1(seed).digest())

    @staticmethod
    def _stream(first: bytes) -> Iterator[int]:
        fixed = sha1(first).digest()
        for number in count(int.from_bytes(first, "little")):
            yield from sha1((number % 2**160).to_bytes(20, "little") + fixed).digest()

    def below(self, limit: int) -> int:
        bits = limit.bit_length() + 3
        share = (1 << bits) // limit
        while True:
            drawn = int.from_bytes(bytes(islice(self._octets, -(-bits // 8)))) % (1 << bits)
            if drawn < share * limit:
                return drawn // share


def masked(half: bytes, key: bytes) -> bytes:
    mask = b"".join(sha1(key + b"%d" % i).digest() for i in range(len(half) // 20 + 1))
    return bytes(a ^ b for a, b in zip(half, mask, strict=False))


def read_type(text: str) -> Box:
    """From `w8h8m3M6`. As in his program, what is left out is 8x8 with 5 balls."""
    fields = {"w": 8, "h": 8, "m": 5, "M": 5}
    fields |= {name: int(value[:9]) for name, value in re.findall(r"([whmM])([0-9]+)", text)}
    # He lets the most balls exceed the cells.
    most = min(fields["M"], max(fields["m"], fields["h"] * fields["w"]))
    return Box.of("classic", (fields["h"], fields["w"]), (fields["m"], most))


def read_layout(box: Box, digits: str) -> Board:
    grid = box.grid
    if not re.fullmatch("[0-9a-fA-F]*", digits):
        raise bad_input("tatham_digits")
    if len(digits) % 4 or len(digits) // 4 - 1 not in box.counts:
        raise bad_input("tatham_length", n=len(digits), box=box.description)
    data = bytes.fromhex(digits)
    front, back = data[: len(data) // 2], data[len(data) // 2 :]
    back = masked(back, front)
    plain = masked(front, back) + back
    cells = [(row + 1, column + 1) for column, row in zip(plain[2::2], plain[3::2], strict=True)]
    if plain[:2] != bytes([grid.columns, grid.rows]) or not all(cell in grid for cell in cells):
        raise bad_input("tatham_layout", size=grid)
    return grid.check_board(cells)


def seeded_layout(box: Box, seed: str) -> Board:
    rng, counts, board = Dice(seed.encode(errors="replace")), box.counts, set[Cell]()
    balls = counts[rng.below(len(counts)) if len(counts) > 1 else 0]
    while len(board) < balls:
        column = rng.below(box.grid.columns) + 1
        board.add((rng.below(box.grid.rows) + 1, column))
    return frozenset(board)


def read_id(text: str) -> tuple[Box, Board]:
    match = LIKE_AN_ID.fullmatch(text)
    if not match or not match[2]:
        raise bad_input("tatham_type", text=repr(text[:60]))
    box = read_type(match[1])
    if match[2] == ":":
        return box, read_layout(box, match[3].strip())
    # A draw among more counts than we kept would place other balls.
    if any(int(most[:9]) > box.grid.area for most in re.findall(r"M(\d+)", match[1])):
        raise bad_input("tatham_seed", size=box.grid)
    return box, seeded_layout(box, match[3])


def write_id(box: Box, board: Board) -> str | None:
    """None for a box that his program refuses. An ID does not say which rules to play by."""
    grid, low = box.grid, max(1, box.counts[0])
    if min(box.size) < 2 or not board or low >= grid.area:
        return None
    plain = bytes([grid.columns, grid.rows, *(n - 1 for r, c in sorted(board) for n in (c, r))])
    front, back = plain[: len(plain) // 2], plain[len(plain) // 2 :]
    front = masked(front, back)
    layout = (front + masked(back, front)).hex()
    return f"w{grid.columns}h{grid.rows}m{low}M{box.counts[-1]}:{layout}"
