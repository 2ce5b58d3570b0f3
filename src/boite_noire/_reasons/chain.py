"""Argue the certain cells, always by the easiest step that settles a new one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from boite_noire._base.time_limit import check_time
from boite_noire._box.grid import Board
from boite_noire._deduction.candidates import Deduced
from boite_noire._reasons.desk import Desk
from boite_noire._reasons.known import NOTHING, Known, cells_of
from boite_noire._reasons.one_ray import counting, few_ways, one_way, way_in, wrong_turn
from boite_noire._reasons.several_rays import long_hard_steps, one_ray_hard_steps, short_hard_steps
from boite_noire._reasons.steps import Level, Step, Technique

FEW_BOARDS = 8

FINDERS: dict[Level, list[Callable[[Desk], Iterable[Step]]]] = {
    Level.EASY: [counting, way_in, one_way],
    Level.MEDIUM: [few_ways, wrong_turn],
    Level.HARD: [one_ray_hard_steps, short_hard_steps, long_hard_steps],
}


def easiest(desk: Desk, hardest: Level, aim: int = 0) -> Step | None:
    """A step up to that level. With an `aim`, only one that settles one of those cells."""
    levels = list(Level)
    for level in levels[: levels.index(hardest) + 1]:
        for find in FINDERS[level]:
            if steps := [step for step in find(desk) if not aim or step.found.cells & aim]:
                return min(steps, key=lambda step: step.cost)
    return None


def short_steps(desk: Desk, hardest: Level = Level.HARD, aim: int = 0) -> Iterator[Step]:
    """Until the certain cells are settled, or no technique up to that level settles more.

    A step that settles a cell of the `aim` goes ahead of easier ones, unless it is a hard one.
    """
    while desk.wanted.cells:
        check_time()
        direct = easiest(desk, Level.MEDIUM, aim) if aim else None
        if (step := direct or easiest(desk, hardest)) is None:
            return
        desk.known = desk.known.plus(step.found)
        yield step


def few_boards(position: Deduced) -> tuple[Board, ...]:
    """Every board that fits, or none if they are too many to look at."""
    few = position.exact and position.count <= FEW_BOARDS
    return tuple(sorted(position.boards(FEW_BOARDS), key=sorted)) if few else ()


def desk_at(position: Deduced, granted: Known = NOTHING) -> Desk:
    return Desk(position.box, position.shots, Known.of(position.certain()), granted)


def unargued(position: Deduced, desk: Desk) -> Step:
    """The certain cells that no short step settles."""
    step = desk.step(Technique.BOARDS_LEFT, desk.wanted)
    return replace(step, about=position.shots, boards=few_boards(position))


def steps_of(position: Deduced, granted: Known = NOTHING) -> Iterator[Step]:
    """Together they settle every cell that is proven certain, except those taken for `granted`."""
    yield from short_steps(desk := desk_at(position, granted))
    if desk.wanted.cells:
        yield unargued(position, desk)


class Rest(NamedTuple):
    """What no step can settle."""

    certain: Known
    placed: Board
    boards: tuple[Board, ...]
    """Every board that fits, if they are few."""
    settled: bool
    """No ray can tell the boards apart."""


def rest_of(position: Deduced) -> Rest:
    certain = Known.of(position.certain())
    placed = frozenset(cells_of(position.box.grid, certain.balls))
    return Rest(certain, placed, few_boards(position), not position.evident_ports)


class Explanation(NamedTuple):
    steps: list[Step]
    rest: Rest


def explain(position: Deduced) -> Explanation:
    return Explanation(list(steps_of(position)), rest_of(position))
