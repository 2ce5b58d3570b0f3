"""A puzzle's code, such as `P1-L8x8-4-7K3QD9F-0A3G9K2XY5`: a game code, and the shots given.

`P1` is the format's version. The last part has one bit for each port, and then a checksum of the
whole. Codes are stored and printed, so none of this may change.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from boite_noire._base.errors import InputError, bad_input
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots
from boite_noire._formats.codes import (
    CHECK_DIGITS,
    LIKE_A_CODE,
    LOOK_ALIKES,
    digits_of,
    number_in,
    read_code,
    write_code,
)

VERSION = 1
LIKE_ANY_CODE = re.compile(rf"(?:P[\dIL]{{1,4}}[-–])?{LIKE_A_CODE.pattern}", re.IGNORECASE)
PUZZLE_CODE = re.compile(r"P(\w{1,4})-(.*)-(\w{1,99})", re.ASCII)


def write_any_code(box: Box, board: Board, given: Shots = ()) -> str:
    """With no shot given, a plain game code."""
    ports = [port for port, _ in given]
    return with_ports(box, board, ports) if ports else write_code(box, board)


def with_ports(box: Box, board: Board, ports: Iterable[int]) -> str:
    bits = digits_of(sum(1 << port - 1 for port in ports), -(-len(box.grid.ports) // 5))
    code = f"P{VERSION}-{write_code(box, board)}-{bits}"
    return code + digits_of(int.from_bytes(sha256(code.encode()).digest()), CHECK_DIGITS)


def read_any_code(text: str) -> tuple[Box, Board, Shots]:
    """The shots that are given come in the order of their ports."""
    if not (match := PUZZLE_CODE.fullmatch(text.strip().upper().replace("–", "-"))):
        return (*read_code(text), ())
    version, tail = (part.translate(LOOK_ALIKES) for part in match.group(1, 3))
    if version != str(VERSION):
        raise bad_input("puzzle_version", version=version, known=VERSION)
    with suppress(InputError):
        box, board = read_code(match[2])
        bits = number_in(tail[:-CHECK_DIGITS])
        ports = [port for port in box.grid.ports if bits >> port - 1 & 1]
        if ports and with_ports(box, board, ports).endswith(f"-{tail}"):
            return box, board, tuple((port, box.fire(board, port)) for port in ports)
    raise bad_input("code", text=repr(text[:60]))
