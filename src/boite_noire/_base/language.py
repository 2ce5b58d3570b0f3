"""Every sentence that a user reads, from one catalogue a language."""

import os
import re
import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "fr")


class Message:
    """A sentence whose language is chosen later. A value may be a message, or a list to join."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values


class Amount:
    """A large whole number, to be written with the language's separators."""

    def __init__(self, value: int) -> None:
        self.value = value


def rounded(count: int, digits: int) -> Amount:
    return Amount(round(count, digits - len(str(count))))


def count_of(count: int, exact: bool) -> Amount | Message:
    """A number of boards; an estimate keeps three digits and says what it is."""
    if exact:
        return Amount(count)
    return Message("word.about", amount=rounded(count, 3))


@cache
def topic(path: Path) -> dict[str, str | list[str]]:
    """Sentences by `section.name`. Braces hold values, and a list the singular and the plural."""
    return {
        f"{section}.{name}": sentence
        for section, sentences in tomllib.loads(path.read_text("utf-8")).items()
        for name, sentence in sentences.items()
    }


@cache
def topics(code: str) -> list[Path]:
    """A language's files, with those that a default `solve` needs first."""
    paths = Path(__file__).with_name(code).glob("*.toml")
    return sorted(paths, key=lambda path: (path.stem not in ("general", "reading"), path.stem))


@cache
def catalogue(code: str) -> dict[str, str | list[str]]:
    return {key: sentence for path in topics(code) for key, sentence in topic(path).items()}


def sentence_for(code: str, key: str) -> str | list[str]:
    """Reads no more files than it must, since that takes a tenth of a default `solve`."""
    for path in topics(code):
        if key in topic(path):
            return topic(path)[key]
    raise KeyError(key)


class Language:
    """Call it with a message, or a key and values. The value `n` picks singular or plural."""

    in_full = 10**15
    """Amounts from this one on are written as powers of ten."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __call__(self, key: str | Message, /, **values: object) -> str:
        if isinstance(key, Message):
            return self(key.key, **key.values)
        sentence = sentence_for(self.code, key)
        if isinstance(sentence, list):
            singular = values["n"] == 1 or (values["n"] == 0 and self.code == "fr")
            sentence = sentence[0 if singular else 1]
        return sentence.format_map({name: self._word(value) for name, value in values.items()})

    def _word(self, value: object) -> object:
        if isinstance(value, list):
            return "".join(str(self._word(part)) for part in value)
        if isinstance(value, Amount):
            return (self.number if value.value < self.in_full else self.power)(value.value)
        return self(value) if isinstance(value, Message) else value

    def power(self, value: int) -> str:
        return f"{value:.1e}".replace(".", self("number.point"))

    def number(self, value: float, decimals: int = 0) -> str:
        english = f"{value:,}" if isinstance(value, int) else f"{value:,.{decimals}f}"
        return english.translate({ord(","): self("number.group"), ord("."): self("number.point")})


def locale_language() -> str:
    """The language of the user's locale if there is a catalogue for it, else English."""
    names = map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None)
    if name is None and os.name == "nt":
        import locale

        name = locale.getlocale()[0]
    # Windows spells the name out.
    code = re.split("[^a-z]", (name or "").lower())[0].replace("french", "fr")
    return code if code in LANGUAGES else "en"
