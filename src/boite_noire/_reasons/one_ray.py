"""The easy and medium techniques, which count the balls or look at one ray."""

from collections.abc import Iterator
from functools import lru_cache

from boite_noire._box.box import Box
from boite_noire._box.grid import Shot
from boite_noire._deduction.maze import Fork, maze_of
from boite_noire._reasons.any_number import are_all_ways
from boite_noire._reasons.desk import Desk
from boite_noire._reasons.known import Known, shared
from boite_noire._reasons.steps import Case, Step, Technique, Ways
from boite_noire._reasons.ways import (
    GLANCE,
    directions,
    evident_fates,
    forced_stretch,
    free_ways,
    moves_of,
)

FEW_WAYS, FEW_PLACES = 4, 12
"""The ways that a reader is asked to compare; more, if each is only a place for one ball."""
MOST_SUPPOSITIONS = 6


def counting(desk: Desk) -> Iterator[Step]:
    unknown, placed = desk.everywhere & ~desk.known.cells, desk.known.balls.bit_count()
    if placed == desk.most:
        yield desk.step(Technique.ALL_PLACED, Known(empty=unknown))
    elif placed + unknown.bit_count() == desk.box.counts[0]:
        yield desk.step(Technique.LAST_CELLS, Known(balls=unknown))


@lru_cache(maxsize=512)
def at_entry(box: Box, shot: Shot) -> Known:
    """What every first move needs that does not end the ray otherwise than it ended."""
    moves = moves_of(box.rules, box.grid)
    maze = moves.maze
    return shared(
        Known(balls, empty)
        for balls, empty, then in moves[maze.start(shot[0])]
        if then > maze.reflected or then in maze.ends(*shot)
    )


@lru_cache(maxsize=512)
def at_exit(box: Box, shot: Shot) -> Known:
    entry, outcome = shot
    if outcome is None or outcome == entry:
        return Known()
    if box.rules.reversible:
        return at_entry(box, (outcome, entry))

    def leaves(fork: Fork) -> bool:
        return fork == outcome if isinstance(fork, int) else leaves(fork[1]) or leaves(fork[2])

    moves, forks = moves_of(box.rules, box.grid), maze_of(box.rules, box.grid).forks
    last = (move for place, fork in forks.items() if leaves(fork) for move in moves[place])
    return shared(Known(balls, empty) for balls, empty, then in last if then == outcome)


def way_in(desk: Desk) -> Iterator[Step]:
    """They cost the same, so they are told in the order fired."""
    for shot in desk.shots:
        found = at_entry(desk.box, shot).plus(at_exit(desk.box, shot)).beyond(desk.known)
        if found.cells:
            yield desk.step(Technique.WAY_IN, found, shot)


def one_way(desk: Desk) -> Iterator[Step]:
    for shot in list(desk.shots):
        if not forced_stretch(desk.box, shot[0], desk.known)[1]:
            desk.shots.remove(shot)
            continue
        ways = free_ways(desk.box, shot, desk.known, 1, 4 * GLANCE)
        if ways and (found := ways[0].beyond(desk.known)).cells:
            effort = 8 * found.balls.bit_count() ** 2
            yield desk.step(Technique.ONE_WAY, found, shot, (Case(ways[0]),), effort)


def are_few(ways: list[Known], known: Known) -> bool:
    one_ball_each = all(way.beyond(known).balls.bit_count() <= 1 for way in ways)
    return len(ways) <= (FEW_PLACES if one_ball_each else FEW_WAYS)


def few_ways(desk: Desk) -> Iterator[Step]:
    for shot in desk.shots:
        ways = desk.ways(shot, FEW_PLACES)
        if ways and are_few(ways, desk.known) and (found := desk.in_common(ways)).cells:
            technique = Technique.EVERY_WAY if len(ways) > 1 else Technique.FEW_BALLS
            if len(ways) == 1 and are_all_ways(desk.box, shot, desk.known, ways):
                technique = Technique.ONE_WAY
            yield desk.step(technique, found, shot, tuple(map(Case, ways)), len(ways))


def wrong_turn(desk: Desk) -> Iterator[Step]:
    """Follow a ray from either end, for as long as a ball in its way would plainly be wrong."""
    for shot in desk.shots:
        known, cases = desk.known, list[Case]()
        while len(cases) < MOST_SUPPOSITIONS and (fact := next_on_the_way(desk, shot, known)):
            cases.append(Case(known.plus(fact.opposite), Ways(shot)))
            known = known.plus(fact)
        if cases:
            found = known.beyond(desk.known)
            yield desk.step(Technique.WRONG_TURN, found, None, tuple(cases), 1)


def next_on_the_way(desk: Desk, shot: Shot, known: Known) -> Known | None:
    box = desk.box
    for port, _ in directions(box, shot):
        for fact in desk.certain.among(forced_stretch(box, port, known)[1]).one_by_one():
            if evident_fates(box, shot, known.plus(fact.opposite), box.grid.area):
                return fact
    return None
