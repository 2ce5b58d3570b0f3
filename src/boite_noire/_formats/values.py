"""The values on a line, which are its numbers and outcomes, each with the words that lead to it."""

import re
from typing import NamedTuple

from boite_noire._formats.words import NO_WORD, Word, kinds_in, words_of

OUTCOMES = frozenset({"absorbed", "reflected"})
EXITS = frozenset({"exit", "exit_loose"})
SIDES = frozenset({"left", "right", "top", "bottom"})
SIDE_LETTERS = {"left": "WOLG", "right": "ERD", "top": "NTH", "bottom": "SB"}
IN_SHOTS = {"number", "entry", "entry_loose", "exit", "exit_loose", "shot", "filler", *SIDES}
ARROW = re.compile("[-=]>|[→⇒➜➔⟶]")
NO_EXIT = re.compile(r"(?:[:=>→]\s*)['\"]?(?:-+|[–—∅*/])['\"]?[\s|│,;)}\]]*")
"""A sign that stands where the exit should."""


class Value(NamedTuple):
    number: int | None
    """None for a word such as "absorbed", whose kind is then among the `kinds`."""
    kinds: frozenset[str]
    """Of the words since the value before."""
    joint: str
    """The signs since the value before."""
    after: str = ""
    side: str | None = None
    nested: bool = False
    """It stands between round brackets."""
    unit: bool = False
    """A word follows that says what it counts."""

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def is_led_to(self) -> bool:
        """By an arrow, or a word such as "exit"."""
        return self.has(*EXITS) or bool(ARROW.search(self.joint))

    @property
    def may_be_ordinal(self) -> bool:
        """As in "#3", "3." or "Shot 3"."""
        named = self.has("shot", "ball", "numero") and not self.has("entry", "row", "column")
        closed = self.after[:1] in (*".°]", ")" * (not self.nested) or ".")
        return self.number is not None and (named or closed or self.joint.rstrip().endswith("#"))


def without_asides(text: str) -> str:
    """Round brackets that hold a remark or a prompt's advice keep only their outcome."""

    def shortened(match: re.Match[str]) -> str:
        words = words_of(match[2])
        is_prompt = match[1] and match[3]
        is_tuple = "," in match[2] and words and words[0].has("number")
        is_plain = all(
            word.has(*IN_SHOTS, *OUTCOMES, "absorbed_loose", "reflected_loose") for word in words
        )
        if not is_prompt and (is_tuple or is_plain or not match.start()):
            return match[0]
        kept = [word.text for word in words if word.has(*OUTCOMES) and not is_prompt]
        return " ".join([match[1], *kept, match[3]])

    return re.sub(r"((?:[^\W\d] ?)?)\(([^()]*)\)((?: ?[:?>])?)", shortened, text)


def side_at(words: list[Word], i: int, lettered: bool, sided: bool) -> str | None:
    """The side of the box that a word or a letter gives to the number at `i`."""
    far, near = [NO_WORD, NO_WORD, *words[max(0, i - 2) : i]][-2:]
    if lettered and len(near.text) == 1 and not near.after:
        return next((side for side, letters in SIDE_LETTERS.items() if near.text in letters), None)
    # The French "est" is also "is", so it is a side only where sides are in use.
    if near.has("east_or_is") and (sided or i == 1):
        return "right"
    named = far if near.has("row", "column") else near
    following, further = [*words[i + 1 : i + 3], NO_WORD, NO_WORD][:2]
    trails = following.before == " (" or not further.has("number", "row", "column")
    return next(iter(named.kinds & SIDES or (following.kinds & SIDES if trails else ())), None)


def outcome_of(word: Word, following: Word, expected: bool) -> frozenset[str]:
    """A loose word such as "a" is one only where an outcome is `expected`, and no prose follows."""
    loose = frozenset(kind for kind in OUTCOMES if word.has(f"{kind}_loose"))
    goes_on = following.has("unknown", "filler", "exit", *(OUTCOMES if word.has("filler") else ()))
    in_prose = word.after == " " and goes_on and not following.has("absorbed_loose")
    is_name = "=" in word.after or (following.has("number") and not word.after)
    return word.kinds & OUTCOMES or (
        loose if expected and not in_prose and not is_name else frozenset()
    )


def values_of(text: str, lettered: bool = False) -> list[Value]:
    """`lettered`: sides may be single letters, as in "W2"."""
    words = words_of(without_asides(text) if "(" in text else text)
    kinds, values = kinds_in(words), list[Value]()
    lettered &= not any(word.has("unknown", "balls") and word.text[1:] for word in words)
    lead, joint, depth, titled = set[str](), "", 0, False
    for i, word in enumerate(words):
        depth = max(0, depth + word.before.count("(") - word.before.count(")"))
        joint += word.before if len(joint) < 100 else ""
        following = words[i + 1] if i + 1 < len(words) else NO_WORD
        outcome = outcome_of(word, following, bool(values or lead & EXITS) or len(words) < 3)
        if word.has("exit", "out") and "negation" in lead:
            lead, outcome = set(), frozenset({"absorbed"})
        is_total = values and values[-1].has("shot") and (joint == "/" or "out_of" in lead)
        if word.has("number") and (titled or is_total):  # "Lab 4", or the 11 of "Shot 3/11"
            lead, joint, titled = set(), "", following.has("number") and "/" in word.after
        elif word.has("number"):
            side = side_at(words, i, lettered, bool(kinds & SIDES))
            unit = following.has("unknown", "title", "balls", "rays", "tally") and word.after == " "
            # A side's own word, letter or "row" says nothing more.
            lead -= (
                set(words[i - 1].kinds) - EXITS
                if side and i and not following.has(*SIDES)
                else set()
            )
            value = Value(word.value, frozenset(lead), joint, word.after, side, depth > 0, unit)
            values.append(value)
            lead, joint = set(), ""
        elif outcome:
            values.append(Value(None, frozenset(lead | outcome), joint, word.after))
            lead, joint = set(), ""
        else:
            lead |= word.kinds
            titled = word.has("title") or (titled and word.has("out_of"))
    if (
        words
        and NO_EXIT.fullmatch(words[-1].after.lstrip(" -'\""))
        and (">" in words[-1].after or words[-1].has("exit", "number"))
    ):
        values.append(Value(None, frozenset({"absorbed", "exit"}), ""))
    return values
