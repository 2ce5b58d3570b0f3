"""What words say about the data: the settings, the number of rays, and which grid is which."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import LANGUAGES
from boite_noire._formats.lines import Line
from boite_noire._formats.values import EXITS, OUTCOMES, without_asides
from boite_noire._formats.words import NO_WORD, Word, kinds_in, reading_topic, words_of

NAMES = "balls", "rays", "rows", "columns", "size_of"
SETTING_WORDS = {"classic", "turn", "size", "by", "ball", *NAMES}
BESIDE_SETTINGS = (
    "number",
    "spelled",
    "filler",
    "rules",
    "left",
    "grid",
    "hidden",
    "number_of",
    "up_to",
    "real",
    "guess",
)
CLAUSE = re.compile(r"[;|()]|[,.!]\s|\s[-–—]+\s")
HEAD = re.compile(r"[:=]|(?=\[ ?[(\[{])")
LEANINGS = {"real": 2, "guess": -2, "guess_loose": -1, "real_loose": 1}


class Amount(NamedTuple):
    name: str
    low: int
    high: int
    labelled: bool
    """Its name comes first, as in "Rays: 9"."""


def number_in(word: Word) -> int | None:
    for code in LANGUAGES if word.has("spelled") else ():
        if word.text.lower() in (spelled := str(reading_topic(code)["reads.spelled"]).split()):
            return 2 + spelled.index(word.text.lower())
    return word.value if word.has("number") else None


def name_in(words: list[Word], singular: bool) -> str | None:
    """The first that these words give to a number."""
    names = {name: name for name in NAMES} | ({"ball": "balls", "shot": "rays"} if singular else {})
    return next((names[kind] for word in words for kind in names if word.has(kind)), None)


def amounts_in(words: list[Word]) -> Iterator[Amount]:
    """Each number or range that the words of its clause name, unless they make it only a part."""
    words, end = [word for word in words if not word.has("out")], 0  # "3 out of 4"
    for at, word in enumerate(words):
        if at < end or (low := number_in(word)) is None:
            continue
        lead, high, end = words[max(end, at - 12) : at], low, at + 1
        lead = lead[max((i for i, w in enumerate(lead) if CLAUSE.search(w.before)), default=0) :]
        one, two = [*words[end : end + 2], NO_WORD, NO_WORD][:2]
        # "3-6" and "3 to 6" are ranges, and "3/4" and "3 of 4" give a part of a whole.
        is_ratio = word.after.strip() == "/" or one.has("out_of")
        if one.has("number") and (word.after in ("-", "–") or is_ratio):
            high, end = one.value, end + 1
        elif one.has("up_to", "out_of") and two.has("number"):
            high, end = two.value, end + 2
        is_ratio &= end > at + 1
        rest = [*words[end : end + 12], NO_WORD, NO_WORD]
        tail = list(takewhile(lambda w: w.before == " " and not w.has("number"), rest))
        ahead = name_in(
            [w for w in tail if w.has("rays") or not w.has("hidden")][: 1 + is_ratio], low == 1
        )
        behind = name_in(lead[::-1], "number_of" in kinds_in(lead))
        labelled = bool(behind and (not ahead or set(word.before) & set(":=")))
        name, near = behind if labelled else ahead, kinds_in(lead if labelled else lead + tail)
        if not name or (labelled and starts_list(rest)):
            continue
        if name == "balls":
            is_total = words[at - 1].has("out_of") and words[at - 2].has("number") and at > 1
            is_score = is_ratio or is_total or kinds_in(lead + tail) & {"ball_doubt", "exit"}
            if is_score or (tail and tail[-1].has("out_of") and rest[len(tail)].has("number")):
                continue
        elif low != high and not is_ratio:
            continue
        if "turn" in near or not near & {"tally", "doubt", "negation", *OUTCOMES}:
            yield Amount(name, low, high, labelled)


def starts_list(rest: list[Word]) -> bool:
    """Whether what follows a number makes it the start of shots or cells, as in "Shots: 2 23"."""
    goes_on = rest[0].has(*EXITS, *OUTCOMES, "absorbed_loose", "reflected_loose") or (
        rest[0].has("number") and not rest[1].has(*NAMES, "tally")
    )
    return goes_on and not set(rest[0].before) & set("(/")


def settings_in(text: str) -> tuple[dict[str, str], dict[str, str]]:
    """What a line sets, in clauses that hold nothing else, and what it only mentions."""
    taken, mentioned = dict[str, str](), dict[str, str]()
    for clause in map(words_of, CLAUSE.split(text.replace(",", ", "))):
        kinds, found = kinds_in(clause), dict[str, str]()
        if "classic" in kinds or {"left", "turn"} <= kinds:
            found["rules"] = "classic" if "classic" in kinds else "left-turn"
        for name, side, _, _ in amounts_in(clause):
            names = ["rows", "columns"] if name == "size_of" else {name} & {"rows", "columns"}
            found |= dict.fromkeys(names, str(side))
        spaced = " ".join("x" if word.has("by") else word.text for word in clause)
        if size := re.search(r"\b([1-9]\d?) ?[x×] ?([1-9]\d?)\b", spaced):
            found |= {"rows": size[1], "columns": size[2]}
        alone = all(word.has(*SETTING_WORDS, *BESIDE_SETTINGS) for word in clause)
        (taken if alone else mentioned).update(found)
    for name, low, high, _ in amounts_in(words_of(text)):
        if name == "balls" and 0 <= low <= high:
            taken["balls"] = str(low) if low == high else f"{low}-{high}"
    return taken, mentioned


def check_numbering(line: Line, words: list[Word], of_cells: bool) -> None:
    """Refuse a line that numbers the ports in another way, or the cells if `of_cells`."""
    kinds = kinds_in(words)
    clockwise = "clockwise" in kinds and not kinds & {"counter", "shot", "turn"}
    from_zero = "zero" in kinds or any(
        (b.text == "0" and a.has("entry_loose")) or (a.text == "0" and b.has("based"))
        for a, b in pairwise(words)
    )
    from_elsewhere = (
        {"from", "numbering"} <= kinds
        and kinds & {"right", "bottom"}
        and not {"top", "left"} <= kinds
    )
    about = {"ports", "rows", "columns", "numbering", "based"} if of_cells else {"ports"}
    if clockwise or from_elsewhere or (from_zero and kinds & about):
        raise line.refused(bad_input("numbering", text=line.shown))
    if [word.kinds for word in words] == [{"rules"}, {"unknown"}] and ":" in words[0].after:
        raise line.refused(bad_input("setting_text", text=line.shown))


def leanings_in(words: list[Word]) -> list[int]:
    """For each word that names a board: 2 for the real one and -2 for the guess, or 1 if loose."""
    return [next(n for k, n in LEANINGS.items() if w.has(k)) for w in words if w.has(*LEANINGS)]


def surest(leanings: list[int]) -> int:
    """The first sure one. Among loose ones, "your solution" is a guess."""
    return min(leanings, key=lambda n: (-abs(n), n == 1), default=0)


def data_in(text: str) -> str:
    """What follows a heading on its own line, or else the whole line."""
    head, *rest = HEAD.split(without_asides(text), 1)
    if not rest:
        return text
    kinds = kinds_in(words := words_of(head))
    is_heading = kinds & {"history", "rays"} or (leanings_in(words) and "shot" not in kinds)
    return rest[0] if is_heading and not kinds & {"entry", "exit"} else text
