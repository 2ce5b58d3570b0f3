"""A finished game, ray by ray, beside what the solver would have done."""

from collections.abc import Callable
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._base.time_limit import announce
from boite_noire._box.grid import Outcome, Shot, Shots
from boite_noire._game.coach import Coach
from boite_noire._solver.loop import Solver, played


class RayReview(NamedTuple):
    shot: Shot
    before: tuple[int, bool]
    """The boards that fitted, and whether that figure is exact."""
    after: tuple[int, bool]
    best: int | None
    """The solver's choice there; None if no ray was needed."""
    saving: float
    """The rays that its choice was expected to save, in the whole game."""
    exact: bool


class Review(NamedTuple):
    rays: list[RayReview]
    settled: int | None
    """The number of rays after which no other could teach anything, if it came to that."""
    par: int
    """The rays that the solver fires on the same board."""
    par_points: int
    """What those rays would score."""


def points_for(shots: Shots) -> int:
    return sum(1 if outcome in (None, port) else 2 for port, outcome in shots)


def saving_of(coach: Coach, shots: Shots, port: int, brisk: bool = False) -> tuple[float, bool]:
    # Loaded here so that firing a ray does not wait for NumPy.
    from boite_noire._strategies.lookahead import compared

    best, position = coach.advice(shots), coach.position(shots)
    if best is None or port not in position.open_ports:
        return 1.0, port in position.closed_ports
    if port == best:
        return 0.0, True
    own, advised = compared(position, [port, best], brisk)
    # A playout can flatter a ray that the deeper search behind the advice turned down.
    return max(0.0, own.mean - advised.mean), own.exact


def review_of(
    coach: Coach, shots: Shots, given: int, fire: Callable[[int], Outcome], brisk: bool = False
) -> Review:
    """The first `given` shots are a puzzle's. They are not reviewed, and no figure counts them."""
    coach.box.require_searchable()
    rays = []
    for i, shot in enumerate(shots[given:], given):
        announce(Message("stage.review", ray=i + 1, rays=len(shots)), i / (len(shots) + 1))
        before, best = coach.count(shots[:i]), coach.advice(shots[:i])
        saving = saving_of(coach, shots[:i], shot[0], brisk)
        rays.append(RayReview(shot, before, coach.count(shots[: i + 1]), best, *saving))
    moments = range(given, len(shots) + 1)
    settled = next((i - given for i in moments if coach.advice(shots[:i]) is None), None)
    announce(Message("stage.par"), len(shots) / (len(shots) + 1))
    solver = Solver(coach.player, fire, coach.seed)
    solvers = played(coach.position(shots[:given]), solver).shots[given:]
    return Review(rays, settled, len(solvers), points_for(solvers))
