"""One pass over a text, which takes out its settings and sorts the other lines under headings."""

import re
from typing import Any, NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import LANGUAGES
from boite_noire._box.box import span_name
from boite_noire._box.rules import RULE_SETS
from boite_noire._formats.files import folded
from boite_noire._formats.lines import Line, Skipped, lines_of
from boite_noire._formats.prose import check_prose, is_prose
from boite_noire._formats.settings import Settings, stamp_line
from boite_noire._formats.words import pattern, plain, words

AMOUNT = r"(?<![\w.])(?<!\d,)(?P<low>\d{1,4}|<number>)(?:(?:[-–]| <up_to> )(?P<high>\d{1,4}))?\b"
NAME = r"\b(?P<name><balls rays rows columns size>)(?: <hidden>)?"
# The order settles "balls: 4 rays: 7" and "balls: 4, 7 rays".
SETTINGS = (
    r"(?:\b<rules> ?[:=] ?)?\b(?P<name><classic left-turn>)",
    r"\b(?P<low>[1-9]\d?)(?P<name>[x×]| (?:[x×]|<by>) )(?P<high>[1-9]\d?)\b",
    rf"{NAME} ?[:=] ?{AMOUNT}(?!\W{{0,4}}\d)",
    rf"(?:<number_of> |(?=<size>)){NAME}(?: (?!<doubt>)[^\W\d]+){{1,4}} ?[:=] ?{AMOUNT}(?!\W?\d)",
    rf"{AMOUNT} (?:<hidden> )?(?P<name><balls rays rows columns>|(?<=\b1 )<ball>)",
    rf"{NAME}\W{{1,4}}{AMOUNT}(?!\W{{0,4}}\d)",
)
NUMBERING = (
    r"^\W*+(?:(?:\d\d?|[ivx]{1,3}|[a-d]) ?[.)°/:-]++ ?|[1-9] (?=<filler real guess history>))"
)
HASHES = r"#++ \d?[.)°]? ?"
HEADING = (
    r"\W*+(?:<filler> )?(?:(?P<real><real>)|(?P<guess><guess>)|(?P<rays><number_of> <rays>)"
    r"|(?P<shots><history>|<rays>(?=(?: <hidden>)?(?: ?:|\W*$)))"
    r"|(?P<unread><heading.analysis heading.ending heading.review>)(?= ?:|\W*$))"
)
OUR_HEADING = r"\W*<heading.real heading.guess heading.shots>\W*"


class Sheet(NamedTuple):
    said: Settings
    """What the text itself says of the box."""
    parts: dict[str, list[Line]]
    """By heading: "real", "guess", "shots", and "" for the lines above the first one."""
    rays: int | None
    stamped: bool


def settings_in(text: str) -> tuple[list[tuple[str, Any]], str]:
    """What a plain text sets, and the rest of it."""
    found: list[tuple[str, Any]] = []

    def take(match: re.Match[str]) -> str:
        names = *RULE_SETS, "balls", "ball", "rays", "rows", "columns"
        name = next((name for name in names if pattern(f"<{name}>$").match(match["name"])), "size")
        if name in RULE_SETS:
            found.append(("rules", name))
            return "|"
        spelled, word = words("number"), match["low"]
        low = spelled.index(word) // len(LANGUAGES) + 2 if word in spelled else int(word)
        high = int(match["high"] or low)
        if name.startswith("ball"):
            found.append(("balls", f"{low}-{high}" if low != high else str(low)))
        else:
            found.extend([("rows", low), ("columns", high)] if name == "size" else [(name, low)])
        return "|"

    for form in SETTINGS:
        text = pattern(form).sub(take, text)
    return found, text


def named(settings: Settings) -> dict[str, Any]:
    """In the terms of `settings_in`."""
    rules, grid, counts = settings.rules, settings.grid, settings.counts
    values: dict[str, Any] = {"rules": rules and rules.name, "balls": counts and span_name(counts)}
    values |= {"rows": grid and grid.rows, "columns": grid and grid.columns}
    return {name: value for name, value in values.items() if value}


def understood(line: Line) -> tuple[list[tuple[str, Any]], str, str] | None:
    """For a setting or a heading: what it sets, the part that it starts, and any data after it."""
    if not re.search(r"[^\W\d_]{3}|\d[x×]\d", line.text):
        return None
    text = pattern(NUMBERING).sub("", plain(line.text))
    telling = pattern(r"\b<balls ball rays rows columns size classic left-turn>|\d ?(?:[x×]|<by>)")
    found, rest = settings_in(text) if telling.search(text) else ([], text)
    if found and pattern(r"\b<doubt>").search(rest):
        if "rules" in dict(found):
            raise line.refused(bad_input("setting_text", text=line.shown))
        found, rest = [], text
    heading = pattern(HEADING).match(rest)
    head, _, data = rest[heading.end() :].partition(":") if heading else (rest, "", "")
    if not ((heading or found) and is_prose(head)):
        return None
    check_prose(line, head)
    return found, str(heading.lastgroup) if heading else "", data.strip(" |,;\"'*")


def sort_lines(
    text: str, asked: Settings, skipped: Skipped, known: Settings | None = None
) -> Sheet:
    """`known` is what a code in the text says of the box."""
    said, options = named(known or Settings.from_stamp(text)), named(asked)
    parts: dict[str, list[Line]] = {"": []}
    part, end = "", stamp_line(text)
    # In a report written in Markdown, a # starts a heading.
    markdown = "# " in text and pattern(rf"(?m)^{HASHES}(?:<filler> )?<real>").search(folded(text))
    for line in lines_of(text, pattern(HASHES + HEADING) if markdown else None):
        if end and line.number > end and "shots" in parts:
            # Shots may have been added at the end of one of our texts.
            part = "shots"
        if part == "rays" and (count := re.fullmatch(r"\W*(\d{1,9})\W*", line.text)):
            said["rays"] = int(count[1])
            continue
        meaning = understood(line)
        if meaning and (part == "unread" or (meaning[1] and parts.get(meaning[1]))):
            # "Guess is right!" is no second heading, nor is a line of our own sentences.
            meaning = meaning if pattern(OUR_HEADING).fullmatch(plain(line.text)) else None
        if not meaning:
            # What follows the number of rays is the history, with or without a heading.
            parts.setdefault("shots" if part == "rays" else part, []).append(line)
        else:
            found, heading, data = meaning
            for name, value in found:
                if said.setdefault(name, value) != value and name != "rays":
                    raise line.refused(bad_input("setting_differs", text=line.shown))
                if name in ("rules", "balls") and options.get(name, value) != value:
                    skipped(line)
            if heading and parts.get(heading):
                raise line.refused(bad_input("heading_twice", text=line.shown))
            if heading:
                part, parts[heading] = heading, [Line(line.number, data)] if data else []
            elif part in ("real", "guess") and "rays" in dict(found):
                part = "rays"
    parts.pop("unread", None)
    if side := said.get("rows", said.get("columns")):
        said["size"] = f"{side}x{said.get('columns', side)}"
    return Sheet(Settings.parse(said), parts, said.get("rays"), end is not None)
