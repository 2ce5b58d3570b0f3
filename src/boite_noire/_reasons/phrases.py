"""The pieces of a step's sentences: lists of cells, sets of balls, and what a ray does."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from boite_noire._base.language import Message
from boite_noire._box.grid import Cell, Shot, cell_name
from boite_noire._box.rules import Action
from boite_noire._box.tracer import Ray
from boite_noire._reasons.steps import MOST_SETS


def listed(items: Sequence[object], word: str = "and") -> object:
    """`a, b and c`, or `a, b or c`."""
    *others, last = items
    commas = [part for item in others for part in (", ", item)][1:]
    return Message(f"list.{word}", others=commas, last=last) if others else last


def named(cells: Iterable[Cell], word: str = "and") -> object:
    return listed([cell_name(cell) for cell in sorted(cells)], word)


def in_stretches(cells: Iterable[Cell]) -> list[object]:
    """Three or more in a line are named by their ends, along the rows or else the columns."""

    def along(axis: int) -> list[object]:
        ordered = sorted(cells, key=lambda cell: (cell[1 - axis], cell[axis]))
        pieces: list[object] = []
        for _, run in groupby(
            enumerate(ordered), lambda at: (at[1][1 - axis], at[1][axis] - at[0])
        ):
            names = [cell_name(cell) for _, cell in run]
            ends = Message("list.stretch", first=names[0], last=names[-1])
            pieces += [ends] if len(names) > 2 else names
        return pieces

    return min(along(1), along(0), key=len)


def choices(sets: Sequence[Sequence[Cell]]) -> object:
    """Each is the new balls of one way: `no new ball, a ball at A or B, or balls at C+D`.

    Too many sets are summed up by the cells that they use.
    """
    single = [cells[0] for cells in sets if len(cells) == 1]
    several = [cells for cells in sets if len(cells) > 1]
    kinds: list[object] = [] if all(sets) else [Message("balls.none")]
    if single:
        kinds.append(Message("balls.new", cells=named(single, "or"), n=1))
    sums = ["+".join(map(cell_name, cells)) for cells in several]
    if len(several) > MOST_SETS:
        least, most = min(map(len, several)), max(map(len, several))
        size = least if least == most else Message("list.stretch", first=least, last=most)
        used = in_stretches({cell for cells in several for cell in cells})
        kinds.append(Message("balls.sets_among", n=len(several), size=size, cells=listed(used)))
    elif several:
        names = listed(sums, "or") if len(sets) > 1 else named(several[0])
        kinds.append(Message("balls.new", cells=names, n=2))
    return listed(kinds, "else")


def ending(form: str, shot: Shot) -> Message:
    """`form` is the section of the catalogue that has the verb in the right tense."""
    entry, outcome = shot
    kind = "absorbed" if outcome is None else "reflected" if outcome == entry else "exit"
    return Message(f"{form}.{kind}", exit=outcome)


def story(ray: Ray, known: Iterable[Cell]) -> object:
    """Each turn and its cause, then the end. A ball is "a ball" only until it is known."""
    met = set(known)

    def cause(balls: tuple[Cell, ...]) -> Message:
        key = "balls.known" if met.issuperset(balls) else "balls.new"
        met.update(balls)
        return Message(key, cells=named(balls), n=len(balls))

    events = [
        Message("story.turn", cell=cell_name(step.cell), cause=cause(step.balls))
        for step in ray.turns
    ]
    last = ray.steps[-1]
    if last.action not in (Action.ABSORB, Action.REFLECT):
        return listed(events or [Message("story.through")], "then")
    if not events and len(ray.steps) > 1:
        events.append(Message("story.straight"))
    end = "story.absorbed" if last.action is Action.ABSORB else "story.reflected"
    return listed([*events, Message(end, cause=cause(last.balls))], "then")


def mishap(ray: Ray, supposed: Iterable[Cell]) -> object:
    """The first turn that a supposed ball causes, if there is one, and then the end."""

    def cause(balls: Sequence[Cell]) -> Message:
        return Message("balls.known", cells=named(balls), n=len(balls))

    culprits, last = set(supposed), ray.steps[-1]
    turns = [
        Message("story.turn", cell=cell_name(visit.cell), cause=cause(balls))
        for visit in ray.turns
        if (balls := [ball for ball in visit.balls if ball in culprits])
    ]
    key = {Action.ABSORB: "story.absorbed", Action.REFLECT: "story.reflected"}.get(last.action)
    end = Message(key, cause=cause(last.balls)) if key else Message("story.out", exit=ray.outcome)
    return listed([*turns[:1], end], "then")
