"""Take a text apart: first its settings, then its drawn grids, then each line that is left."""

import re
from itertools import pairwise

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import LANGUAGES
from boite_noire._box.box import span_name
from boite_noire._box.grid import Cell, Grid, Shot
from boite_noire._formats.drawings import Block, blocks_in
from boite_noire._formats.files import folded
from boite_noire._formats.labels import (
    SETTING_WORDS,
    amounts_in,
    check_numbering,
    data_in,
    leanings_in,
    settings_in,
    surest,
)
from boite_noire._formats.lines import Line, lines_of
from boite_noire._formats.pairs import (
    Spelled,
    cells_spelled,
    is_numbered,
    on_two_lines,
    shots_of,
    shots_spelled,
)
from boite_noire._formats.parts import Count, Fired, Sheet, Shown
from boite_noire._formats.settings import STAMP, UNSAID, Settings
from boite_noire._formats.tables import Columns, header_in
from boite_noire._formats.values import OUTCOMES, Value, values_of
from boite_noire._formats.words import Word, kinds_in, reading_topic, words_of

BOARD_WORDS = {"grid", "ball", "balls"}


def sheet_of(
    text: str,
    asked: Settings,
    defaults: Settings = UNSAID,
    known: Settings | None = None,
    first: int = 1,
) -> Sheet:
    """`known` is what a code in the text says of the box, and `first` numbers its first line."""
    sheet = Sheet(known or Settings.from_stamp(text), stamped=bool(STAMP.search(text)))
    lines = without_commentary(lines_of(text, first), sheet.stamped)
    read_settings(lines, sheet)
    size = asked.over(sheet.said).grid
    blocks = {block.places[0]: block for block in blocks_in(lines, size)}
    drawn = [block.grid for block in blocks.values() if isinstance(block.boards, list)]
    grid = size or (drawn[-1] if drawn else defaults.grid_or_default)
    # "E2 S23" is an entry and an exit, where "E2 S3" are two sides.
    lettered = all(
        int(n) <= max(grid.rows, grid.columns) for n in re.findall(r"\b[ES](\d\d?)\b", text)
    )
    inside = {place for block in blocks.values() for place in block.places}
    values = [
        [] if i in inside else values_of(data_in(line.data), lettered)
        for i, line in enumerate(lines)
    ]
    following = dict(pairwise(i for i in range(len(lines)) if values[i] or i in blocks))
    scanner = Scanner(sheet, grid, lenient=bool(drawn))
    for i, line in enumerate(lines):
        if i in blocks:
            scanner.take_block(blocks[i], line)
        elif i not in inside and (words_of(line.text) or "?" in line.text):
            below = values[following[i]] if i in following else []
            if (taken := scanner.take_line(line, values[i], below)) == 2:
                inside.add(following[i])
            elif not taken and line.data.strip():
                sheet.prose.append(line)
    return sheet


def without_commentary(lines: list[Line], stamped: bool) -> list[Line]:
    """Our own results also draw rays, analyse shots and review games, which is no data."""
    names = "real", "guess", "shots", "analysis", "review", *["ending"] * stamped
    ours = {folded(str(reading_topic(c)[f"heading.{n}"])): n for c in LANGUAGES for n in names}
    kept, wanted = list[Line](), not (stamped and any("┌" in line.text for line in lines[:3]))
    for line in lines:
        if name := ours.get(folded(line.text.strip())):
            wanted = name in names[:3]
        if STAMP.match(line.text):
            wanted = True  # Shots may have been added at the end.
        elif wanted:
            kept.append(line)
    return kept


def named(settings: Settings) -> dict[str, str]:
    """In the terms of `settings_in`."""
    rules, grid, counts = settings.rules, settings.grid, settings.counts
    values: dict[str, object] = {
        "rules": rules and rules.name,
        "balls": counts and span_name(counts),
    }
    values |= {"rows": grid and str(grid.rows), "columns": grid and str(grid.columns)}
    return {name: str(value) for name, value in values.items() if value}


def read_settings(lines: list[Line], sheet: Sheet) -> None:
    said = named(sheet.said)
    for line in lines:
        if not re.search(r"[^\W\d]{2}|\d ?[x×]", line.data):
            continue
        check_numbering(line, words := words_of(line.data), of_cells=False)
        if kinds_in(words) & SETTING_WORDS:
            taken, mentioned = settings_in(line.data)
            sheet.mentions[line] = mentioned | taken
            sheet.settings_lines |= {line} if taken else set()
            for name, value in taken.items():
                if said.setdefault(name, value) != value:
                    sheet.clash = line.refused(bad_input("setting_differs", text=line.shown))
                    if name != "balls":
                        raise sheet.clash
    if side := said.get("rows", said.get("columns")):
        said["size"] = f"{side}x{said.get('columns', side)}"
    sheet.said = Settings.parse(said)


def form_of(line: Line) -> str:
    """The first word of its data, unless that is a number."""
    first = words_of(data_in(line.data))[:1]
    return "".join(word.text.casefold() for word in first if not word.has("number"))


class Scanner:
    """Goes down a text, and remembers the heading that it is under."""

    def __init__(self, sheet: Sheet, grid: Grid, lenient: bool) -> None:
        self.sheet, self.grid, self.lenient = sheet, grid, lenient
        self.legend: dict[int, bool] = {}
        self.columns: Columns | None = None
        self.run, self.headed, self.awaits_count = 0, False, False
        self.above: list[Value] = []
        """The values of the run's last line, in case its lines are numbered."""
        self.under([], listing=False)

    def under(self, leanings: list[int], listing: bool) -> None:
        """The words of a board's heading, and whether bare pairs under it are its cells."""
        self.leanings, self.listing = leanings, listing
        self.cells: list[Cell] = []
        self.last_listed: Line | None = None

    def new_run(self, headed: bool) -> None:
        self.run, self.headed, self.above = self.run + 1, headed, []

    def take_block(self, block: Block, line: Line) -> None:
        boards: list[list[Cell] | InputError]
        boards = [block.boards] if isinstance(block.boards, InputError) else [*block.boards]
        leanings = [surest(self.leanings)]
        if boards[1:]:
            # Side by side, the heading must name both, and does so in their order.
            first = next(iter(self.leanings), 0)
            other = surest([n for n in self.leanings if n * first < 0])
            leanings = [first, other] if other else []
        for board, leaning in zip(boards, [*leanings, *[0] * len(boards)], strict=False):
            self.sheet.parts.append(Shown(line, leaning, board, block.grid))
        self.under([], listing=False)
        self.columns = None
        self.new_run(headed=False)

    def take_line(self, line: Line, values: list[Value], below: list[Value]) -> int:
        """How many lines were understood: 2 if a shot ends in the next values, `below`.

        A comment may be a heading or give the count, and no more.
        """
        words = words_of(line.data if line.data.strip() else line.text)
        counted, is_setting = self.take_count(line, words), line in self.sheet.settings_lines
        is_legend = self.take_legend(line, words)
        if values and not (counted and len(values) == 1) and not is_legend:
            if self.take_cells(line, words):
                return 1
            joined = [] if self.columns and values[1:] else on_two_lines(values, below)
            if not is_setting and (spelled := joined or self.shots_on(line, values, below)):
                self.take_shots(line, spelled)
                return 2 if joined else 1
        return self.take_heading(line, words) or counted or is_setting or is_legend

    def take_count(self, line: Line, words: list[Word]) -> bool:
        form = " ".join(word.text for word in words if not word.has("number"))
        found = [
            Count(line, a.low, 1 + a.labelled, form) for a in amounts_in(words) if a.name == "rays"
        ]
        if len(words) == 1 and words[0].has("number") and line.data.strip():
            found = [Count(line, words[0].value, 2 * self.awaits_count, form)]
        self.awaits_count = "rays" in kinds_in(words) and not found
        if counted := any(count.rank for count in found):
            # Right under the history's heading, a count does not end the history.
            self.new_run(self.headed and not self.above)
            self.listing = False
        self.sheet.parts += found
        return counted

    def take_legend(self, line: Line, words: list[Word]) -> bool:
        """Such as "0 = absorbed, -1 = reflected"."""
        numbers = [word.value for word in words if word.has("number")]
        told = [word.has("reflected") for word in words if word.has(*OUTCOMES)]
        no_ports = all(n < 1 or n in (self.grid.ports[-1] + 1, 99) for n in numbers)
        explains = "=" in line.text or "unknown" in kinds_in(words)
        if is_legend := bool(len(numbers) == len(told) > 0 and no_ports and explains):
            self.legend |= dict(zip(numbers, told, strict=True))
        return is_legend

    def take_heading(self, line: Line, words: list[Word]) -> bool:
        kinds, columns, leanings = kinds_in(words), header_in(line.data), leanings_in(words)
        # A heading may be numbered, as in "2. Guess".
        has_number = "number" in kinds_in(words[words[0].after != " " :] if words else [])
        names_rays = "rays" in kinds and len(words) < 8 and not has_number
        if "history" in kinds or names_rays or (columns and not columns.of_cells):
            self.under([], listing=False)
            self.new_run(headed=True)
        elif leanings and not re.match(r"[^(]*\w ?= ?[^\W\d]", line.text):  # "O = your ball"
            names_board = kinds & BOARD_WORDS or (
                abs(surest(leanings)) > 1 and "unknown" not in kinds
            )
            is_sentence = words[-1].after.strip() in (".", "!") or kinds & {"shot", "rays"}
            is_score = has_number and line not in self.sheet.settings_lines
            self.under(leanings, listing=bool(names_board and not (is_sentence or is_score)))
            if not self.listing:
                return False
        elif not columns:
            return False
        self.columns = columns
        return True

    def take_cells(self, line: Line, words: list[Word]) -> bool:
        kinds, leanings, last = kinds_in(words), leanings_in(words), self.last_listed
        table = self.columns if self.columns and self.columns.of_cells else None
        follows = last and line.number - last.number < 2 and form_of(line) == form_of(last)
        listed = follows if last else self.listing or table
        if kinds & {"shot", "rays", "history"} or not (
            listed or leanings or kinds & {"ball", "balls"}
        ):
            return False
        text = data_in(line.data)
        cells = table.cells(text) if table else cells_spelled(text) or cells_spelled(line.data)
        if {"row", "column"} <= kinds and text != line.data and not table:
            cells = cells_spelled(line.data.replace("(", " ", 1).replace(")", " ", 1)) or cells
        if not cells:
            if follows and not (
                leanings
                or kinds & {"unknown", *OUTCOMES}
                or ">" in text
                or line in self.sheet.settings_lines
            ):
                error = line.refused(bad_input("cell_text", text=line.shown))
                self.sheet.parts.append(Shown(line, surest(self.leanings), error))
            return False
        if leanings and (cells[1:] or surest(leanings) != surest(self.leanings)):
            self.under(leanings, listing=True)
        elif last and not follows:
            self.under([] if cells[1:] else self.leanings, listing=False)
        if not self.cells:
            self.sheet.parts.append(Shown(line, surest(self.leanings), self.cells))
            self.new_run(headed=False)
        self.cells += cells
        self.last_listed = line
        return True

    def shots_on(self, line: Line, values: list[Value], below: list[Value]) -> list[Spelled]:
        first, above, self.above = values[0].number or 0, self.above, values
        next_in_count = [v for v in (above, below) if v and v[0].number in (first - 1, first + 1)]
        counting = bool(next_in_count) or (first == 1 and len(values) == 3)
        if len(values) == 2 and values[0].may_be_ordinal and any(map(is_numbered, next_in_count)):
            return []  # Its number is no port, so its outcome is missing.
        speaks = any(value.has("entry", "exit") or ">" in value.joint for value in values)
        if self.columns and not self.columns.of_cells and not speaks:
            return self.columns.shots(line.data, counting)
        return shots_spelled(values, counting)

    def take_shots(self, line: Line, spelled: list[Spelled]) -> None:
        if data_in(line.data) != line.data and kinds_in(words_of(line.data)) & {"history", "rays"}:
            self.new_run(headed=True)
        shots: list[Shot] | InputError
        try:
            shots = shots_of(spelled, line, self.grid, self.legend, self.lenient)
        except InputError as error:
            shots = line.refused(error)
        sure = not any(value.has("unknown") for entry, told in spelled for value in (entry, *told))
        form = form_of(line), len(spelled) > 1
        self.sheet.parts.append(Fired(line, shots, form, sure, self.run, self.headed))
        self.under([], listing=False)
