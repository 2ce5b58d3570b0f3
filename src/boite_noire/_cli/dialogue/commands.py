"""What a person types at a prompt: a word of either language, and what follows it."""

import re
from difflib import get_close_matches
from functools import cache

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import LANGUAGES, Language
from boite_noire._formats.files import folded

LEADING_WORD = re.compile(r"(give[\s-]+up\b|[^\W\d_]+|\?)\s*(.*)", re.IGNORECASE)


def words_for(command: str, say: Language) -> list[str]:
    return say(f"typed.{command}").split(", ")


@cache
def vocabulary(commands: tuple[str, ...]) -> dict[str, str]:
    return {
        folded(word): command
        for code in LANGUAGES
        for command in commands
        for word in words_for(command, Language(code))
    }


def split_command(line: str, commands: tuple[str, ...]) -> tuple[str | None, str]:
    """The command that a line starts with and the rest of it, or None and the whole line."""
    if match := LEADING_WORD.fullmatch(line):
        word = re.sub(r"[\s-]+", " ", folded(match[1]))
        if command := vocabulary(commands).get(word):
            return command, match[2]
    return None, line


def not_understood(line: str, commands: tuple[str, ...], say: Language) -> InputError:
    shown, match = repr(line[:40]), LEADING_WORD.fullmatch(line)
    known = [word for command in commands for word in words_for(command, say)]
    if match and (near := get_close_matches(match[1].lower()[:40], known, 1, 0.7)):
        return bad_input("typed_near", text=shown, word=near[0])
    return bad_input("typed", text=shown)
