"""Ports by number, or by side: "top 3" counts from the left, and "left 3" from the top."""

import re

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Grid
from boite_noire._formats.words import plain, shape_of

PORT = "(?:[LD]W?|[TB]C?)?N"
SIDES = {"L": "left", "D": "right", "T": "top", "B": "bottom"}


def bare_shape(text: str) -> tuple[str, list[int]]:
    """The shape of a plain text without its small words, and its numbers."""
    shape, numbers = shape_of(text)
    if shape.isalpha() and shape.isupper():
        return shape, numbers
    # The French "est" is also "is", so before a number it is a side only where sides are in use.
    east = "D" if re.search("^d|[LDTB]", shape) else "?"
    shape = re.sub("d(?=W?N)", east, shape).replace("d", "f")
    # "Shot 1 at 5" is no shot from 1 to 5.
    return re.sub("(?<=N)f+(?=N)", "?", shape).replace("f", ""), numbers


def port_of(shape: str, number: int, grid: Grid) -> int:
    """The port that a match of `PORT` names."""
    if not (side := SIDES.get(shape[0])):
        return grid.check_port(number)
    rim = {"left": (number, 0), "right": (number, grid.columns + 1)}
    rim |= {"top": (0, number), "bottom": (grid.rows + 1, number)}
    if rim[side] not in grid.port_at:
        raise bad_input("side", side=Message(f"side.{side}", index=number), size=grid)
    return grid.port_at[rim[side]]


def typed_port(text: str, grid: Grid) -> int | None:
    """None if the text is not one port."""
    shape, numbers = bare_shape(plain(text))
    # "7," may be the start of a cell.
    alone = re.fullmatch(PORT, shape) and (shape != "N" or re.fullmatch(r":?\s*-?\d+\s*", text))
    return port_of(shape, numbers[0], grid) if alone else None


def side_of(port: int, grid: Grid) -> Message:
    """Where a port stands, for a box that shows no numbers."""
    row, column = grid.start(port)[0]
    if 1 <= row <= grid.rows:
        return Message("side.right" if column else "side.left", index=row)
    return Message("side.bottom" if row else "side.top", index=column)
