"""What the values of a line spell: shots, or cells."""

import re
from itertools import pairwise, takewhile, zip_longest

from boite_noire._base.errors import bad_input
from boite_noire._box.grid import Cell, Grid, Outcome, Shot
from boite_noire._formats.lines import Line
from boite_noire._formats.ports import port_of
from boite_noire._formats.values import ARROW, EXITS, SIDES, Value, values_of
from boite_noire._formats.words import words_of

ABSORBED = 0, -1
NOT_A_PORT = "ball", "balls", "row", "column", "figure", "size", "negation"

Spelled = tuple[Value, list[Value]]
"""A shot's entry, and its outcome, which may be said twice, as in "16 (reflected)"."""


def is_entry(value: Value) -> bool:
    leaves = value.has("exit") and not value.has("entry")
    return value.number is not None and not leaves and not value.has(*NOT_A_PORT)


def outcome_in(values: list[Value]) -> list[Value]:
    """The first of these values, and those that repeat it. Empty if it is no outcome."""
    first, *rest = values
    if first.number is None:
        is_outcome = not first.has("negation")
    else:
        # "Shot 1 at 5" is no shot from 1 to 5, and neither is "3/4" or "3 out of 4".
        is_bare = not (
            first.kinds - SIDES - {"east_or_is", "filler"}
            if first.side
            else first.kinds or first.unit or "/" in first.joint
        )
        is_outcome = bool(first.is_led_to or is_bare) and not first.has(*NOT_A_PORT, "out_of")
    outcome = [first]
    for value in rest:
        ends_line = value is rest[-1] and not value.unit and not value.has("entry", "shot")
        may_be_exit = all(said.number is None for said in outcome) and (
            value.is_led_to or ends_line
        )
        if value.number is not None and not may_be_exit:
            break
        outcome.append(value)
    return outcome if is_outcome else []


def in_pairs(values: list[Value]) -> list[Spelled]:
    """Empty unless the values are shots of one form, perhaps followed by a remark."""
    if len(values) == 2 and not is_entry(values[0]) and values[1].has("entry"):
        values = values[::-1]
    shots, at = list[Spelled](), 0
    while at < len(values):
        entry, rest, first = values[at], values[at + 1 : at + 6], values[0]
        new_words = entry.kinds - first.kinds - {"and", "entry", "entry_loose", "shot"}
        if shots and (entry.nested > first.nested or entry.unit or (new_words and not entry.side)):
            break
        is_linked = not entry.kinds and (ARROW.search(entry.joint) or ":" in entry.joint)
        if shots and (is_linked or first.has("entry", "shot") > entry.has("entry", "shot")):
            return []
        if not (rest and is_entry(entry) and (outcome := outcome_in(rest))):
            return []
        shots.append((entry, outcome))
        at += 1 + len(outcome)
    return shots


def shots_spelled(values: list[Value], counting: bool = False) -> list[Spelled]:
    """They may be numbered. `counting`: the first value follows on from a neighbouring line's."""
    if len(values) > 2 and (values[1].number or 0) > 0:
        if (counting or values[0].may_be_ordinal) and not values[1].is_led_to:
            if len(shots := in_pairs(values[1:])) == 1:
                return shots
            if counting and not any(v.joint.strip(" \t|;") or v.kinds for v in values[1:]):
                return []  # A table's row, with columns that no header names.
        unnumbered = [value for value in values if not value.may_be_ordinal]
        if 1 < len(shots := in_pairs(unnumbered)) == len(values) - len(unnumbered):
            return shots
    return [] if values and values[0].joint.endswith("#") else in_pairs(values)


def is_numbered(values: list[Value]) -> bool:
    """Whether these are a running number and a shot, beyond doubt."""
    shots = shots_spelled(values, counting=True)
    return len(shots) == 1 and shots[0][0].number != values[0].number


def on_two_lines(ports: list[Value], below: list[Value]) -> list[Spelled]:
    """A prompt and its answer, or a row of entries above a row of outcomes."""
    last = ports[-1]
    is_open = all(port.number is not None for port in ports) and is_entry(last)
    closes = below and (below[0].number is None or below[0].is_led_to) and not shots_spelled(below)
    if not (is_open and closes) or (ports[1:] and last.is_led_to):
        return []
    if len(ports) == len(below) > 1 and ports[0].has("entry", "shot", "rays"):
        return [(port, [outcome]) for port, outcome in zip(ports, below, strict=True)]
    shots = in_pairs([last._replace(kinds=last.kinds - EXITS), *below])
    return shots if len(shots) == 1 else []


def shots_of(
    spelled: list[Spelled], line: Line, grid: Grid, legend: dict[int, bool], lenient: bool = False
) -> list[Shot]:
    """`legend` tells of some numbers whether they stand for a reflection or an absorption.

    If `lenient`, "reflected" after an exit that is plainly given may mean "deflected".
    """
    shots = []
    for entry, values in spelled:
        port, told, exits = port_of(entry, grid), set[Outcome](), set[Outcome]()
        for value in values:
            if value.number is None:
                told.add(port if value.has("reflected") else None)
            elif value.number in legend:
                told.add(port if legend[value.number] else None)
            elif value.side or value.number not in ABSORBED:
                exits.add(port_of(value, grid))
        deflected = lenient and told == {port} and values[0].is_led_to
        outcome, *others = (exits if exits and deflected else told | exits) or [None]
        if others:
            raise bad_input("shot_text", text=line.shown)
        shots.append((port, outcome))
    return shots


def is_ball_number(value: Value, following: Value | None, first_of_three: bool) -> bool:
    """As in "Ball 2: (8,1)" or "2. 8,1"."""
    set_off = following and (following.kinds or set(following.joint) & set(":=(.)°"))
    return bool(
        set_off and (value.may_be_ordinal or first_of_three) and not value.has("row", "column")
    )


def cells_spelled(text: str) -> list[Cell]:
    """Row first, as far as words tell. Empty unless all the values are cells."""
    words, values = words_of(text), values_of(text)
    if any(value.number is None or value.is_led_to or value.has("figure") for value in values):
        return []
    lettered = [
        (b.value, ord(a.text) - ord("@"))
        for a, b in pairwise(words)
        if re.fullmatch("[A-Z]", a.text) and not a.after and b.has("number")
    ]
    if (
        lettered
        and len(lettered) == len(values)
        and not {"row", "column"} <= {k for v in values for k in v.kinds}
    ):
        return lettered
    if len(values) > 2:
        pairs = enumerate(zip_longest(values, values[1:]))
        values = [
            v for i, (v, then) in pairs if not is_ball_number(v, then, (i, len(values)) == (0, 3))
        ]
    # What joins a row to its column is the same throughout; "5,3 8 1,6,7" is a slip.
    if len(values) % 2 or len({value.joint.strip(" \"'") for value in values[1::2]}) > 1:
        return []
    head = [
        word
        for word in takewhile(lambda w: not w.has("number"), words)
        if word.has("row", "column")
    ]
    cells, swapped = [], [word.has("column") for word in head] == [True, False]
    for one, other in zip(values[::2], values[1::2], strict=True):
        names = (
            {*one.kinds} & {"row", "column"},
            {*other.kinds} - {"filler", "axis", "absorbed_loose", "reflected_loose"},
        )
        unnamed = len(names[0]) != 1 and not names[1]
        if (
            "/" in other.joint
            or other.unit
            or not (unnamed or names in (({"row"}, {"column"}), ({"column"}, {"row"})))
        ):
            return []
        cell = one.number or 0, other.number or 0
        cells.append(cell[::-1] if swapped or "row" in names[1] else cell)
    return cells
