"""Read shots as people type and save them."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse
from math import inf

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._base.time_limit import check_time
from boite_noire._box.box import ball_counts
from boite_noire._box.grid import Grid, Shot
from boite_noire._formats.boards import board_of
from boite_noire._formats.drawings import is_drawn
from boite_noire._formats.files import located, read_text, reading
from boite_noire._formats.lines import Line, Skipped, json_list, parse_json
from boite_noire._formats.ports import PORT, bare_shape, port_of
from boite_noire._formats.prose import LIKE_A_SHOT, set_aside
from boite_noire._formats.screens import read_screen
from boite_noire._formats.settings import UNSAID, Settings
from boite_noire._formats.shared_puzzles import parse_hidden, typed_name
from boite_noire._formats.sheets import Sheet, sort_lines
from boite_noire._formats.tables import Columns, read_list
from boite_noire._formats.words import pattern, plain, words

ABSORBED = 0, -1
# These two match shapes. An outcome may be said twice, as in "16 (reflected)".
OUTCOME = rf">*+(?:[Xx][XxEeS>]*+)?({PORT}|[AaRr])([AaRr]?)"
SHOT = re.compile(rf"(?:(?:^>*+|(?=[EeS]))[EeS>]*+)?({PORT}){OUTCOME}")
SHOT_NUMBER = (
    r"[^\w#]*+(?:(?P<name><shot>) ?)?(?P<sign>#|n ?[°o] ?)?"
    r"(?P<number>\d{1,9})(?!\d)(?P<end> ?[:°)\]]|\. |o\b| - )?"
)


def read_shots(
    source: str,
    asked: Settings,
    skipped: Skipped = id,
    seconds: float = inf,
    read: Callable[[str], str] = read_text,
) -> tuple[list[Shot], Settings]:
    if hidden := typed_name(source):
        return list(hidden.shots), asked.over(hidden.box)
    text = read(source)
    with reading(source, seconds):
        return parse_shots(text, asked, skipped)


def parse_shots(
    text: str, asked: Settings, skipped: Skipped = id, defaults: Settings = UNSAID
) -> tuple[list[Shot], Settings]:
    """The shots, and the options completed by what the text says, and then by `defaults`."""
    if (data := parse_json(text)) is not None:
        settings = asked.over(Settings.from_json(data)).filled_from(defaults)
        shots = []
        if isinstance(data, dict) and "code" in data:
            data.setdefault("shots", [])
        for number, shot in enumerate(json_list(data, "shots"), 1):
            with located(Message("place.shot", number=number)):
                if isinstance(shot, list) and repr(shot[1:]) in ("[0]", "[-1]"):
                    shot = shot[0], None
                shots.append(settings.grid_or_default.check_shot(shot))
        return shots, settings
    if hidden := parse_hidden(text):
        return list(hidden.shots), asked.over(hidden.box)
    sheet = sort_lines(text, asked, skipped)
    settings = asked.over(sheet.said)
    # A report from elsewhere shows its box only by its grids.
    for part in ("real", "guess") if "shots" in sheet.parts and not sheet.stamped else ():
        if lines := sheet.parts.get(part):
            try:
                board, shown = board_of(lines, sheet.said, id)
            except InputError:
                skipped(lines[0])
            else:
                counts = ball_counts(len(board)) if part == "real" else None
                settings = settings.over(replace(shown, counts=shown.counts or counts))
    return shots_of(sheet, settings, skipped, defaults)


def shots_of(
    sheet: Sheet, settings: Settings, skipped: Skipped, defaults: Settings = UNSAID
) -> tuple[list[Shot], Settings]:
    above, lines = sheet.parts[""], sheet.parts.get("shots")
    if lines is None:
        lines = sorted(line for part in sheet.parts.values() for line in part)
    elif not sheet.stamped and not is_drawn(above, None):
        early = {line for line in above if SHOT.fullmatch(bare_shape(plain(line.text))[0])}
        for line in filterfalse(early.__contains__, above):
            set_aside(line, skipped)
        lines = sorted(early) + lines
    if screen := read_screen(lines, settings, skipped):
        if not screen.settings.rules_or_default.reversible:
            raise bad_input("rim_rules")
        return screen.shots, screen.settings.filled_from(defaults)
    settings = settings.filled_from(defaults)
    grid = settings.grid_or_default

    def read(line: Line, columns: Columns | None, before: int) -> list[Shot]:
        return shots_on(columns.pick(line) if columns else line.text, line, grid, before)

    shots = read_list(lines, header_in, LIKE_A_SHOT, read, unclear_columns, skipped)
    if shots is None and lines and "shots" not in sheet.parts:
        raise lines[0].refused(not_a_shot(lines[0]))
    return shots or [], settings


def header_in(line: Line, below: str) -> Columns | None:
    # A column of "shots" may hold the entries, but it may also number them.
    entry, exits = words("entry", "entry_loose"), words("exit", "exit_loose")
    header = Columns.find(line.text, below, entry + words("shot"), exits)
    if header and header.named > 2 and not Columns.find(line.text, below, entry, exits):
        raise unclear_columns(line)
    return header


def unclear_columns(line: Line) -> InputError:
    return bad_input("shot_columns", text=line.shown)


def not_a_shot(line: Line) -> InputError:
    return bad_input("shot_text", text=line.shown)


def answered_shots(text: str, port: int | None, grid: Grid) -> list[Shot]:
    """What is typed about the ray just fired at `port`: its outcome alone, or whole shots."""
    line, (shape, numbers) = Line(1, text), bare_shape(plain(text))
    if port and re.fullmatch(OUTCOME, shape) and not SHOT.fullmatch(shape):
        return shots_from(f"N{shape}", [port, *numbers], line, grid)
    return shots_on(text, line, grid)


def shots_on(text: str, line: Line, grid: Grid, before: int = 0) -> list[Shot]:
    """`before` is how many shots came earlier, which tells a numbered "3: 2 23" from a slip."""
    label = pattern(SHOT_NUMBER).match(text := plain(text))
    if label and any(label.group("name", "sign", "end")):
        shape, numbers = bare_shape(rest := text[label.end() :])
        end, values = (label["end"] or "").strip(), len(re.findall("[NAaRr]", shape))
        # "2. 23", "2: 23" and "2: 23, 5: H" are not numbered.
        if (
            end in ("°", "o")
            or (label["sign"] and not label["name"])
            or (end in (".", ")") and values > 1 and not label["name"])
            or (SHOT.fullmatch(shape) and (label["name"] or int(label["number"]) == before + 1))
        ):
            return shots_from(shape, numbers, line, grid)
        if end == ":" and ":" not in rest and values > 2:
            raise not_a_shot(line)
    return shots_from(*bare_shape(text), line, grid)


def shots_from(shape: str, numbers: list[int], line: Line, grid: Grid) -> list[Shot]:
    shots: list[Shot] = []
    at, number = 0, iter(numbers)
    while at < len(shape) or not shots:
        check_time()
        if not (match := SHOT.match(shape, at)):
            raise not_a_shot(line)
        entry = port_of(match[1], next(number), grid)
        outcome = entry if match[2] in "Rr" else None
        if "N" in match[2] and ((value := next(number)) not in ABSORBED or match[2] != "N"):
            outcome = port_of(match[2], value, grid)
        if match[3] and outcome != (entry if match[3] in "Rr" else None):
            raise not_a_shot(line)
        shots.append((entry, outcome))
        at = match.end()
    return shots
