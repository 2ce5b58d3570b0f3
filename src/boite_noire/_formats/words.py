"""A line as words and numbers. What a word means is in the `reads` section of the catalogues."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from boite_noire._base import language
from boite_noire._base.time_limit import check_time
from boite_noire._formats.files import folded

TOKEN = re.compile(
    r"""
    (?P<dropped>
        \d{1,4}[-/.:]\d\d?[-/.:](?:\d{4}|\d\d(?![-:]))(?:[ T]\d\d?[:h]\d\d(?::\d\d)?)?(?!\d)
        | 20\d\d(?!\d)  # a date, a time or a year
        | \b[ldnjLDNJ]['’](?=\w) | ['’]s\b  # an elision
    )
    | (?P<size> [0-9]{1,2}\ ?[x×]\ ?[0-9]{1,2}\b)
    | (?P<number> (?:(?<![\w)-])[-−])?[0-9]{1,9})(?:\.0+)?(?!\.?\d)
    | (?P<figure> \d+(?:\.\d+)?)
    # A word may hold whatever an accent has turned into, and camelCase is two words.
    | (?P<word> [^\W\d_](?:[a-z]|(?<![a-z])[A-Z]|[^\0-\x7f’«»→⇒│]|\?(?=[a-z]))*)
    """,
    re.VERBOSE,
)
LONGEST_STEM = 12


class Word(NamedTuple):
    text: str
    kinds: frozenset[str]
    """The lists of `reads` that it is in, or else "number", "size", "figure" or "unknown"."""
    before: str
    """The signs between it and its neighbour, with single spaces."""
    after: str

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def value(self) -> int:
        return int(self.text.replace("−", "-"))


NO_WORD = Word("", frozenset(), "", "")


def unaccented(word: str) -> str:
    """Without its accented letters, which is all that a wrong encoding leaves of it."""
    return word.encode("ascii", "ignore").decode().replace("?", "")


@cache
def reading_topic(code: str) -> dict[str, str | list[str]]:
    return language.topic(Path(language.__file__).with_name(code) / "reading.toml")


@cache
def vocabulary() -> dict[str, set[str]]:
    """The kinds of each word. A key that starts with ? is what is left of a mangled one."""
    known = defaultdict(set)
    for code in language.LANGUAGES:
        for key, words in reading_topic(code).items():
            for word in str(words).split() if key.startswith("reads.") else ():
                # Without its accent, "à" would be the letter that stands for "absorbed".
                for form in (word, folded(word), f"?{unaccented(word)}") if word[1:] else [word]:
                    known[form].add(key.removeprefix("reads."))
    return dict(known)


@lru_cache(maxsize=4096)
def kinds_of(word: str) -> frozenset[str]:
    forms = [word.casefold(), folded(word)]
    forms += [f"?{bare}" for bare in [unaccented(word).lower()] if 2 < len(bare) < len(word)]
    stems = (f"{form[:n]}*" for n in range(LONGEST_STEM, 2, -1) for form in forms)
    known = vocabulary()
    return frozenset(next((known[f] for f in (*forms, *stems) if f in known), ["unknown"]))


# Several questions are asked of each line in turn.
@lru_cache(maxsize=8)
def words_of(text: str) -> list[Word]:
    text, found, signs, end = text.replace("(s)", "s"), [], [""], 0
    for match in TOKEN.finditer(text):
        check_time()
        signs[-1] += text[end : match.start()]
        kind, end = str(match.lastgroup), match.end()
        if kind != "dropped":
            found.append((match[kind], kinds_of(match[0]) if kind == "word" else frozenset([kind])))
            signs.append("")
    signs[-1] += text[end:]
    signs = [re.sub(r"\s+", " ", each) if each[1:] or each == "\t" else each for each in signs]
    return [Word(*token, signs[i], signs[i + 1]) for i, token in enumerate(found)]


def kinds_in(words: list[Word]) -> set[str]:
    return {kind for word in words for kind in word.kinds}
