"""Where a ray goes wrong in a case that leaves it no way: every line that it can still take."""

from functools import lru_cache
from typing import NamedTuple

from boite_noire._box.box import Box
from boite_noire._box.grid import Cell, Shot
from boite_noire._box.rules import Action, Spot
from boite_noire._box.tracer import Ray
from boite_noire._reasons.known import Known
from boite_noire._reasons.ways import WayFinder, balls_left, directions, ray_among

MOST_DETOURS = 7
"""More lines than these cannot be checked by eye."""
FEW_DETOURS = 2
"""With no more than these, an argument is not worth shortening by the number of balls."""
RUNS, EFFORT = 200, 2_000


class Failure(NamedTuple):
    plain: Ray
    """With no further ball. Where paths can be reversed, it may start at the shot's exit."""
    detours: tuple[Ray, ...] | None
    """Further balls can only stop the ray on these lines or the plain one. None if too many."""
    counted: bool
    """That holds only because few balls are left."""


@lru_cache(maxsize=1024)
def failure_of(box: Box, shot: Shot, known: Known) -> Failure:
    free, counted = (narrowest(box, shot, known, most) for most in (box.grid.area, box.counts[-1]))
    few = 1 + FEW_DETOURS if balls_left(box, known) else 1
    if free and len(free) <= max(len(counted or ()), few):
        return Failure(free[0], tuple(free[1:]), counted=False)
    if counted:
        return Failure(counted[0], tuple(counted[1:]), counted=True)
    return Failure(ray_among(box, known, shot[0]), None, counted=True)


def narrowest(box: Box, shot: Shot, known: Known, most: int) -> list[Ray] | None:
    """The lines from the end of the ray that has fewer, the plain one first."""
    both = (lines_from(box, direction, known, most) for direction in directions(box, shot))
    return min(filter(None, both), key=len, default=None)


def lines_from(box: Box, shot: Shot, known: Known, most: int) -> list[Ray] | None:
    """None if they are too many, or if the ray can reach its outcome with `most` balls."""
    port, outcome = shot
    finder = WayFinder.of(box, shot, known, most, any_end=True)
    if not finder.finishes(RUNS, EFFORT) or outcome in finder.outcomes(port):
        return None
    arrived = (ray_among(box, way, port) for way in finder.arrivals())
    rays = {squares_of(ray): ray for ray in sorted(arrived, key=oddness, reverse=True)}
    plain = ray_among(box, known, port)
    cut_short = {squares[:end] for squares in rays for end in range(len(squares))}
    cut_short.add(squares_of(plain))
    detours = [rays[squares] for squares in sorted(rays) if squares not in cut_short]
    return [plain, *detours] if len(detours) <= MOST_DETOURS else None


def oddness(ray: Ray) -> tuple[int, int]:
    """A line is shown with its plainest cause: few balls, and those ahead of the ray."""
    behind = (
        Spot.BEHIND_LEFT.seen_from(visit.cell, visit.heading) in visit.balls
        or Spot.BEHIND_RIGHT.seen_from(visit.cell, visit.heading) in visit.balls
        for visit in ray.turns
    )
    return len(ray.acting_balls), sum(behind)


def squares_of(ray: Ray) -> tuple[Cell, ...]:
    """Those that it visits, and the one that it goes on to if it comes out."""
    last, squares = ray.steps[-1], tuple(visit.cell for visit in ray.steps)
    if last.action in (Action.ABSORB, Action.REFLECT):
        return squares
    return *squares, Spot.AHEAD.seen_from(last.cell, last.action.steer(last.heading))
