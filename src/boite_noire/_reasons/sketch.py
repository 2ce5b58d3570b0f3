"""What to draw beside a step's words, for the terminal, the page and the manual alike."""

from typing import NamedTuple

from boite_noire._box.grid import Board, Shots
from boite_noire._box.tracer import Ray, follow
from boite_noire._reasons.known import Known, cells_of
from boite_noire._reasons.steps import Case, Step, Technique, left_standing
from boite_noire._reasons.ways import evident_fates, forced_stretch
from boite_noire._reasons.wording import TOLD_IN_FULL


class Sketch(NamedTuple):
    old_balls: Board
    old_empty: Board
    balls: Board
    empty: Board
    maybe: Board
    """Balls that some case has, and that are not settled as balls."""
    shots: Shots
    """Those to point out."""
    possible: list[Ray]
    ruled_out: list[Ray]
    """One that is cut short stops where the known cells no longer decide its path."""
    listed: bool
    """The step's words have one point for each path, in order: first those that are ruled out."""

    @property
    def ports(self) -> set[int]:
        return {port for shot in self.shots for port in shot if port}


def sketch_of(step: Step) -> Sketch:
    box, cases = step.box, step.cases

    def cells(bits: int) -> Board:
        return frozenset(cells_of(box.grid, bits))

    def ray(port: int, known: Known) -> Ray:
        return follow(box.grid, box.rules, cells(known.balls), port)

    def astray(case: Case) -> Ray:
        shot = step.shots[0]
        if fates := evident_fates(box, shot, case.known, box.grid.area):
            return ray(fates[0][0], case.known)
        length = forced_stretch(box, shot[0], case.known)[0]
        return Ray(shot[0], None, ray(shot[0], case.known).steps[:length])

    if step.technique is Technique.SUPPOSE and cases[0].then:
        cases = cases[0].then.cases
    standing = [case for case in cases if left_standing((case,))]
    standing.sort(key=lambda case: case.then is None)
    failing = [case for case in cases if case not in standing]
    if len(cases) > TOLD_IN_FULL:
        failing = [] if standing else failing[:TOLD_IN_FULL]
    tried = step.technique in (Technique.WRONG_TURN, Technique.DEAD_END)
    wrong = (astray(case) if tried else ray(step.shots[0][0], case.known) for case in failing)
    used = (*left_standing(cases), *(case.known for case in failing))
    after = step.before.plus(step.found)
    shots = () if step.technique is Technique.BOARDS_LEFT else step.shots
    return Sketch(
        cells(step.before.balls),
        cells(step.before.empty),
        step.balls,
        step.empty,
        frozenset().union(*(cells(known.balls & ~after.balls) for known in used)),
        shots,
        [ray(shots[0][0], case.known) for case in standing if len(standing) <= TOLD_IN_FULL],
        [path for path in wrong if path.steps],
        not tried and 1 < len(cases) <= TOLD_IN_FULL,
    )
