"""Step 2 of reading: what words say of the data. They give settings, counts and headings."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import LANGUAGES
from boite_noire._formats.lines import Line
from boite_noire._formats.words import EXITS, OUTCOMES, Word, kinds_in, reading_topic, words_of

NAMES = "balls", "rays", "rows", "columns", "size_of"
SETTINGS = {"classic", "turn", "size", "by", "ball", *NAMES}
BESIDE_SETTINGS = "number spelled filler rules left grid hidden number_of up_to real guess".split()  # noqa: SIM905
LEANINGS = {"real": 2, "guess": -2, "guess_loose": -1, "real_loose": 1}
# Neither "Rays | 9" nor "5, 3" is two clauses.
CLAUSE = re.compile(r"(?:[;|]|[.!]\s|\s[-–—]+\s|(?<!\d),|,(?! ?\d))(?!\W{0,40}\d+\W{0,9}$)")
BRACKETED = re.compile(r"\(([^()]*)\)")
DELIMITERS = r"[|│┃║]", ";", "\t", ",", r"\s{2,}", r"\s+"
HEADS = [*product(("entry", "entry_loose", "shot"), ("exit", "exit_loose")), ("row", "column")]
"""The kinds of word that may head the two columns of a table, the surest first."""


def clauses_in(text: str) -> list[list[Word]]:
    text = text.replace("(s)", "s")
    return [*map(words_of, CLAUSE.split(BRACKETED.sub(" ", text)) + BRACKETED.findall(text))]


def number_in(word: Word) -> str:
    """In figures, if it is spelled out."""
    for code in LANGUAGES if word.has("spelled") else ():
        if word.text.lower() in (spelled := str(reading_topic(code)["reads.spelled"]).split()):
            return str(2 + spelled.index(word.text.lower()))
    return word.text


def name_in(words: list[Word], singular: bool) -> str | None:
    names = {name: name for name in NAMES} | ({"ball": "balls", "shot": "rays"} if singular else {})
    return next((names[kind] for word in words for kind in names if word.has(kind)), None)


def amounts_in(clause: list[Word]) -> Iterator[tuple[str, int, bool]]:
    """What each number counts, the number, and whether its name comes first as in "Rays: 9"."""
    clause = [word for word in clause if not word.has("out")]
    for i in reversed(range(len(clause) - 3)):  # "8 of 32 rays" are 8 rays.
        if all(map(Word.has, clause[i : i + 4], ("number", "out_of", "number", "rays"))):
            del clause[i + 1 : i + 3]
    places, start = [i for i, word in enumerate(clause) if word.has("number", "spelled")], 0
    for at, end in pairwise([*places, len(clause)]):
        lead, word, tail = clause[start:at], clause[at], clause[at + 1 : end]
        one, two, *_ = *clause[at + 1 : at + 3], Word(), Word()
        unit = [two if one.has("hidden") else one] * (word.after.strip("*_`") == " ")
        behind = name_in(lead[::-1], "number_of" in kinds_in(lead))
        ahead = name_in(unit, word.text == "1")
        labelled = bool(behind and (not ahead or set(word.before) & set(":=")))
        name, near = (behind, lead) if labelled else (ahead, lead + tail)
        start = at + 1 + bool(ahead and not labelled)
        # In "Shots: 2 23", the number only starts a list.
        goes_on = one.has("number", *EXITS, *OUTCOMES, "absorbed_loose", "reflected_loose")
        is_list = goes_on and not two.has(*NAMES, "tally") and "/" not in word.after
        is_part = kinds_in(near) & {"tally", "doubt", "negation", *OUTCOMES} or word.before == "/"
        if name and not is_list and (not is_part or "turn" in kinds_in(near)):
            yield name, int(number_in(word)), labelled


def settings_in(clause: list[Word]) -> dict[str, str]:
    """The rules, rows, columns and balls that it names."""
    kinds, found = kinds_in(clause), dict[str, str]()
    if "classic" in kinds or {"left", "turn"} <= kinds:
        found["rules"] = "classic" if "classic" in kinds else "left-turn"
    for name, number, _ in amounts_in(clause):
        names = ["rows", "columns"] if name == "size_of" else {name} - {"rays"}
        found |= dict.fromkeys(names if number >= (name != "balls") else (), str(number))
    # "3 to 6 balls" becomes "3 - 6 @", and "3 out of 4" becomes "3 out / 4".
    signs = {"by": "x", "up_to": "-", "balls": "@", "out_of": "/"}
    plain = " ".join(
        next((sign for kind, sign in signs.items() if word.has(kind)), number_in(word))
        + {"-": " -", "–": " -", "/": " /"}.get(word.after.strip(), "")
        for word in clause
    )
    if size := re.search(r"\b([1-9]\d?) ?[x×] ?([1-9]\d?)\b", plain):
        found |= {"rows": size[1], "columns": size[2]}
    if span := re.search(r"@ (\d+) - (\d+)$", plain) or re.search(r"\b(\d+) - (\d+) @", plain):
        found |= {"balls": f"{span[1]}-{span[2]}"} if int(span[1]) < int(span[2]) else {}
    if kinds & {"ball_doubt", "exit"} or re.search(r"\d (@ )?(out )?/ \d", plain):
        found.pop("balls", None)  # It is a score.
    return found


def check_numbering(line: Line, of_cells: bool) -> None:
    """Refuse a line that numbers the ports in another way, or the cells if `of_cells`."""
    kinds = kinds_in(words := words_of(line.data))
    clockwise = "clockwise" in kinds and not kinds & {"counter", "shot", "turn"}
    from_zero = "zero" in kinds or any(
        (b.text == "0" and a.has("entry_loose")) or (a.text == "0" and b.has("based"))
        for a, b in pairwise(words)
    )
    elsewhere = kinds & {"right", "bottom"} and not {"top", "left"} <= kinds
    about = {"ports", "rows", "columns", "numbering", "based"} if of_cells else {"ports"}
    if clockwise or (elsewhere and {"from", "numbering"} <= kinds) or (from_zero and kinds & about):
        raise line.refused(bad_input("numbering", text=line.shown))
    if [word.kinds for word in words] == [{"rules"}, {"unknown"}] and ":" in words[0].after:
        raise line.refused(bad_input("setting_text", text=line.shown))


class Columns(NamedTuple):
    """Where a table's header puts the two values of a pair."""

    delimiter: str
    first: int
    second: int
    width: int
    of_cells: bool
    spare: int | None = None
    """Another column that may hold the exit, as in "In, Out, Outcome"."""

    def fits(self, text: str) -> bool:
        """Whether it is a whole row, even one with an empty field."""
        row = fields(text, self.delimiter)
        return len(row) == self.width and row[self.first].isdecimal()

    def picked(self, text: str) -> str:
        """A row with just those two, in our order, and any outcome that the others tell."""
        is_spaced = self.delimiter in DELIMITERS[-2:]
        row = fields(text, r"\s+" if is_spaced and "  " not in text.strip() else self.delimiter)
        least = self.width if is_spaced else 1 + max(self.first, self.second)
        if len(row) < least or any(row[self.width :]):
            return text if self.first < self.second and (is_spaced or self.width == 2) else ""
        one, other = row[self.first], row[self.second]
        if self.spare is not None and not any(map(str.isdigit, other)):
            other = next(filter(str.isdecimal, row[self.spare : self.spare + 1]), other)
        told = [word.text for word in words_of(text) if word.has(*OUTCOMES)]
        return " ".join([one, other] if self.of_cells else [one, "->", other, *told])


def fields(text: str, delimiter: str) -> list[str]:
    """A French spreadsheet may write 2 as 2,0."""
    row = re.split(delimiter, text.strip() if delimiter in DELIMITERS[-2:] else text)
    return [field.strip(" \"'").removesuffix(",00").removesuffix(",0") for field in row]


def header_in(text: str) -> Columns | None:
    kinds = kinds_in(words := words_of(text))
    if "number" in kinds or len(words) > 30 or not kinds & {"exit", "exit_loose", "column"}:
        return None
    for delimiter in DELIMITERS:
        names = [kinds_in(words_of(name)) for name in fields(text, delimiter)]
        for one, other in HEADS:
            second = next((i for i, name in enumerate(names) if other in name), None)
            first = next((i for i, name in enumerate(names) if one in name and i != second), None)
            if first is None or second is None:
                continue
            # Loose words may be those of a title, and "Shot" beside other columns may number them.
            named, is_loose = sum(map(bool, names)), one == "entry_loose" and "exit" not in kinds
            is_title = is_loose and (len(words) > named or "filler" in kinds or first > second)
            if is_title or (one == "shot" and named > 2):
                continue
            if kinds & {"history", "rays"} and delimiter == DELIMITERS[-1]:
                first, second, names = first > second, first < second, names[:2]  # A mere order.
            exits = (i for i, name in enumerate(names) if name & EXITS and i not in (first, second))
            return Columns(delimiter, first, second, len(names), one == "row", next(exits, None))
    return None


def leanings_in(text: str) -> list[int]:
    """For each word that names a board: 2 for the real one and -2 for the guess, or 1 if loose."""
    is_legend = re.match(r"[^(]*\w ?= ?[^\W\d]", text)  # "O = your ball"
    words = [word for word in words_of(text) if word.has(*LEANINGS) and not is_legend]
    return [next(n for kind, n in LEANINGS.items() if word.has(kind)) for word in words]


def surest(leanings: list[int]) -> int:
    """The first sure one. Among loose ones, "your solution" is a guess."""
    return min(leanings, key=lambda n: (-abs(n), n == 1), default=0)


class Heading(NamedTuple):
    over: str
    """What pairs under it are: "shots", "cells", or "" if it does not say."""
    leanings: list[int]
    columns: Columns | None = None


def heading_in(text: str, above: Heading) -> Heading | None:
    words, columns, leanings = words_of(text), header_in(text), leanings_in(text)
    kinds, is_score = kinds_in(words), "=" in text.strip("= ")
    # A heading may be numbered, as in "2. Guess".
    is_score |= "number" in kinds_in(words[words[0].after != " " :])
    names_rays = "rays" in kinds and len(words) < 8 and not is_score
    if "history" in kinds or names_rays or (columns and not columns.of_cells):
        return Heading("shots", [], columns)
    is_sentence = text.rstrip().endswith((".", "!")) or kinds & {"shot", "rays"}
    is_named = (abs(surest(leanings)) > 1 or "unknown" not in kinds) and not is_score
    names_board = (leanings or "balls" in kinds) and (is_named or text.endswith(":"))
    if columns or (names_board and not is_sentence):
        return Heading("cells", leanings or above.leanings, columns)
    return Heading("", leanings) if leanings else None
