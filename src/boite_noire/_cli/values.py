"""From the text of options to checked values."""

import re
from collections.abc import Callable
from math import inf

from boite_noire._base.errors import bad_input
from boite_noire._base.language import LANGUAGES


def whole_number(name: str, least: float = -inf, most: float = inf) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"\s*-?\d{1,30}\s*", text):
            raise bad_input("integer", name=name, value=repr(text))
        if (value := int(text)) < least:
            raise bad_input("integer_least", name=name, value=value, least=least)
        if value > most:
            raise bad_input("integer_most", name=name, value=value, most=most)
        return value

    return read


def language(text: str) -> str:
    if text not in LANGUAGES:
        raise bad_input("language", name=repr(text), known=", ".join(LANGUAGES))
    return text


def seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,12}([.,]\d*)?|[.,]\d+", text):
        raise bad_input("seconds", name="--time", value=repr(text))
    return float(text.replace(",", "."))


def memory_size(text: str) -> int:
    """In bytes, from `500M` or `2GB`; a bare number is in megabytes."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*(?:([kmg])i?[bo]?)?", text.lower())
    if not match or not float(match[1]):
        raise bad_input("memory_size", value=repr(text))
    return int(float(match[1]) * {"k": 10**3, "m": 10**6, "g": 10**9}[match[2] or "m"])
