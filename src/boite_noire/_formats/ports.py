"""Shots from pairs. A port is a number, or a side: "top 3" from the left, "left 3" from the top."""

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Grid, Shot
from boite_noire._formats.lines import Line
from boite_noire._formats.pairs import Pair, Value, values_of
from boite_noire._formats.words import EXITS, OUTCOMES, SIDES, words_of

LEGEND = {0: "absorbed", -1: "absorbed"}
"""What numbers that are no ports stand for, unless the text says."""


def port_of(value: Value, grid: Grid) -> int:
    number, side = value.number or 0, min(value.kinds & SIDES, default=None)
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


def side_of(port: int, grid: Grid) -> Message:
    """Where a port stands, for a box that shows no numbers."""
    row, column = grid.start(port)[0]
    if 1 <= row <= grid.rows:
        return Message("side.right" if column else "side.left", index=row)
    return Message("side.bottom" if row else "side.top", index=column)


def shot_of(
    pair: Pair, line: Line, grid: Grid, legend: dict[int, str] = LEGEND, lenient: bool = False
) -> Shot:
    """If `lenient`, "reflected" after an exit that is plainly given may mean "deflected"."""
    port, told, exits = port_of(pair.first, grid), set[int | None](), set[int | None]()
    for value in (pair.second, *pair.again):
        if value.number is None:
            told.add(port if value.has("reflected") else None)
        elif value.number not in legend or value.has(*SIDES):
            exits.add(port_of(value, grid))
        elif not any(other.has(*OUTCOMES) for other in (pair.second, *pair.again)):
            told.add(port if legend[value.number] == "reflected" else None)
    deflected = lenient and exits and told == {port} and pair.second.has(*EXITS)
    outcome, *others = exits if deflected else told | exits
    if others:
        raise bad_input("shot_text", text=line.shown)
    return port, outcome


def typed_port(text: str, grid: Grid) -> int | None:
    """None if the text is not one port."""
    values, words = values_of(text), words_of(text)
    if len(values) != 1 or not words[-1].has("number"):
        return None
    is_side = values[0].has(*SIDES) and (len(words) == 2 or words[0].has(*SIDES))
    # "7," may be the start of a cell.
    return port_of(values[0], grid) if is_side or text.strip(": ") == words[0].text else None
