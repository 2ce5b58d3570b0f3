"""The few steps that lead from where a player is to the next ball, or to a mistake."""

from dataclasses import replace
from functools import reduce
from itertools import groupby

from boite_noire._reasons.chain import easiest, short_steps
from boite_noire._reasons.desk import Desk
from boite_noire._reasons.known import Known
from boite_noire._reasons.steps import SETTING_OUT, Case, Level, Step, Technique, hardest_in

MOST_HARD_STEPS = 4
"""Looking further ahead would keep the player waiting."""
SLACK = 6
"""The effort that a hard step may gain, if an earlier step can then be left out."""


def route(desk: Desk, mistakes: int = 0) -> list[list[Step]]:
    """Each list is one hint. With nothing to aim at, the steps are simply the easiest.

    The aim is one of the cells that are `mistakes`, or else any ball.
    """
    aim, steps = mistakes or desk.wanted.balls, list[Step]()
    for step in short_steps(desk, aim=mistakes):
        steps.append(step)
        if step.found.cells & aim:
            return folded(pruned(desk, steps, aim))
        hard = sum(step.technique.level is Level.HARD for step in steps)
        if hard >= MOST_HARD_STEPS or (not aim and len(folded(steps)) > 1):
            break
    return folded(steps)


def pruned(desk: Desk, steps: list[Step], aim: int) -> list[Step]:
    """Leave out each step, from the last but one, unless the others then get harder to follow."""
    level = Level.EASY if hardest_in(steps) is Level.EASY else Level.MEDIUM
    for place in reversed(range(len(steps) - 1)):
        later = retold(desk, steps[place].before, steps[place + 1 :], aim, level)
        if later and burden(shorter := steps[:place] + later) <= burden(steps):
            steps = shorter
    return steps


def retold(desk: Desk, known: Known, steps: list[Step], aim: int, level: Level) -> list[Step]:
    """The same shots, argued from less. Empty if they no longer reach the aim."""
    told = []
    for old in steps:
        smaller = Desk(desk.box, old.shots, desk.certain, known, old.effort + SLACK)
        hardest = Level.HARD if old.technique.level is Level.HARD else level
        if step := easiest(smaller, hardest, aim if old is steps[-1] else old.found.cells):
            told.append(step)
            if step.found.cells & aim:
                return told
            known = known.plus(step.found)
    return []


def burden(steps: list[Step]) -> int:
    def size(cases: tuple[Case, ...]) -> int:
        return sum(1 + (1 + size(case.then.cases) if case.then else 0) for case in cases)

    return SETTING_OUT * len(folded(steps)) + sum(1 + size(step.cases) for step in steps)


def folded(steps: list[Step]) -> list[list[Step]]:
    """Routine steps that follow one another are one hint, and the ways in are even one step."""

    def kind(place: int) -> object:
        step = steps[place]
        if step.technique in (Technique.ONE_WAY, Technique.FEW_BALLS) and not step.found.balls:
            return Technique.ONE_WAY
        return Technique.WAY_IN if step.technique is Technique.WAY_IN else place

    def joined(one: Step, other: Step) -> Step:
        return replace(one, found=one.found.plus(other.found), about=one.about + other.about)

    runs = [[steps[place] for place in run] for _, run in groupby(range(len(steps)), kind)]
    return [[reduce(joined, run)] if run[0].technique is Technique.WAY_IN else run for run in runs]
