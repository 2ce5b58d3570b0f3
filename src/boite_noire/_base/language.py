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
def catalogue(code: str) -> dict[str, str | list[str]]:
    """Sentences by `section.name`, from a folder that has one file a topic.

    Braces hold values. A list holds the singular, then the plural.
    """
    return {
        f"{section}.{name}": sentence
        for topic in sorted(Path(__file__).with_name(code).glob("*.toml"))
        for section, sentences in tomllib.loads(topic.read_text("utf-8")).items()
        for name, sentence in sentences.items()
    }


class Language:
    """Call it with a message, or a key and values. The value `n` picks singular or plural."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __call__(self, key: str | Message, /, **values: object) -> str:
        if isinstance(key, Message):
            return self(key.key, **key.values)
        sentence = catalogue(self.code)[key]
        if isinstance(sentence, list):
            singular = values["n"] == 1 or (values["n"] == 0 and self.code == "fr")
            sentence = sentence[0 if singular else 1]
        return sentence.format_map({name: self._word(value) for name, value in values.items()})

    def _word(self, value: object) -> object:
        if isinstance(value, list):
            return "".join(str(self._word(part)) for part in value)
        if isinstance(value, Amount):
            huge = f"{value.value:.1e}".replace(".", self("number.point"))
            return self.number(value.value) if value.value < 10**15 else huge
        return self(value) if isinstance(value, Message) else value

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
