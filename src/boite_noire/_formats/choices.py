"""Which of a text's parts make a game, and which of them are its four parts."""

from collections import Counter
from itertools import groupby, pairwise

from boite_noire._base.errors import InputError, bad_input
from boite_noire._formats.parts import Count, Fired, Part, Shown


def games_in(parts: list[Part]) -> list[list[Part]]:
    """Games share a layout, so one starts where the first part of a whole game comes again."""

    def look(part: Part) -> object:
        return type(part), part.leaning if isinstance(part, Shown) else part.form

    def games_shown(part: Part) -> float:
        """A real grid stands for one game, and so do two grids if none is called real."""
        if not isinstance(part, Shown) or not part.cells:
            return 0
        return part.leaning > 0 if labelled else 0.5

    labelled = any(isinstance(part, Shown) and part.leaning > 0 for part in parts)
    looks = Counter(map(look, parts))
    first = next((look(part) for part in parts if looks[look(part)] > 1), None)
    games, seen, shown, left = [list[Part]()], Counter[type](), 0.0, sum(map(games_shown, parts))
    for part in parts:
        is_whole = shown >= 1 and seen[Shown] > 1 and seen[Fired] and seen[Count]
        if is_whole and left >= 1 and look(part) == first:
            games.append([])
            seen, shown = Counter(), 0
        games[-1].append(part)
        seen[type(part)] += 1
        shown, left = shown + games_shown(part), left - games_shown(part)
    return games


def two_boards(parts: list[Part]) -> tuple[Shown | None, Shown | None]:
    """The real board and the guess, by their headings, or else in the exercise's order."""

    def merit(board: Shown) -> tuple[object, ...]:
        # A grid with no ball may be the box as it is shown before the game. A damaged grid may be
        # a picture, whereas a damaged line spoils the list that it is in.
        is_drawn, is_sound = board.grid is not None, not isinstance(board.cells, InputError)
        return board.cells != [], abs(board.leaning), is_drawn, is_sound == is_drawn, board.line

    # A list under a grid only repeats it.
    boards = [
        part
        for above, part in pairwise([None, *parts])
        if isinstance(part, Shown)
        and (part.grid or part.leaning or not (isinstance(above, Shown) and above.grid))
    ]
    real = max((board for board in boards if board.leaning > 0), key=merit, default=None)
    guess = max((board for board in boards if board.leaning < 0), key=merit, default=None)
    for other in boards:
        if (
            real
            and other.leaning == 2
            and other.grid == real.grid
            and other.cells not in ([], real.cells)
            and not isinstance(real.cells, InputError)
        ):
            raise real.line.refused(bad_input("two_reals", line=other.line.number))
    rest = sorted(
        (b for b in boards if abs(b.leaning) < 2 and b is not real and b is not guess), key=merit
    )
    if not real and not guess and rest[1:]:
        return min(rest[-2:], key=lambda b: b.line), max(rest[:-3:-1], key=lambda b: b.line)
    return real or (rest.pop() if rest else None), guess or (rest.pop() if rest else None)


def count_in(parts: list[Part]) -> int | None:
    """The one that is most plainly given. Of a count that runs on through a game, the last."""
    counts = [part for part in parts if isinstance(part, Count)]
    top = max((count.rank for count in counts), default=0)
    final = {count.form or count.line: count for count in counts if count.rank == top}
    found = [*{count.rays: count for count in final.values()}.values()]
    if found[1:] and top:
        raise found[0].line.refused(bad_input("two_counts", line=found[1].line.number))
    return found[0].rays if len(found) == 1 else None


def ports_in(lines: list[Fired]) -> list[int]:
    """With 0 for a line that cannot be read."""
    shots = ([(0, 0)] if isinstance(line.shots, InputError) else line.shots for line in lines)
    return [port for each in shots for port, _ in each]


def by_form(lines: list[Fired]) -> tuple[list[Fired], list[Fired]]:
    """The lines of the usual form, or of another that comes again in known words; and the rest."""
    times, shots = Counter(line.form for line in lines), Counter[object]()
    for line in lines:
        shots[line.form] += len(ports_in([line]))
    usual = max(shots, key=shots.__getitem__)
    kept = {
        line.line for line in lines if line.form == usual or (line.sure and times[line.form] > 1)
    }
    return [line for line in lines if line.line in kept], [
        line for line in lines if line.line not in kept
    ]


def history_in(parts: list[Part], count: int | None) -> tuple[list[Fired], list[Fired]]:
    """The lines of the history, and those among them that are not of its form.

    A dialogue may show each shot as it is fired, and then all of them again. So the history is a
    last run or form of lines that has a heading or repeats the others, or else it is all of them.
    """
    if not (lines := [part for part in parts if isinstance(part, Fired)]):
        return [], []
    runs = [[*run] for _, run in groupby(lines, lambda line: line.run)]
    last_run = max(runs, key=lambda run: (len(ports_in(run)) > 1, run[0].headed, run[0].run))
    last_form = [line for line in last_run if line.form == last_run[-1].form]

    def repeats(summary: list[Fired]) -> bool:
        earlier = ports_in([line for line in lines if line.sure and line.line < summary[0].line])
        return set(earlier) <= set(ports_in(summary))

    readings = [by_form(last_run)] * (last_run[0].headed or repeats(last_run))
    readings += [(last_form, [])] * (
        len(last_form) > 2 and repeats(last_form) and len(last_form) <= 0.6 * len(last_run)
    )
    readings += [by_form(lines)]

    def misses(reading: tuple[list[Fired], list[Fired]]) -> int:
        usual, odd = map(len, map(ports_in, reading))
        return 0 if count is None else min(abs(usual - count), abs(usual + odd - count))

    return min(readings, key=misses)
