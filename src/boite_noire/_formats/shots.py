"""Read shots as people type and save them."""

import re
from collections.abc import Callable
from contextlib import suppress

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Grid, Shot
from boite_noire._formats.files import folded, line_name, located, read_text, source_name
from boite_noire._formats.lines import (
    Columns,
    Line,
    Skipped,
    is_wide_header,
    json_list,
    lines_of,
    may_hold_data,
    parse_json,
    section,
    undated,
)
from boite_noire._formats.settings import Settings, stamp_line
from boite_noire._formats.shared_puzzles import parse_hidden, typed_name

# In lower case and without accents. As headings of columns, the earlier words are the surer.
ENTRY = str.split("entree entry entrance input start origine origin depart from in de port")
SHOT_NAMES = str.split("lancement fired fire tir shot rayon ray")
"""These may head a column of entries, but also one that numbers the shots."""
EXIT = str.split("sortie exit outcome resultat result arrivee out to vers")
ABSORBED = str.split("h a hit abs absorbed absorption absorbtion absorbe absorbee touche null none")
REFLECTED = str.split("r reflected reflection reflect reflexion reflechi reflechie reflete retour")

TOKEN = re.compile(r"\d+x\d+|(?<![\w-])-\d+|\d+\.\d+|\d+|[^\W\d_]+|[?<←↔/]")
NUMBERING = re.compile(r"^\s*\d+[.)]\s+(?=\D*\d+\W*\w)")
LOOP_REMARK = re.compile(r"\bou\s+boucle\b")
# Each token is reduced to a letter: Number, Entry word, eXit word, Absorbed, Reflected, other.
SHOT = re.compile("E*(N)(?:X[XE]*)?([NAR])")
LIKE_A_SHOT = re.compile("^N|N.*[NAR]|NX|^E+N")


def read_shots(
    source: str, asked: Settings, skipped: Skipped = id, read: Callable[[str], str] = read_text
) -> tuple[list[Shot], Settings]:
    if hidden := typed_name(source):
        return [], asked.over(hidden.puzzle)
    text = read(source)
    with located(source_name(source)):
        return parse_shots(text, asked, skipped)


def parse_shots(text: str, asked: Settings, skipped: Skipped = id) -> tuple[list[Shot], Settings]:
    """The shots, and the options completed by whatever settings the text records."""
    if (data := parse_json(text)) is not None:
        settings = asked.over(Settings.from_json(data))
        shots = []
        if isinstance(data, dict) and "code" in data:
            data.setdefault("shots", [])
        for number, shot in enumerate(json_list(data, "shots"), 1):
            with located(Message("place.shot", number=number)):
                shots.append(settings.grid_or_default.check_shot(shot))
        return shots, settings
    if hidden := parse_hidden(text):
        return list(hidden.shots), asked.over(hidden.puzzle)
    settings, lines = asked.over(Settings.from_stamp(text)), lines_of(text)
    if (history := section(lines, "shots")) is not None:
        # Shots may have been added at the end of one of our texts.
        end = stamp_line(text) or lines[-1].number
        lines = sorted({*history, *(line for line in lines if line.number > end)})
    return shots_in(lines, settings.grid_or_default, skipped), settings


def shots_over(text: str, defaults: Settings) -> tuple[list[Shot], Settings]:
    """As `parse_shots`, but the settings that the text records come first."""
    with suppress(InputError):
        shots, own = parse_shots(text, Settings())
        if own.grid:
            return shots, own.filled_from(defaults)
    return parse_shots(text, defaults)


def shots_in(lines: list[Line], grid: Grid, skipped: Skipped) -> list[Shot]:
    shots: list[Shot] = []
    columns, titles = None, []
    for line in lines:
        with located(line_name(line.number)):
            if header := Columns.find(line, ENTRY + SHOT_NAMES, EXIT):
                if header.named > 2 and not Columns.find(line, ENTRY, EXIT):
                    raise bad_input("shot_columns", text=line.shown)
                columns = header
            elif not shots and not columns and is_title(line):
                titles.append(line)
            else:
                found = shots_on(columns.pick(line) if columns else line.text, line, grid)
                if len(found) > 1 and not columns and any(map(is_wide_header, titles)):
                    raise bad_input("shot_columns", text=line.shown)
                shots += found
    if titles and not shots and not columns:
        with located(line_name(titles[0].number)):
            raise not_a_shot(titles[0])
    for title in filter(may_hold_data, titles):
        skipped(title)
    return shots


def tokens_of(text: str) -> tuple[list[str], str]:
    words = folded(re.sub(r"\b[àÀ]\b", "to", text))
    tokens = TOKEN.findall(LOOP_REMARK.sub("", NUMBERING.sub("", words)))
    return tokens, "".join(map(kind_of, tokens))


def kind_of(token: str) -> str:
    if re.fullmatch(r"-?\d{1,9}(\.0+)?", token):
        return "N"
    kinds = {"E": ENTRY + SHOT_NAMES, "X": EXIT, "A": ABSORBED, "R": REFLECTED}
    return next((kind for kind, words in kinds.items() if token in words), "?")


def is_title(line: Line) -> bool:
    """Anything that may be a mistyped shot is no title, so that it is refused and not skipped."""
    kinds = tokens_of(undated(line.text))[1]
    words_then_value = re.fullmatch(r"\W*\w{1,3}\W+\w+\W*", line.text) and re.search(
        "[NAR]$", kinds
    )
    return not LIKE_A_SHOT.search(kinds) and not words_then_value


def not_a_shot(line: Line) -> InputError:
    return bad_input("shot_text", text=line.shown)


def answered_shots(text: str, port: int | None, grid: Grid) -> list[Shot]:
    """What is typed about the ray just fired at `port`: its outcome alone, or whole shots."""
    alone = port and re.fullmatch("(?:X[XE]*)?[NAR]", tokens_of(text)[1])
    shots = shots_on(f"{port} {text}" if alone else text, Line(1, text), grid)
    if not shots:
        raise not_a_shot(Line(1, text))
    return shots


def shots_on(text: str, line: Line, grid: Grid) -> list[Shot]:
    tokens, kinds = tokens_of(text)
    shots: list[Shot] = []
    at = 0
    while at < len(kinds):
        if not (match := SHOT.match(kinds, at)):
            raise not_a_shot(line)
        entry = int(float(tokens[match.start(1)]))
        if match[2] == "N":
            shots.append(grid.check_shot((entry, int(float(tokens[match.start(2)])))))
        else:
            shots.append(grid.check_shot((entry, entry if match[2] == "R" else None)))
        at = match.end()
    return shots
