"""Step 1 of reading: a line as words and numbers. The catalogues' `reads` say what words mean."""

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
        \d{1,4}[-/.:]\d\d?[-/.:](?:\d{4}|\d\d(?![-:]))
        (?:[ T]\d\d?[:h]\d\d(?::\d\d(?:[.,]\d{3,6})?)?)?(?!\d)
        | 20\d\d(?!\d)  # a date, a time or a year
        | \b[ldnjLDNJ]['’](?=\w) | ['’]s\b  # an elision
    )
    | (?P<size> [0-9]{1,2}\ ?[x×]\ ?[0-9]{1,2}\b)
    | (?P<number> (?:(?<![\w)-])-)?[0-9]{1,9})(?:\.0+)?(?!\.?\d)
    | (?P<figure> \d+(?:\.\d+)?)
    | (?P<arrow> [-=]>|[→⇒➜➔⟶])
    | (?<=[:=>→])\ {0,9}['"]?(?P<absorbed_loose> -{1,3}|[–—∅*/])(?=[\s|│;,'")}\]]{0,9}$)
    # A word may hold whatever an accent has turned into, and camelCase is two words.
    | (?P<word> NaN\b | [^\W\d_](?:[a-z]|(?<![a-z])[A-Z]|[^\0-\x7f’«»→⇒│]|\?(?=[a-z]))*)
    """,
    re.VERBOSE,
)
LONGEST_STEM = 12
OUTCOMES = frozenset({"absorbed", "reflected"})
EXITS = frozenset({"exit", "exit_loose", "arrow"})
SIDES = frozenset({"left", "right", "top", "bottom"})


class Word(NamedTuple):
    text: str = ""
    kinds: frozenset[str] = frozenset()
    """The lists of `reads` that it is in, or else its group in TOKEN, or "unknown"."""
    before: str = ""
    """The signs between it and its neighbour, with single spaces."""
    after: str = ""

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


@cache
def reading_topic(code: str) -> dict[str, str | list[str]]:
    return language.topic(Path(language.__file__).with_name(code) / "reading.toml")


def mangled(word: str) -> str:
    """Without its accented letters, which is all that a wrong encoding leaves of it."""
    return "?" + word.encode("ascii", "ignore").decode().replace("?", "").lower()


@cache
def vocabulary() -> dict[str, set[str]]:
    known = defaultdict(set)
    for code in language.LANGUAGES:
        for key, words in reading_topic(code).items():
            for word in str(words).split() if key.startswith("reads.") else ():
                # Without its accent, "à" would be the letter that stands for "absorbed".
                for form in (word, folded(word), mangled(word)) if word[1:] else [word]:
                    known[form].add(key.removeprefix("reads."))
    return dict(known)


@lru_cache(maxsize=4096)
def kinds_of(word: str) -> frozenset[str]:
    forms, known = [word.casefold(), folded(word)], vocabulary()
    forms += [mangled(word)] * (3 < len(mangled(word)) <= len(word))
    stems = (f"{form[:n]}*" for n in range(LONGEST_STEM, 2, -1) for form in forms)
    return frozenset(next((known[f] for f in (*forms, *stems) if f in known), ["unknown"]))


@lru_cache(maxsize=512)  # Several questions are asked of each line in turn.
def words_of(text: str) -> list[Word]:
    text, found, signs, end = text.replace("−", "-"), [], [""], 0
    for match in TOKEN.finditer(text):
        check_time()
        signs[-1] += text[end : match.start()]
        kind, end = str(match.lastgroup), match.end()
        if kind != "dropped":
            found.append((match[kind], kinds_of(match[0]) if kind == "word" else frozenset([kind])))
            signs.append("")
    signs[-1] += text[end:]
    signs = [re.sub(r"\s+", " ", each) for each in signs]
    return [Word(*token, signs[i], signs[i + 1]) for i, token in enumerate(found)]


def kinds_in(words: list[Word]) -> set[str]:
    return {kind for word in words for kind in word.kinds}
