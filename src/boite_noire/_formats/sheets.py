"""Step 5 of reading: go down a text, and sort its lines into boards, shots, counts and prose."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import LANGUAGES, Message
from boite_noire._box.box import span_name
from boite_noire._box.grid import Cell, Grid
from boite_noire._formats import labels, pairs
from boite_noire._formats.drawings import Block, blocks_in
from boite_noire._formats.files import folded
from boite_noire._formats.labels import Heading, heading_in, leanings_in, surest
from boite_noire._formats.lines import Line, lines_of
from boite_noire._formats.pairs import Pair, Value, values_of
from boite_noire._formats.ports import LEGEND
from boite_noire._formats.settings import STAMP, UNSAID, Settings
from boite_noire._formats.words import EXITS, OUTCOMES, SIDES, kinds_in, reading_topic, words_of

HEAD = re.compile(r"[:=](?![^(]{0,40}\) ?:)|(?=[\[{] ?[(\[{]|\{ ?\d)")
"""Where data may start after a heading on its own line."""


class Shown(NamedTuple):
    """A board, drawn or listed."""

    line: Line
    leaning: int
    cells: list[tuple[Cell, Line]] | InputError
    """A part that cannot be read stops the reading only if it is needed."""
    grid: Grid | None = None
    """None for a list, whose cells are as they were written."""


class Fired(NamedTuple):
    """A line of shots."""

    line: Line
    pairs: list[Pair]
    form: str
    heading: Heading


class Count(NamedTuple):
    line: Line
    rays: int
    rank: int
    """2 for "Rays: 9", 1 for "9 rays", and 0 for a number alone on its line."""
    form: str


@dataclass
class Sheet:
    said: Settings
    stamped: bool
    parts: list[Shown | Fired | Count] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)
    """What is left, besides headings and settings."""
    mentions: dict[Line, dict[str, str]] = field(default_factory=dict)
    """The settings that lines name, whether or not they were taken."""
    settings_lines: set[Line] = field(default_factory=set)
    clash: InputError | None = None
    """Two numbers of balls, which matter only if no real grid tells."""
    legend: dict[int, str] = field(default_factory=LEGEND.copy)

    def notes(self, used: Settings) -> list[Message]:
        """Where the text names rules or a size other than those used."""
        rules, grid, said = used.rules_or_default, used.grid_or_default, self.said.rules
        wanted = named(Settings(rules, grid)).items()
        notes = [
            line.note("not_obeyed", rules=rules.name, size=grid)
            for line, found in self.mentions.items()
            if any(found.get(k, v) not in (v, said and said.name) for k, v in wanted)
        ]
        if said and said != rules:
            notes.append(Message("note.overridden", said=said.name, rules=rules.name))
        return notes


def named(settings: Settings) -> dict[str, str]:
    """In the terms of `settings_in`."""
    rules, grid, counts = settings.rules, settings.grid, settings.counts
    values = {"rules": rules and rules.name, "balls": counts and span_name(counts)}
    sides = {"rows": str(grid.rows), "columns": str(grid.columns)} if grid else {}
    return {name: str(value) for name, value in values.items() if value} | sides


def form_of(text: str) -> str:
    """Its first word, unless that is a number."""
    return "".join(word.text.casefold() for word in words_of(text)[:1] if not word.has("number"))


def is_like_data(line: Line) -> bool:
    """Whether it may be a mistyped shot or cell, and no mere title."""
    kinds, values = kinds_in(words := words_of(line.data)), values_of(line.data)
    if not words or words[0].has("number", "figure"):
        return True
    if any(value.number is not None for value in values):
        is_pair = len(words) == 2 and len(words[0].text) < 4
        in_table = re.search(r"\w\"?(?:[;\t|]|,(?! ))\"?\w", line.data)
        return bool(values[1:] or kinds & {"entry", "exit", "shot"} or is_pair or in_table)
    # The rest are in words alone: "Ray two exits at twenty", "Left C to top D".
    has_letter = any(a.has(*SIDES) and re.fullmatch("[A-Z]", b.text) for a, b in pairwise(words))
    has_outcome = bool(kinds & OUTCOMES) and "=" not in line.data
    return has_letter or has_outcome or {"spelled", "exit"} <= kinds


def sheet_of(
    text: str,
    asked: Settings,
    defaults: Settings = UNSAID,
    first: int = 1,
    listing: bool = False,
    known: Settings | None = None,
) -> Sheet:
    """`first` numbers its first line. If `listing`, pairs are cells unless something says not.

    `known` is what a code in the text says of the box.
    """
    words_of.cache_clear()  # Or else a server would hold on to long lines.
    sheet = Sheet(known or Settings.from_stamp(text), stamped=bool(STAMP.search(text)))
    lines = without_commentary(lines_of(text, first), sheet.stamped)
    read_settings(lines, sheet)
    grid = asked.over(sheet.said).grid or defaults.grid_or_default
    blocks = {block.places[0]: block for block in blocks_in(lines, grid)}
    drawn = {place for block in blocks.values() for place in block.places}
    letters = re.findall(r"\b[ES](\d\d?)\b", text)
    lettered = max(map(int, letters), default=0) <= max(grid.rows, grid.columns)
    scanner = Scanner(sheet, grid, listing and not blocks, lettered)
    values = {i: values_of(split(lines[i])[1], lettered) for i in {*range(len(lines))} - drawn}
    following = dict(pairwise(i for i in range(len(lines)) if i in blocks or values.get(i)))
    for i, line in enumerate(lines):
        below = values.get(following.get(i, -1), [])
        if i in blocks:
            scanner.take_block(blocks[i], line)
        elif i in values and scanner.take_line(line, values[i], below):
            del values[following[i]]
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


def read_settings(lines: list[Line], sheet: Sheet) -> None:
    """Rules and sizes are taken only from a clause that holds nothing else."""
    said = named(sheet.said)
    for line in (line for line in lines if re.search(r"[^\W\d]{2}|\d ?[x×]", line.data)):
        labels.check_numbering(line, of_cells=False)
        names_some = kinds_in(words_of(line.data)) & labels.SETTINGS
        for clause in labels.clauses_in(line.data) if names_some else ():
            alone = all(word.has(*labels.SETTINGS, *labels.BESIDE_SETTINGS) for word in clause)
            sheet.mentions.setdefault(line, {}).update(found := labels.settings_in(clause))
            for name in (name for name in found if alone or name == "balls"):
                sheet.settings_lines.add(line)
                if said.setdefault(name, found[name]) != found[name]:
                    sheet.clash = line.refused(bad_input("setting_differs", text=line.shown))
                    if name != "balls":
                        raise sheet.clash
    if side := said.get("rows", said.get("columns")):
        said["size"] = f"{side}x{said.get('columns', side)}"
    sheet.said = Settings.parse(said)


def split(line: Line) -> tuple[str, str]:
    """Its heading, if data follows one, and the rest."""
    head, *rest = HEAD.split(line.data, 1)
    if not rest or not words_of(rest[0])[1:]:
        return "", line.data
    kinds = kinds_in(words_of(head))
    names_board = (leanings_in(head) or "balls" in kinds) and not kinds & {"shot", "entry", "exit"}
    is_heading = "history" in kinds or ("rays" in kinds and "exit" not in kinds) or names_board
    return (head, rest[0]) if is_heading else ("", line.data)


class Scanner:
    """Remembers the heading that it is under."""

    def __init__(self, sheet: Sheet, grid: Grid, listing: bool, lettered: bool) -> None:
        self.sheet, self.grid, self.listing, self.lettered = sheet, grid, listing, lettered
        self.heading, self.awaits_count = Heading("", []), False
        self.above: list[Value] = []
        """The values of the last line that had any, in case lines are numbered."""

    def take_block(self, block: Block, line: Line) -> None:
        leanings = [surest(said := self.heading.leanings)]
        if block.boards[1:]:
            # Side by side, the heading must name both, and does so in their order.
            other = surest([n for n in said if n * said[0] < 0])
            leanings = [said[0], other] if other else []
        for board, leaning in zip(block.boards, leanings + [0] * len(block.boards), strict=False):
            cells = board if isinstance(board, InputError) else [(cell, line) for cell in board]
            self.sheet.parts.append(Shown(line, leaning, cells, block.grid))
        self.heading, self.above = Heading("", []), []

    def take_line(self, line: Line, values: list[Value], below: list[Value]) -> bool:
        """Whether a shot on it ends on the next line that has values, `below`."""
        # A comment may be a heading or give the count, and no more.
        (head, data), text = split(line), line.data if line.data.strip() else line.text
        if not words_of(text) and "?" not in text:
            return False
        self.take_legend(head)
        is_label = self.take_count(line, text) | self.take_legend(text)
        is_label |= line in self.sheet.settings_lines
        if is_label and not (head and any(pair.is_plain for pair in pairs.pairs_in(values))):
            head, values = "", []
        self.heading = (head and heading_in(f"{head}:", self.heading)) or self.heading
        if values:
            near, self.above, columns = (self.above, below), values, self.heading.columns
            if self.take_cells(line, data, pairs.is_counting(values, *near)):
                return False
            joined = [] if columns and values[1:] else pairs.on_two_lines(values, below)
            if shots := joined or pairs.shots_in(data, values, columns, near, self.lettered):
                self.heading = Heading("", []) if self.heading.leanings else self.heading
                self.sheet.parts.append(Fired(line, shots, form_of(data), self.heading))
                return bool(joined)
        in_table = self.heading.columns and (values[1:] or self.heading.columns.fits(text))
        may_head = words_of(text) and not head and not in_table
        heading = heading_in(text, self.heading) if may_head else None
        self.heading = heading or self.heading
        if text == line.data and not is_label and not (heading and heading.over and not values[1:]):
            self.sheet.prose.append(line)
        return False

    def take_count(self, line: Line, text: str) -> bool:
        words = words_of(text)
        form = " ".join(word.text for word in words if not word.has("number"))
        clauses = labels.clauses_in(text) if kinds_in(words) & {"rays", "shot"} else []
        amounts = (amount for clause in clauses for amount in labels.amounts_in(clause))
        found = [Count(line, n, 1 + first, form) for name, n, first in amounts if name == "rays"]
        rest = [
            word for word in words if not (self.awaits_count and word.has("number_of", "arrow"))
        ]
        if len(rest) == 1 and rest[0].has("number") and text == line.data:
            found = [Count(line, int(rest[0].text), 2 * self.awaits_count, str(line.number))]
        if words:
            self.awaits_count = "rays" in kinds_in(words) and not found
        self.sheet.parts += found
        if (counted := any(count.rank for count in found)) and self.heading.over == "cells":
            self.heading = self.heading._replace(over="")
        return counted

    def take_legend(self, text: str) -> bool:
        """Such as "0 = absorbed, -1 = reflected"."""
        numbers = [int(word.text) for word in words_of(text) if word.has("number")]
        told = [kind for word in words_of(text) for kind in word.kinds & OUTCOMES]
        no_ports = all(n < 1 or n in (self.grid.ports[-1] + 1, 99) for n in numbers)
        explains = "=" in text or "unknown" in kinds_in(words_of(text))
        if is_legend := len(numbers) == len(told) > 0 and no_ports and explains:
            self.sheet.legend |= dict(zip(numbers, told, strict=True))
        return is_legend

    def take_cells(self, line: Line, data: str, counting: bool) -> bool:
        (over, leanings, columns), own = self.heading, leanings_in(data)
        is_awaited = over == "cells" or (self.listing and not over)
        is_named = (own or "ball" in kinds_in(words_of(data))) and not (over == "shots" and columns)
        if not (is_awaited or is_named):
            return False
        leaning, parts = surest(own or leanings), self.sheet.parts
        cells = [(cell, line) for cell in pairs.cells_in(data, columns, counting)]
        if cells[1:] and data != line.data:  # A whole board, as in "Guess: 5,3 8,1".
            parts.append(Shown(line, leaning, cells))
            self.heading = Heading("", [])
        elif listed := self.list_above(line, leaning):
            above, is_other = (
                listed[-1][1],
                any(v.has(*OUTCOMES, *EXITS, "unit") for v in self.above),
            )
            is_alike = line.number == above.number + 1 and form_of(data) == form_of(above.data)
            if is_alike and not cells and not is_other:
                error = line.refused(bad_input("cell_text", text=line.shown))
                parts.append(Shown(line, leaning, error))
            listed += cells
        elif cells:
            parts.append(Shown(line, leaning, cells))
        return bool(cells)

    def list_above(self, line: Line, leaning: int) -> list[tuple[Cell, Line]]:
        """The cells that this line may add to."""
        last = self.sheet.parts[-1] if self.sheet.parts else None
        if isinstance(last, Shown) and not last.grid and isinstance(cells := last.cells, list):
            return (
                cells if last.leaning == leaning and line.number < cells[-1][1].number + 3 else []
            )
        return []
