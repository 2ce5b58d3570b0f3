"""Step 4 of reading: the values on a line, two by two. A pair is a shot or a cell."""

import re
from typing import NamedTuple

from boite_noire._box.grid import Cell
from boite_noire._formats.labels import Columns
from boite_noire._formats.words import EXITS, OUTCOMES, SIDES, Word, kinds_in, words_of

SIDE_LETTERS = {"left": "WOLG", "right": "ERD", "top": "NTH", "bottom": "SB"}
BRACKETS = re.compile(r"([^\W\d] ?|)\(([^()]*)\)( ?[:?>]|)")
LETTERED = re.compile(r"\b([A-Z])(\d\d?)\b")
"""A cell such as C5."""
AXES = {"row", "column"}
LOOSE_OUTCOMES = "absorbed_loose", "reflected_loose"


class Value(NamedTuple):
    number: int | None
    """None for an outcome in words."""
    kinds: frozenset[str]
    """Of the words that lead to it; "ordinal" as in "#3", and "unit" as in "3 points"."""
    joint: str = ""
    """The signs that lead to it."""

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


class Pair(NamedTuple):
    first: Value
    second: Value
    again: tuple[Value, ...] = ()
    """An outcome may be said twice, as in "16 (reflected)"."""

    @property
    def speaks(self) -> bool:
        """Its words or its arrow make it a shot."""
        return self.second.has(*OUTCOMES, *EXITS, *SIDES) or bool(self.again)

    @property
    def is_plain(self) -> bool:
        """It speaks, or no word casts doubt on it, as one does in "Shot 1 at 5"."""
        return self.speaks or (not self.first.has("unknown") and self.second.kinds <= {"ordinal"})


def without_asides(text: str) -> str:
    """Round brackets that hold a remark keep only their outcome, and a prompt's nothing."""

    def shortened(match: re.Match[str]) -> str:
        kinds = kinds_in(words := words_of(match[2]))
        is_prompt = match[1] and match[3]
        is_tuple = words[1:] and words[0].has("number") and "," in words[0].after
        is_place = "number" in kinds and (kinds & SIDES or len(kinds & AXES) == 1)
        is_remark = is_place or kinds & {"unknown", "title", "tally", "ball", "balls"}
        if not is_prompt and (is_tuple or not is_remark or not match.start()):
            return match[0]
        kept = [word.text for word in words if word.has(*OUTCOMES) and not is_prompt]
        return " ".join([match[1], *kept, match[3]])

    return BRACKETS.sub(shortened, text) if "(" in text else text


def sense_of(
    last: Word, word: Word, following: Word, lettered: bool, awaited: bool
) -> frozenset[str]:
    """A letter may be a side as in "W2", or an outcome where one is `awaited`."""
    if following.has("number") and not word.after and len(word.text) == 1:
        sides = {side for side, letters in SIDE_LETTERS.items() if word.text in letters}
        return frozenset(sides) if sides and lettered else word.kinds
    is_to = word.has("filler") and following.has("number") and not following.after  # "de 2 a 23"
    goes_on = (is_to and not last.has("arrow")) or following.has(
        "unknown", "filler", *EXITS, *OUTCOMES
    )
    if awaited and not (goes_on and word.after == " ") and "=" not in word.after:
        return frozenset(kind for kind in OUTCOMES if word.has(f"{kind}_loose")) or word.kinds
    return word.kinds


def is_denied(word: Word, following: Word) -> bool:
    """As in "absorbed=false"."""
    is_flag = word.has(*OUTCOMES) and word.after.strip("\"' ") in (":", "=")
    return is_flag and following.has("negation")


def roles_of(number: Word, following: Word, lead: set[str], joint: str) -> set[str]:
    is_closed = number.after[:1] in (".", "°", "]") or (
        number.after[:1] == ")" and "(" not in joint
    )
    is_named = lead & {"shot", "ball", "numero"} and not lead & {"entry", *AXES}
    is_unit = following.has("unknown", "title", "balls", "rays", "tally", "grid")
    roles = {
        "ordinal": is_named or is_closed or "#" in joint,
        "unit": is_unit and number.after == " ",
    }
    return {role for role, holds in roles.items() if holds}


def values_of(text: str, lettered: bool = True) -> list[Value]:
    """Its numbers and outcomes. Unless `lettered`, "E2 S23" is an entry and an exit."""
    words = words_of(text := without_asides(text))
    is_row = all(word.has("number", *OUTCOMES, *LOOSE_OUTCOMES) for word in words[1:])
    if is_row and words[2:] and words[0].has(*EXITS):
        # In a row of outcomes, a dash is no sign and "A" is not the French "to".
        words = words_of(re.sub(r"(?<!\S)(?:-+|A)(?!\S)", "H", text))
    lettered &= not any(word.has("unknown") and word.text[1:] for word in words)
    sided, values, lead, joint = bool(kinds_in(words) & SIDES), list[Value](), set[str](), ""
    for last, word, following in zip([Word(), *words], words, [*words[1:], Word()], strict=False):
        joint = (joint + word.before)[-20:]
        goes_on = last.has("number") and following.text and text.count("/") == 1
        heads_line = len(values) == 1 and (":" in word.after or goes_on)
        is_total = joint == "/" and (not values or values[-1].has("shot") or heads_line)
        if is_denied(word, following) or is_denied(last, word):
            continue
        if not word.has("number"):
            # A side stands just before its number. The French "est" is also "is".
            lead -= set() if word.has(*AXES) else SIDES
            lead |= {"right"} if word.has("east_or_is") and (sided or not last.text) else set()
            lead -= {"exit_loose", "arrow"} if word.has("entry") else set()
            awaited = bool(values or lead & EXITS or len(words) < 3)
            lead |= sense_of(last, word, following, lettered, awaited)
            lead = {"absorbed"} if "negation" in lead and lead & {"exit", "out"} else lead
            if not lead & OUTCOMES:
                continue
            values.append(Value(None, frozenset(lead), joint))
        elif not last.has("title") and not is_total:  # The 4 of "Lab 4", the 11 of "Shot 3/11".
            lead |= roles_of(word, following, lead, joint)
            lead |= following.kinds & SIDES if words[-1].has(*SIDES) else set()
            values.append(Value(int(word.text), frozenset(lead), joint))
        lead, joint = set(), ""
    return values


def first_pair(values: list[Value]) -> Pair | None:
    if len(values) < 2 or values[0].number is None:
        return None
    first, second, *rest = values
    is_exit = first.has("exit") and not first.has("entry") and not second.has("arrow")
    is_entry = second.has("entry") and not second.has(*EXITS, *OUTCOMES)
    if (
        is_exit
        or is_entry
        or second.has("negation", "out_of", "figure", "size")
        or ("/" in second.joint and not second.has("exit", *OUTCOMES))
    ):
        return None
    again: list[Value] = []
    for value in rest:
        repeats = value.has(*EXITS) or (value is rest[-1] and value.number in (first.number, 0, -1))
        if value.number is not None and (second.number is not None or not repeats):
            break
        again.append(value)
    return Pair(first, second, tuple(again))


def is_remark(values: list[Value], first: Value) -> bool:
    """It starts with a new word or a bracket, and holds nothing like the shot that it follows."""
    is_new = values[0].kinds - first.kinds or ({*values[0].joint} - {*first.joint}) & {*"(["}
    has_lead = first.kinds and any(value.kinds == first.kinds for value in values)
    has_shot = any(value.has("entry", "exit", "shot", "arrow", *OUTCOMES) for value in values)
    return bool(is_new and not has_lead and not has_shot)


def in_pairs(values: list[Value]) -> list[Pair]:
    """Empty unless all the values make pairs of one form, or one shot and a remark."""
    if len(values) == 2 and not first_pair(values):
        # The outcome may come first, as in "Absorbed 5", whereas "Absorbed: 5" is a total.
        is_bare = (
            values[0].number is None and not values[1].kinds and not values[1].joint.strip(" ]")
        )
        values = values[::-1] if is_bare or values[1].has("entry", "shot") else values
    pairs, at = list[Pair](), 0
    while at < len(values):
        value, pair = values[at], first_pair(values[at : at + 5])
        if len(pairs) == 1 and pairs[0].speaks and is_remark(values[at:], values[0]):
            break
        is_linked = ":" in value.joint and ":" not in values[0].joint and not value.kinds
        is_odd = is_linked or value.has("arrow") or values[0].has("ordinal") > value.has("ordinal")
        # After "Entries:", or a first shot with an arrow, bare pairs are no shots.
        needs_words = bool(pairs) and (
            pairs[0].second.has(*EXITS) or pairs[0].first.kinds == {"entry"}
        )
        if not pair or (pairs and is_odd) or needs_words > pair.speaks:
            return []
        pairs.append(pair)
        at += 2 + len(pair.again)
    return pairs


def pairs_in(values: list[Value], counting: bool = False) -> list[Pair]:
    """They may be numbered."""
    if values[2:] and (counting or values[0].has("ordinal")) and not values[1].has("arrow", "exit"):
        if len(pairs := in_pairs(values[1:])) == 1:
            return pairs
        rest = [value for value in values if not value.has("ordinal")]
        if 1 < len(pairs := in_pairs(rest)) == len(values) - len(rest):
            return pairs
        if counting and not any(value.kinds or value.joint.strip(" |;") for value in values):
            return []  # A table's row, with columns that no header names.
    is_numbered = values and values[0].joint.endswith("#") and values[0].kinds == {"ordinal"}
    return [] if is_numbered else in_pairs(values)


def is_counting(values: list[Value], *near: list[Value]) -> bool:
    """Whether the first value numbers its line, as far as the lines next to it tell."""
    first = values[0].number or 0
    is_next = any(len(each) > 2 and each[0].number in (first - 1, first + 1) for each in near)
    is_set_off = len(values) == 3 and (":" in values[1].joint or (first == 1 and values[2].kinds))
    return is_next or bool(is_set_off)


def on_two_lines(above: list[Value], below: list[Value]) -> list[Pair]:
    """A prompt and its answer, or a row of entries above a row of outcomes."""
    is_open = all(v.number is not None and not v.has("exit", "arrow") for v in above)
    if not (is_open and below and below[0].has(*OUTCOMES, *EXITS)):
        return []
    if len(above) == len(below) > 2:
        return [] if below[0].has("ordinal") else [*map(Pair, above, below)]
    is_alone = all(value.has("ordinal") for value in above[:-1]) and not pairs_in(below)
    return pairs if is_alone and len(pairs := in_pairs([above[-1], *below])) == 1 else []


def shots_in(
    text: str,
    values: list[Value],
    columns: Columns | None,
    near: tuple[list[Value], ...],
    lettered: bool,
) -> list[Pair]:
    """`values` are those of the text, and `near` those of the lines next to it."""
    counting = is_counting(values, *near)
    speaks = any(v.has("entry", "exit", "arrow") for v in values) and pairs_in(values, counting)
    if columns and not columns.of_cells and not speaks:
        pairs = pairs_in(values_of(columns.picked(text), lettered), counting)
        return [] if pairs[1:] and columns.width > 2 and "(" not in text else pairs
    is_numbered = any(len(v) > 2 and v[0].has("ordinal") and v[1].number for v in near)
    if counting and is_numbered and values[0].has("ordinal") and len(values) == 2:
        return []  # Its number is no port, so its outcome is missing.
    pairs = pairs_in(values, counting)
    is_cell = any(pair.first.has(*AXES, "ball") and not pair.first.has(*SIDES) for pair in pairs)
    return [] if is_cell else pairs


def cells_in(text: str, columns: Columns | None, counting: bool) -> list[Cell]:
    """Row first, as far as words tell. Empty unless all the values are cells."""
    text = LETTERED.sub(lambda cell: f"col {ord(cell[1]) - ord('@')} row {cell[2]}", text)
    if columns and columns.width > 2 and len(values_of(text)) <= columns.width:
        text, columns = columns.picked(text), None
    pairs, cells = pairs_in(values_of(text, lettered=False), counting), list[Cell]()
    for first, second, _ in pairs:
        one, other = first.kinds & AXES, second.kinds & AXES
        is_named = len(one) == len(other) == 1 and one != other and second.number is not None
        is_bare = len(one) != 1 and second.kinds <= {"ordinal", "axis", "absorbed_loose", "by"}
        if (is_named or is_bare) and not first.has("shot", "entry", "figure"):
            swapped = "row" in other or (is_bare and columns and columns.first > columns.second)
            cell = first.number or 0, second.number or 0
            cells.append(cell[::-1] if swapped else cell)
    # What joins a row to its column is the same throughout; "5,3 8 1,6,7" is a slip.
    joints = {pair.second.joint.strip(" \"'") for pair in pairs if not pair.speaks}
    return cells if len(cells) == len(pairs) and len(joints) == 1 else []
