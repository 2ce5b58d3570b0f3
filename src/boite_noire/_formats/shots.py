"""Read shots as people type and save them."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.box import ball_counts
from boite_noire._box.grid import Grid, Shot
from boite_noire._formats.files import read_text, reading
from boite_noire._formats.labels import fields
from boite_noire._formats.lines import (
    Line,
    Noted,
    as_text,
    is_ours,
    json_shots,
    lines_of,
    parse_json,
)
from boite_noire._formats.pairs import Value, in_pairs, pairs_in, values_of
from boite_noire._formats.ports import shot_of
from boite_noire._formats.reports import games_in, refuse, report_of, shots_in
from boite_noire._formats.screens import Screen, read_screen
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._formats.shared_puzzles import parse_hidden, typed_name
from boite_noire._formats.sheets import Fired, Sheet, Shown, is_like_data, sheet_of
from boite_noire._formats.words import SIDES, kinds_in, words_of


def read_shots(
    source: str,
    asked: Settings,
    noted: Noted = id,
    seconds: float = inf,
    read: Callable[[str], str] = read_text,
) -> tuple[list[Shot], Settings]:
    if hidden := typed_name(source):
        return list(hidden.shots), asked.over(hidden.box)
    text = read(source)
    with reading(source, seconds):
        return parse_shots(text, asked, noted)


def parse_shots(
    text: str, asked: Settings, noted: Noted = id, defaults: Settings = UNSAID, titles: bool = False
) -> tuple[list[Shot], Settings]:
    """The shots, and the options completed by what the text says, and then by `defaults`.

    With `titles`, a first line of prose is always mentioned.
    """
    if (data := parse_json(text)) is not None:
        asked = asked.over(Settings.from_json(data))
        if isinstance(data, dict) and "code" in data:
            data.setdefault("shots", [])
        if is_ours(data, "shots"):
            settings = asked.filled_from(defaults)
            return json_shots(data, settings.grid_or_default), settings
        text = as_text(data)
    elif hidden := parse_hidden(text):
        return list(hidden.shots), asked.over(hidden.box)
    screen, sheet, settings = one_game(text, asked, defaults)
    if screen and not settings.rules_or_default.reversible:
        raise bad_input("rim_rules")
    if any(isinstance(part, Shown) for part in sheet.parts):
        real, _, _, shots, settings, notes = report_of(sheet.parts, sheet, asked)
        if shots is None:
            raise bad_input("board_as_shots")
        if real is not None and not (sheet.stamped or len(real) in (sheet.said.counts or ())):
            settings = replace(settings, counts=asked.counts or ball_counts(len(real)))
        for note in notes:
            noted(note)
        return shots, settings.filled_from(defaults)
    fired = [part for part in sheet.parts if isinstance(part, Fired)]
    if screen and fired:
        raise fired[0].line.refused(bad_input("rim_place", text=fired[0].line.shown))
    if data is not None and not fired:
        raise bad_input("json_key", key="shots")
    check_lines(sheet, fired, is_empty=not screen and not fired)
    settings = settings.filled_from(defaults)
    shots = shots_in(fired, sheet, grid := settings.grid_or_default)
    mention_the_rest(sheet, settings, noted, titles)
    if shots[2:] and not sheet.stamped and all((port, end or 0) in grid for port, end in shots):
        noted(Message("note.like_cells"))
    return screen.shots if screen else shots, settings


def one_game(
    text: str, asked: Settings, defaults: Settings = UNSAID, listing: bool = False
) -> tuple[Screen | None, Sheet, Settings]:
    """Emacs's screen if the text holds one, the rest of the text, and the settings of both."""
    if screen := read_screen(lines_of(text)):
        lines = enumerate(text.split("\n"), 1)
        text = "\n".join("" if number in screen.lines else line for number, line in lines)
    # With a single line of cells, as on the command line, its number would only distract.
    sheet = sheet_of(text, asked, defaults, int("\n" in text or not listing), listing)
    if (games := len(games_in(sheet.parts))) > 1:
        raise bad_input("several_reports", n=games)
    return screen, sheet, asked.over(sheet.said).over(screen.settings if screen else UNSAID)


def check_lines(sheet: Sheet, fired: list[Fired], is_empty: bool) -> None:
    """Shots by themselves have no grid to vouch for them, so no line may be in doubt."""
    span = range(fired[0].line.number, fired[-1].line.number) if fired else range(0)
    for line in (line for line in sheet.prose if line.number < span.start or not fired):
        words, names = words_of(line.data), [*filter(None, fields(line.data, "[;\t|]"))]
        is_header = names[2:] or (len(words) == 2 and words[1].has("entry", "entry_loose"))
        if is_header and "number" not in kinds_in(words):
            raise line.refused(bad_input("shot_columns", text=line.shown))
    refuse(
        [line for line in sheet.prose if is_empty or line.number in span or is_like_data(line)]
        + [each.line for each in fired if not all(p.is_plain for p in each.pairs)]
    )
    if (histories := len({id(each.heading) for each in fired if each.heading.over})) > 1:
        raise bad_input("several_reports", n=histories)


def mention_the_rest(sheet: Sheet, settings: Settings, noted: Noted, titles: bool = False) -> None:
    """What was passed over, and yet may matter."""
    if sheet.clash:
        raise sheet.clash
    for line in sheet.prose:
        kinds = kinds_in(words_of(line.data))
        may_matter = kinds & {"number", "rules", "balls", "exit", *SIDES}
        if (may_matter and not kinds & {"classic", "size"}) or (titles and line.number == 1):
            noted(line.note("skipped"))
    for line, found in sheet.mentions.items():
        if "balls" in found and settings.counts != sheet.said.counts:
            noted(line.note("skipped"))
    for note in sheet.notes(settings):
        noted(note)


def answered_shots(text: str, port: int | None, grid: Grid) -> list[Shot]:
    """What is typed about the ray just fired at `port`: its outcome alone, or whole shots."""
    line, values = Line(1, text), values_of(text)
    pairs = pairs_in(values) or in_pairs([Value(port, frozenset()), *values[:2]] * (not values[2:]))
    is_known = not any(word.has("unknown") and word.text[1:] for word in words_of(text))
    if not (pairs and is_known and all(pair.is_plain for pair in pairs)):
        raise bad_input("shot_text", text=line.shown)
    return [shot_of(pair, line, grid) for pair in pairs]
