"""Step 6 of reading: choose each game's four parts. Where there is a choice, they vouch for one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise, product
from typing import Any, NamedTuple, TypeAlias

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._box.grid import Board, Cell, Grid, Shot
from boite_noire._box.tracer import follow
from boite_noire._formats.files import located
from boite_noire._formats.lines import Line, as_text, is_ours, json_list, json_shots, parse_json
from boite_noire._formats.pairs import Pair, Value, values_of
from boite_noire._formats.ports import LEGEND, shot_of, side_of
from boite_noire._formats.settings import STAMP, UNSAID, Settings
from boite_noire._formats.sheets import Count, Fired, Sheet, Shown, form_of, sheet_of
from boite_noire._formats.words import EXITS, OUTCOMES

USUAL = UNSAID.grid_or_default
ABSORBED = Value(None, frozenset({"absorbed"}))
DOUBT = 3
"""So many wrong shots say nothing for a reading, and more say no less."""

Parts: TypeAlias = list[Shown | Fired | Count]


class WrittenReport(NamedTuple):
    """A part that is missing is None. Nothing says that the parts agree with each other."""

    real: Board | None
    guess: Board | None
    rays: int | None
    shots: list[Shot] | None
    settings: Settings
    notes: list[Message]


def parse_reports(text: str, asked: Settings) -> Iterator[WrittenReport | InputError]:
    """One for each game, and at least one."""
    ends, above = [stamp.end() for stamp in STAMP.finditer(text)][:-1], 0
    for start, end in pairwise([0, *ends, len(text)]):
        piece, first, above = text[start:end], above + 1, above + text.count("\n", start, end)
        try:
            data = parse_json(piece)
            if isinstance(data, dict) and is_ours(data, "real", "guess", "shots"):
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
    for part in (part for part in ("real", "guess") if data.get(part) is not None):
        with located(Message("place.key", key=part)):
            boards[part] = settings.grid_or_default.check_board(json_list(data, part))
    rays = data["rays"] if type(data.get("rays")) is int else None
    shots = json_shots(data, settings.grid_or_default) if "shots" in data else None
    notes = Sheet(said, stamped=True).notes(settings)
    return WrittenReport(boards.get("real"), boards.get("guess"), rays, shots, settings, notes)


def games_in(parts: Parts) -> list[Parts]:
    """Games share a layout, so one starts where the first part of a whole game comes again."""

    def role(part: Shown | Fired | Count) -> str:
        if isinstance(part, Shown):
            return "" if part.cells == [] else "real" if part.leaning > 0 else "board"
        if isinstance(part, Count):
            return "count" * bool(part.rank)
        return "shot" * part.pairs[0].is_plain

    def is_whole(roles: Counter[str]) -> bool:
        has_boards = roles["real"] + roles["board"] > 1 and roles["real"] >= is_labelled
        return has_boards and roles["count"] > 0 < roles["shot"]

    roles = [*map(role, parts)]
    games, seen, left, is_labelled = [Parts()], Counter[str](), Counter(roles), "real" in roles
    first, last = next(filter(None, roles), None), None
    for part, its_role in zip(parts, roles, strict=True):
        # Shots under one heading stay together.
        run = part.heading if isinstance(part, Fired) else part
        if its_role == first and run is not last and is_whole(seen) and is_whole(left):
            games.append([])
            seen.clear()
        games[-1].append(part)
        seen[its_role], left[its_role], last = seen[its_role] + 1, left[its_role] - 1, run
    return games


def report_of(parts: Parts, sheet: Sheet, asked: Settings) -> WrittenReport:
    settings, notes = asked.over(sheet.said), list[Message]()
    one, other = two_boards([part for part in parts if isinstance(part, Shown)])
    for name, board in (("real", one), ("guess", other)):
        with located(Message(f"heading.{name}")):
            if board and isinstance(board.cells, InputError):
                raise board.cells
            settings = settings.over(Settings(grid=board.grid if board else None))
    count, grid = count_in([p for p in parts if isinstance(p, Count)]), settings.grid_or_default
    fired = [part for part in parts if isinstance(part, Fired)]
    shots = shots_in(lines := history_in(fired, count), sheet, grid, lenient=True)
    if one and other and not sheet.stamped:
        real, guess = vouched(one, other, shots, settings, notes)
    else:
        real, guess = (board and board_as(board, grid) for board in (one, other))
    spare = [part.line for part in parts if isinstance(part, Shown) and part not in (one, other)]
    lines = lines and completed(lines, fired, sheet.prose + spare, count, notes)
    shots = shots_in(lines, sheet, grid, lenient=True)
    if real is not None and not sheet.stamped and wrong_shots(real, shots, settings) >= DOUBT:
        # So many may be our own misreading.
        refuse([each.line for each in lines if not all(pair.is_plain for pair in each.pairs)])
        check_ports(real, shots, settings)
        if not asked.over(sheet.said).grid and grid != USUAL and max(dict(shots)) in USUAL.ports:
            raise bad_input("other_size", size=grid)
    history = shots if lines or count == 0 else None
    return WrittenReport(real, guess, count, history, settings, notes + sheet.notes(settings))


def refuse(lines: list[Line]) -> None:
    if lines:
        raise min(lines).refused(bad_input("shot_text", text=min(lines).shown))


def may_be_shot(line: Line, forms: set[str]) -> bool:
    """A prompt's last answer is 0, to stop, and a score is no shot."""
    values = values_of(line.data)
    is_like = form_of(line.data) in forms or any(value.has(*OUTCOMES, *EXITS) for value in values)
    is_score = any(value.has("balls", "tally", "out_of") for value in values)
    return is_like and not is_score and any(v.number for v in values) and values[-1].number != 0


def completed(
    history: list[Fired],
    fired: list[Fired],
    unused: list[Line],
    count: int | None,
    notes: list[Message],
) -> list[Fired]:
    """A line among the shots that we cannot read must not pass for a student's mistake."""
    span = range(history[0].line.number - 2, history[-1].line.number + 3)
    taken, forms = {each.line for each in history}, {each.form for each in history}
    skipped = [each.line for each in fired if each.line.number in span and each.line not in taken]
    notes += [line.note("skipped") for line in skipped]
    if count is not None and count <= len(ports_in(history)):
        return history
    unread = [u for u in skipped + unused if u.number in span and may_be_shot(u, forms)]
    # If no ray is said to be absorbed, one ending that we do not know is taken to say so.
    ends = {re.split(r"\d", line.data)[-1].strip(" :=>→|;,.") for line in unread}
    outcomes = [pair.second for each in history for pair in each.pairs]
    has_absorbed = any(value.has("absorbed") or value.number in LEGEND for value in outcomes)
    if len(ends) != 1 or (ends == {""} and not history[0].heading.columns) or has_absorbed:
        refuse(unread)
        return history
    notes.append(Message("assumed.absorbed", words=ends.pop()[:50]))
    for line in unread:
        port = [value for value in values_of(line.data) if value.number][-1]
        history.append(history[0]._replace(line=line, pairs=[Pair(port, ABSORBED)]))
    return sorted(history, key=lambda each: each.line.number)


def two_boards(boards: list[Shown]) -> tuple[Shown | None, Shown | None]:
    """The real board and the guess, by their headings, or else in the exercise's order."""

    def merit(board: Shown) -> tuple[object, ...]:
        # A grid with no ball may be the box as it is shown before the game. A damaged grid may be
        # a picture, whereas a damaged line spoils the list that it is in.
        is_drawn, is_sound = board.grid is not None, isinstance(board.cells, list)
        return board.cells != [], abs(board.leaning), is_drawn, is_sound == is_drawn, board.line

    def balls(board: Shown) -> list[Cell]:
        return sorted(cell for cell, _ in board.cells) if isinstance(board.cells, list) else []

    # A list under a grid only repeats it.
    boards = boards[:1] + [b for a, b in pairwise(boards) if b.grid or b.leaning or not a.grid]
    real = max((board for board in boards if board.leaning > 0), key=merit, default=None)
    guess = max((board for board in boards if board.leaning < 0), key=merit, default=None)
    for other in (board for board in boards if board.leaning == 2):
        if real and other.grid == real.grid and [] != balls(other) != balls(real) != []:
            raise real.line.refused(bad_input("two_reals", line=other.line.number))
    rest = [b for b in boards if abs(b.leaning) < 2 and b is not real and b is not guess]
    best = {*map(id, sorted(rest, key=merit)[::-1][: (not real) + (not guess)])}
    spare = (board for board in rest if id(board) in best)
    return real or next(spare, None), guess or next(spare, None)


def count_in(counts: list[Count]) -> int | None:
    """The one that is most plainly given. Of a count that runs on through a game, the last."""
    top = max((count.rank for count in counts), default=0)
    final = {count.form: count for count in counts if count.rank == top}
    found = [*{count.rays: count for count in final.values()}.values()]
    if found[1:] and top:
        raise found[0].line.refused(bad_input("two_counts", line=found[1].line.number))
    return found[0].rays if len(found) == 1 else None


def ports_in(lines: list[Fired]) -> list[int | None]:
    return [pair.first.number for line in lines for pair in line.pairs]


def of_usual_forms(lines: list[Fired]) -> list[Fired]:
    """Those that start as several do, and any other among them whose words make it a shot."""
    votes = Counter[str]()
    for line in lines:
        votes[line.form] += sum(1 + pair.is_plain + 2 * pair.speaks for pair in line.pairs)
    enough = min(8, max(votes.values(), default=0))
    kept = {
        f.line for f in lines if votes[f.form] >= enough and not f.pairs[-1].second.has("balls")
    }
    span = range(min(kept).number, max(kept).number) if kept else ()
    return [f for f in lines if f.line in kept or (f.line.number in span and f.pairs[0].speaks)]


def history_in(lines: list[Fired], count: int | None) -> list[Fired]:
    """A dialogue may show each shot as it is fired, and then all of them again.

    So the history is the last long run under a heading, or else that echo, or else all the lines.
    """
    runs = [[*run] for _, run in groupby(lines, lambda line: id(line.heading))]
    least = max([2, *(len(ports_in(run)) * 2 // 3 for run in runs)])
    headed = [run for run in runs if run[0].heading.over == "shots"]
    headed = [run for run in headed if len(ports_in(run)) >= least][-1:]
    half = len(usual := of_usual_forms(lines)) // 2
    echo = [usual[half:]] * (half > 2 and ports_in(usual[:half]) == ports_in(usual[half:]))
    readings = [*map(of_usual_forms, headed), *echo, usual, *headed, lines]
    return next((reading for reading in readings if len(ports_in(reading)) == count), readings[0])


def shots_in(lines: list[Fired], sheet: Sheet, grid: Grid, lenient: bool = False) -> list[Shot]:
    shots = []
    for line, pairs, *_ in lines:
        try:
            shots += [shot_of(pair, line, grid, sheet.legend, lenient) for pair in pairs]
        except InputError as error:
            raise line.refused(error) from None
    return shots


def wrong_shots(board: Board, shots: Sequence[Shot], settings: Settings) -> int:
    grid, rules = settings.grid_or_default, settings.rules_or_default
    return sum(follow(grid, rules, board, port).outcome != outcome for port, outcome in set(shots))


def board_as(shown: Shown, grid: Grid, from_zero: bool = False, swapped: bool = False) -> Board:
    if isinstance(shown.cells, InputError):
        raise shown.cells
    # The exercise names a cell by its row and the port above it.
    above = {grid.port_at[0, column]: column for column in range(1, grid.columns + 1)}
    by_ports, board = all(cell[1] in above for cell, _ in shown.cells), set[Cell]()
    for (a, b), line in shown.cells:
        if not shown.grid:
            a, b = (a + from_zero, above[b] if by_ports else b + from_zero)[:: -1 if swapped else 1]
        try:
            board.add(grid.check_new_cell((a, b), board))
        except InputError as error:
            raise line.refused(error) from None
    return frozenset(board)


def vouched(
    real: Shown, guess: Shown, shots: list[Shot], settings: Settings, notes: list[Message]
) -> tuple[Board | None, Board | None]:
    """Of the ways to read two boards, the plainest that the shots bear out."""
    grid, readings = settings.grid_or_default, []
    unsure = real.leaning * guess.leaning >= 0 and max(real.leaning, -guess.leaning) < 2
    listed = {False, not (real.grid and guess.grid)}
    for exchanged, from_zero, swapped in product({False, unsure}, listed, listed):
        with suppress(InputError):
            shown = (guess, real) if exchanged else (real, guess)
            one, other = (board_as(board, grid, from_zero, swapped) for board in shown)
            # In wrong shots. A single one is never enough to change how cells are read.
            doubt = exchanged / 2 + 1.5 * (from_zero or swapped) + swapped / 10
            doubt += min(DOUBT, wrong_shots(one, shots, settings)) if unsure or any(listed) else 0
            # No shot bears on the guess, but three balls do not fall on the real ones by chance.
            doubt -= 2 * (bool(real.grid) != bool(guess.grid) and len(one & other) > 2)
            readings.append((doubt, exchanged, from_zero, swapped, one, other))
    if not readings:
        return board_as(real, grid), board_as(guess, grid)
    _, exchanged, from_zero, swapped, one, other = min(readings)
    if unsure and one != other:
        line, side = (guess.line, "right") if exchanged else (real.line, "left")
        said = Message(f"assumed.{side}") if real.line == guess.line else ""
        notes.append(Message("assumed.real", line=line.number, side=said))
    notes += [Message("assumed.from_zero")] * from_zero
    notes += [Message("assumed.column_first")] * swapped
    return one, other


def check_ports(real: Board, shots: list[Shot], settings: Settings) -> None:
    """Shots that all fit once the ports are numbered otherwise are no mistakes in tracing."""
    grid, total = settings.grid_or_default, len(settings.grid_or_default.ports)
    corners = (0, grid.rows, total // 2, total // 2 + grid.rows) * (len(set(shots)) >= 2 * DOUBT)
    for corner, way, first in product(corners, (1, -1), (1, 0)):
        ours = {p: (corner + way * (p - first) - (way < 0)) % total + 1 for p in grid.ports}
        renumbered = ((ours[port], outcome and ours[outcome]) for port, outcome in set(shots))
        if not any(wrong_shots(real, [shot], settings) for shot in renumbered):
            raise bad_input("other_ports", side=side_of(ours[1], grid))
