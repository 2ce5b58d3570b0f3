"""Ports by number, or by side: "top 3" counts from the left, and "left 3" from the top."""

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Grid
from boite_noire._formats.values import SIDES, Value, values_of
from boite_noire._formats.words import words_of


def port_of(value: Value, grid: Grid) -> int:
    number, side = value.number or 0, value.side
    if not side:
        return grid.check_port(number)
    rim = {"left": (number, 0), "right": (number, grid.columns + 1)}
    rim |= {"top": (0, number), "bottom": (grid.rows + 1, number)}
    if rim[side] in grid.port_at:
        return grid.port_at[rim[side]]
    # In "20 (right)", the side only describes the port.
    if number in grid.ports and side_of(number, grid).key == f"side.{side}":
        return number
    raise bad_input("side", side=Message(f"side.{side}", index=number), size=grid)


def typed_port(text: str, grid: Grid) -> int | None:
    """None if the text is not one port."""
    values, words = values_of(text, lettered=True), words_of(text)
    if len(values) != 1 or values[0].number is None or not words[-1].has("number"):
        return None
    if values[0].side:
        alone = len(words) == 2 or (len(words) == 3 and words[0].has(*SIDES))
    else:
        # "7," may be the start of a cell.
        alone = text.strip().lstrip(": ") == words[0].text
    return port_of(values[0], grid) if alone else None


def side_of(port: int, grid: Grid) -> Message:
    """Where a port stands, for a box that shows no numbers."""
    row, column = grid.start(port)[0]
    if 1 <= row <= grid.rows:
        return Message("side.right" if column else "side.left", index=row)
    return Message("side.bottom" if row else "side.top", index=column)
