"""Read shots as people type and save them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import inf

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.box import ball_counts
from boite_noire._box.grid import Grid, Shot
from boite_noire._formats.choices import games_in
from boite_noire._formats.files import read_text, reading
from boite_noire._formats.lines import (
    Line,
    Noted,
    as_text,
    is_ours,
    json_shots,
    lines_of,
    parse_json,
)
from boite_noire._formats.pairs import in_pairs, shots_of, shots_spelled
from boite_noire._formats.parts import Fired, Sheet, Shown
from boite_noire._formats.prose import is_like_data, set_aside, setting_notes
from boite_noire._formats.reports import report_of, shots_in
from boite_noire._formats.screens import Screen, read_screen
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._formats.shared_puzzles import parse_hidden, typed_name
from boite_noire._formats.sheets import sheet_of
from boite_noire._formats.tables import fields
from boite_noire._formats.values import Value, values_of
from boite_noire._formats.words import kinds_in, words_of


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
    shots, settings = screen.shots if screen else shots_in(fired), settings.filled_from(defaults)
    mention_the_rest(sheet, settings, noted, titles)
    ends = [(port, outcome or 0) for port, outcome in shots]
    if (
        not screen
        and not sheet.stamped
        and shots[2:]
        and all(end in settings.grid_or_default for end in ends)
    ):
        noted(Message("note.like_cells"))
    return shots, settings


def one_game(
    text: str, asked: Settings, defaults: Settings = UNSAID
) -> tuple[Screen | None, Sheet, Settings]:
    """Emacs's screen if the text holds one, the rest of the text, and the settings of both."""
    if screen := read_screen(lines_of(text)):
        lines = enumerate(text.split("\n"), 1)
        text = "\n".join("" if number in screen.lines else line for number, line in lines)
    sheet = sheet_of(text, asked, defaults)
    if (games := len(games_in(sheet.parts))) > 1:
        raise bad_input("several_reports", n=games)
    return screen, sheet, asked.over(sheet.said).over(screen.settings if screen else UNSAID)


def check_lines(sheet: Sheet, fired: list[Fired], is_empty: bool) -> None:
    """Shots by themselves have no grid to vouch for them, so no line may be in doubt."""
    within = range(fired[0].line.number, fired[-1].line.number) if fired else range(0)
    doubts = [
        line for line in sheet.prose if is_empty or line.number in within or is_like_data(line)
    ]
    for line in sheet.prose:
        words, names = words_of(line.data), [f for f in fields(line.data, "[;\t|]") if f]
        half_a_header = len(words) == 2 and words[1].has("entry", "entry_loose")
        if line.number < within.start and (names[2:] or half_a_header):
            raise line.refused(bad_input("shot_columns", text=line.shown))
    forms = Counter(line.form for line in fired)
    for line, _, form, sure, *_ in fired:
        is_plain = (
            sure
            or forms[form] > 1
            or kinds_in(words_of(line.data)) & {"exit", "absorbed", "reflected"}
        )
        doubts += [] if is_plain else [line]
    if doubts:
        raise min(doubts).refused(bad_input("shot_text", text=min(doubts).shown))
    if (histories := len({line.run for line in fired if line.headed})) > 1:
        raise bad_input("several_reports", n=histories)


def mention_the_rest(sheet: Sheet, settings: Settings, noted: Noted, titles: bool = False) -> None:
    if sheet.clash:
        raise sheet.clash
    for line in sheet.prose:
        set_aside(line, noted, titles and line.number == 1)
    for line, found in sheet.mentions.items():
        if "balls" in found and settings.counts != sheet.said.counts:
            noted(line.note("skipped"))
    for note in setting_notes(sheet, settings):
        noted(note)


def answered_shots(text: str, port: int | None, grid: Grid) -> list[Shot]:
    """What is typed about the ray just fired at `port`: its outcome alone, or whole shots."""
    line, values = Line(1, text), values_of(text, lettered=True)
    spelled = shots_spelled(values)
    if port and not spelled and len(values) < 3:
        spelled = in_pairs([Value(port, frozenset(), ""), *values])
    if not spelled or any(word.has("unknown") and word.text[1:] for word in words_of(text)):
        raise bad_input("shot_text", text=line.shown)
    return shots_of(spelled, line, grid, {})
