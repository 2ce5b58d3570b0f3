"""From the text of options to checked values."""

import re
from argparse import Namespace

from boite_noire._base.errors import bad_input
from boite_noire._base.hardware import usable_cores

MOST_JOBS = 1024
THINKING_TIME = 600.0


def integer(name: str, text: str) -> int:
    if not re.fullmatch(r"\s*-?\d{1,30}\s*", text):
        raise bad_input("integer", name=name, value=repr(text))
    return int(text)


def whole_number(name: str, text: str, least: int, most: int | None = None) -> int:
    value = integer(name, text)
    if value < least:
        raise bad_input("integer_least", name=name, value=value, least=least)
    if most is not None and value > most:
        raise bad_input("integer_most", name=name, value=value, most=most)
    return value


def positive(name: str, text: str) -> float:
    if not re.fullmatch(r"\d{1,12}([.,]\d*)?|[.,]\d+", text):
        raise bad_input("seconds", name=name, value=repr(text))
    return float(text.replace(",", "."))


def memory_size(text: str) -> int:
    """In bytes, from `500M` or `2GB`; a bare number is in megabytes."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*(?:([kmg])i?[bo]?)?", text.lower())
    if not match or not float(match[1]):
        raise bad_input("memory_size", value=repr(text))
    return int(float(match[1]) * {"k": 10**3, "m": 10**6, "g": 10**9}[match[2] or "m"])


def seed_of(args: Namespace) -> int | None:
    return None if args.seed is None else integer("--seed", args.seed)


def thinking_time(args: Namespace) -> float:
    return THINKING_TIME if args.time is None else positive("--time", args.time)


def jobs_of(args: Namespace) -> int:
    return usable_cores() if args.jobs is None else whole_number("--jobs", args.jobs, 1, MOST_JOBS)
