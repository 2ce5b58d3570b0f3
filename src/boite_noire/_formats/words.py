"""The readers' vocabulary, which is the `reads` section of every catalogue."""

import re
from functools import cache, lru_cache
from itertools import zip_longest

from boite_noire._base.language import LANGUAGES, catalogue
from boite_noire._formats.files import folded

KINDS = {
    **{"entry": "E", "entry_loose": "e", "shot": "S", "exit": "X", "exit_loose": "x"},
    **{"absorbed": "A", "absorbed_loose": "a", "reflected": "R", "reflected_loose": "r"},
    **{"left": "L", "right": "D", "top": "T", "bottom": "B", "east_or_is": "d"},
    **{"row": "W", "column": "C", "filler": "f", "title": "t", "number": "n"},
}
"""A line's shape has a letter a token: one of these, N for a number, > for an arrow, or ?.

A loose word is also common in prose, so it does not show by itself that a line holds data.
"""
ELISION = re.compile(r"_|\b[ld]['’]")
ARROW = r"[>→⇒]|\) ?[-:=] ?\("
TOKEN = rf"(-?\d{{1,9}}(?:\.0+)?(?!\.?\d|x\d))|({ARROW})|(\d+[x.]?\d*|[^\W\d]+|[?<←↔/])"


# Several questions are asked of each line in turn.
@lru_cache(maxsize=2)
def plain(text: str) -> str:
    """As words are matched: in lower case, with no accent or elision, and single spaces."""
    text = folded(re.sub(r"\b[àÀ]\b", "to", text))
    return " ".join(ELISION.sub(" ", text).split())


@cache
def words(*names: str) -> list[str]:
    """In the catalogues' order, the languages taking turns. A name with a dot is one sentence."""
    lists = (
        [
            [str(catalogue(c)[n])] if "." in n else str(catalogue(c)[f"reads.{n}"]).split(", ")
            for c in LANGUAGES
        ]
        for n in names
    )
    return [plain(word) for each in lists for turn in zip_longest(*each) for word in turn if word]


@cache
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression for plain text, in which `<ball balls>` is any word of those lists."""

    def choice(match: re.Match[str]) -> str:
        longest_first = sorted(words(*match[1].split()), key=len, reverse=True)
        return rf"(?:{'|'.join(longest_first).replace(' ', '[ -]?')})(?![^\W\d])"

    return re.compile(re.sub(r"(?<!P)<([a-z_. -]+)>", choice, template))


@cache
def lexicon() -> tuple[dict[str, str], re.Pattern[str]]:
    kinds = {word: kind for name, kind in KINDS.items() for word in words(name)}
    phrases = "|".join(word.replace(" ", "[ -]") for word in kinds if " " in word)
    return kinds, re.compile(rf"\b({phrases})\b|(?<=[\w-])-|{TOKEN}")


@lru_cache(maxsize=2)
def shape_of(text: str) -> tuple[str, list[int]]:
    """The shape of a plain text, and its numbers."""
    (kinds, token), shape, numbers = lexicon(), [], []
    for phrase, number, arrow, word in token.findall(text):
        if number:
            numbers.append(int(float(number)))
        if number or arrow or phrase or word:
            shape.append(
                "N"
                if number
                else ">"
                if arrow
                else kinds.get(word or phrase.replace("-", " "), "?")
            )
    return "".join(shape), numbers
