"""The four parts of each game in a text. Where they can be read in two ways, they vouch for one."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, product, takewhile
from typing import Any, NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Board, Cell, Grid, Shot, outcome_message
from boite_noire._box.tracer import follow
from boite_noire._formats.choices import count_in, games_in, history_in, ports_in, two_boards
from boite_noire._formats.files import located
from boite_noire._formats.lines import Line, as_text, is_ours, json_list, json_shots, parse_json
from boite_noire._formats.parts import Fired, Part, Sheet, Shown, sound
from boite_noire._formats.ports import side_of
from boite_noire._formats.prose import may_be_shot_of, setting_notes
from boite_noire._formats.settings import STAMP, Settings
from boite_noire._formats.sheets import sheet_of
from boite_noire._formats.values import values_of
from boite_noire._formats.words import words_of

DOUBT = 3
"""So many wrong shots say nothing for a reading, and more say no less."""


class WrittenReport(NamedTuple):
    """A part that is missing is None. Nothing says that the parts agree with each other."""

    real: Board | None
    guess: Board | None
    rays: int | None
    shots: list[Shot] | None
    settings: Settings
    notes: list[Message]


class Reading(NamedTuple):
    swapped: bool = False
    """The second board is the real one."""
    from_zero: bool = False
    column_first: bool = False

    @property
    def cost(self) -> float:
        """In wrong shots. A single one is never enough to change how cells are read."""
        return self.swapped / 2 + 1.5 * any(self[1:]) + self.column_first / 10


def parse_reports(text: str, asked: Settings) -> Iterator[WrittenReport | InputError]:
    """One for each game, and at least one."""
    ends = [stamp.end() for stamp in STAMP.finditer(text)][:-1]
    above = 0
    for start, end in pairwise([0, *ends, len(text)]):
        piece, first, above = text[start:end], above + 1, above + text.count("\n", start, end)
        try:
            if isinstance(data := parse_json(piece), dict) and is_ours(
                data, "real", "guess", "shots"
            ):
                yield json_report(data, asked)
                continue
            sheet = sheet_of(piece if data is None else as_text(data), asked, first=first)
        except InputError as error:
            yield error
            continue
        for parts in games_in(sheet.parts):
            try:
                yield report_of(parts, sheet, asked)
            except InputError as error:
                yield error


def json_report(data: dict[str, Any], asked: Settings) -> WrittenReport:
    said, boards = Settings.from_json(data), dict[str, Board]()
    settings = asked.over(said)
    for part in ("real", "guess"):
        if data.get(part) is not None:
            with located(Message("place.key", key=part)):
                boards[part] = settings.grid_or_default.check_board(json_list(data, part))
    rays = data["rays"] if type(data.get("rays")) is int else None
    shots = json_shots(data, settings.grid_or_default) if "shots" in data else None
    notes = setting_notes(Sheet(said, stamped=True), settings)
    return WrittenReport(boards.get("real"), boards.get("guess"), rays, shots, settings, notes)


def report_of(parts: list[Part], sheet: Sheet, asked: Settings) -> WrittenReport:
    settings, notes = asked.over(sheet.said), list[Message]()
    shown = two_boards(parts)
    for name, board in zip(("real", "guess"), shown, strict=True):
        with located(Message(f"heading.{name}")):
            if board:
                sound(board.cells)
                settings = settings.over(Settings(grid=board.grid))
    count = count_in(parts)
    lines, odd = history_in(parts, count)
    if shown[0] and shown[1] and not sheet.stamped:
        real, guess = vouched(shown[0], shown[1], shots_in(lines), settings, notes)
    else:
        real, guess = (board and board_as(board, settings.grid_or_default) for board in shown)
    # A line of another form is in the history if the count says so, or if it is plainly true.
    is_wanted = count == len(ports_in(lines + odd))
    for line in odd:
        readable = line.sure and real is not None and isinstance(line.shots, list)
        if is_wanted or (
            readable and not wrong_shots(real or frozenset(), shots_in([line]), settings)
        ):
            lines.append(line)
        else:
            notes.append(line.line.note("skipped"))
    lines.sort(key=lambda line: line.line.number)
    if lines and (count is None or count > len(shots_in(lines))):
        unread = list(filter(may_be_shot_of(lines), sheet.prose))
        lines += in_unknown_words(unread, lines, real, settings, notes)
    shots = shots_in(sorted(lines, key=lambda line: line.line.number))
    if real is not None and not sheet.stamped:
        check_ports(real, shots, settings)
    notes += setting_notes(sheet, settings)
    return WrittenReport(
        real, guess, count, shots if lines or count == 0 else None, settings, notes
    )


def in_unknown_words(
    unread: list[Line],
    history: list[Fired],
    real: Board | None,
    settings: Settings,
    notes: list[Message],
) -> list[Fired]:
    """Lines that end alike in words that we lack tell the one outcome that the history has not."""
    if not unread:
        return []
    ends = {
        tuple(w.text for w in takewhile(lambda w: not w.has("number"), words_of(line.data)[::-1]))
        for line in unread
    }
    told = {outcome is None for port, outcome in shots_in(history) if outcome in (None, port)}
    ports = [values_of(line.data)[-1].number or 0 for line in unread]
    if (
        len(ends) == len(told) == 1
        and (end := ends.pop())
        and real is not None
        and set(ports) <= set(settings.grid_or_default.ports)
    ):
        shots: list[Shot] = [(port, port if True in told else None) for port in ports]
        if 2 * wrong_shots(real, shots, settings) < len(set(shots)):
            words, outcome = " ".join(end[::-1])[:50], outcome_message(shots[0])
            notes.append(Message("assumed.outcome", words=words, outcome=outcome))
            return [
                history[0]._replace(line=line, shots=[shot])
                for line, shot in zip(unread, shots, strict=True)
            ]
    raise unread[0].refused(bad_input("shot_text", text=unread[0].shown))


def shots_in(lines: list[Fired]) -> list[Shot]:
    return [shot for line in lines for shot in sound(line.shots)]


def wrong_shots(board: Board, shots: list[Shot], settings: Settings) -> int:
    grid, rules = settings.grid_or_default, settings.rules_or_default
    truth = {port: follow(grid, rules, board, port).outcome for port in dict(shots)}
    return sum(truth[port] != outcome for port, outcome in set(shots))


def by_top_ports(cells: list[Cell], grid: Grid) -> list[Cell]:
    """The exercise names a cell by its row and the port above it."""
    above = {grid.port_at[0, column]: column for column in range(1, grid.columns + 1)}
    return [(r, above[c]) for r, c in cells] if all(c in above for _, c in cells) else cells


def board_as(shown: Shown, grid: Grid, reading: Reading = Reading()) -> Board:  # noqa: B008
    cells, shift = sound(shown.cells), reading.from_zero
    if shown.grid:
        return frozenset(cells)
    cells = [
        (b + shift, a + shift) if reading.column_first else (a + shift, b + shift) for a, b in cells
    ]
    try:
        return grid.check_board(by_top_ports(cells, grid))
    except InputError as error:
        raise shown.line.refused(error) from None


def vouched(
    real: Shown, guess: Shown, shots: list[Shot], settings: Settings, notes: list[Message]
) -> tuple[Board | None, Board | None]:
    """Of the ways to read two boards, the plainest that the shots bear out."""
    grid, readings = settings.grid_or_default, dict[Reading, list[Board]]()
    unsure = real.leaning * guess.leaning >= 0 and max(real.leaning, -guess.leaning) < 2
    listed = not (real.grid and guess.grid)
    for reading in map(Reading._make, product({False, unsure}, {False, listed}, {False, listed})):
        with suppress(InputError):
            boards = [board_as(shown, grid, reading) for shown in (real, guess)]
            readings[reading] = boards[::-1] if reading.swapped else boards
    if not readings:
        return board_as(real, grid), board_as(guess, grid)

    def doubt(reading: Reading) -> float:
        one, other = readings[reading]
        # No shot bears on the guess, but three balls do not fall on the real ones by chance.
        agrees = bool(real.grid) != bool(guess.grid) and len(one & other) > 2
        return reading.cost + min(DOUBT, wrong_shots(one, shots, settings)) - 2 * agrees

    reading = min(readings, key=doubt) if len(readings) > 1 else next(iter(readings))
    one, other = readings[reading]
    if unsure and one != other:
        side = Message("assumed.right" if reading.swapped else "assumed.left")
        line = (guess if reading.swapped else real).line
        notes.append(
            Message("assumed.real", line=line.number, side=side if real.line == guess.line else "")
        )
    notes += [Message(f"assumed.{name}") for name in Reading._fields[1:] if getattr(reading, name)]
    return one, other


def check_ports(real: Board, shots: list[Shot], settings: Settings) -> None:
    """Shots that all fit once the ports are numbered otherwise are no mistakes in tracing."""
    grid, distinct = settings.grid_or_default, list(dict.fromkeys(shots))
    if len(distinct) < 2 * DOUBT or wrong_shots(real, distinct, settings) < DOUBT:
        return
    total = len(grid.ports)
    corners = 0, grid.rows, total // 2, total // 2 + grid.rows
    for corner, way, first in product(corners, (1, -1), (1, 0)):
        ours = {p: (corner + way * (p - first) - (way < 0)) % total + 1 for p in grid.ports}
        renumbered = ((ours[port], outcome and ours[outcome]) for port, outcome in distinct)
        if not any(wrong_shots(real, [shot], settings) for shot in renumbered):
            raise bad_input("other_ports", side=side_of(ours[1], grid))
