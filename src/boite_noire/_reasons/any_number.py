"""Whether an argument would hold with any number of balls. Only if not does it mention them."""

from boite_noire._box.box import Box
from boite_noire._box.grid import Shot
from boite_noire._reasons.known import Known, shared
from boite_noire._reasons.steps import Case, Step, Technique, left_standing
from boite_noire._reasons.ways import WayFinder, free_ways

EFFORT = 3_000
"""Moves. An argument that would need more to do without the number is said to use it."""
BALLS_TOO_MANY, RUNS = 4, 60


def are_all_ways(box: Box, shot: Shot, known: Known, ways: list[Known]) -> bool:
    return free_ways(box, shot, known, len(ways), EFFORT) == ways


def roundabout(box: Box, shot: Shot, known: Known) -> Known | None:
    """A way that there are too few balls for, with as few as a short search can find."""
    for most in range(box.counts[-1] + 1, box.counts[-1] + 1 + BALLS_TOO_MANY):
        finder = WayFinder.of(box, shot, known, most)
        finder.finishes(RUNS, 5 * EFFORT)
        for way in finder.ways_so_far():
            if way.balls.bit_count() > box.counts[-1]:
                return way
    return None


def holds_anyway(box: Box, case: Case) -> bool:
    if case.then is None:
        return True
    shot, cases = case.then
    return are_all_ways(box, shot, case.known, [way for way, _ in cases]) and all(
        holds_anyway(box, below) for below in cases
    )


def takes_last_balls(step: Step) -> bool:
    """Some cell is empty only because a way leaves no ball for it."""
    standing = left_standing(step.cases)
    return bool(standing and step.found.beyond(shared(standing)).cells)


def uses_number(step: Step) -> bool:
    if step.technique in (Technique.WAY_IN, Technique.ONE_WAY, Technique.WRONG_TURN):
        return False
    if not step.cases or takes_last_balls(step):
        return True
    ways = [way for way, _ in step.cases]
    return not (
        all(are_all_ways(step.box, shot, step.before, ways) for shot in step.about)
        and all(holds_anyway(step.box, case) for case in step.cases)
    )
