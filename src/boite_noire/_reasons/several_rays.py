"""The hard techniques: a way or a supposition is ruled out by what it would do to some ray."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import combinations
from math import inf
from operator import or_

from boite_noire._box.grid import Shot
from boite_noire._reasons.desk import SHORT_EFFORT, Desk
from boite_noire._reasons.failures import failure_of
from boite_noire._reasons.known import Known
from boite_noire._reasons.one_ray import are_few
from boite_noire._reasons.steps import (
    SETTING_OUT,
    Case,
    Step,
    Technique,
    Ways,
    blocked_in,
    has_long_list,
    left_standing,
    worth,
)
from boite_noire._reasons.ways import WayFinder, directions, evident_fates, forced_stretch

MOST_FOR_ONE_EMPTY = 30
"""The effort that one empty cell is worth."""
ONE_RAY_EFFORT = 14
"""Within it, an argument from one ray is easier than any from several."""
BLOCKING = 4_000
"""Moves spent on whether one ray has any way."""
WORK = 1_500
"""Moves spent on finding one step, for each unit of effort that it may take."""


class OutOfWorkError(Exception):
    pass


def needs_trust(step: Step) -> bool:
    """Whether some part of it is too large to be shown in full. Such a step is a last resort."""
    failures = (failure_of(step.box, shot, known) for shot, known in blocked_in(step.cases))
    return has_long_list(step.cases, step.before) or any(f.detours is None for f in failures)


def one_ray_hard_steps(desk: Desk) -> Iterable[Step]:
    return HardSteps(desk, min(ONE_RAY_EFFORT, desk.most_effort)).of_one_ray()


def short_hard_steps(desk: Desk) -> Iterable[Step]:
    return HardSteps(desk, min(SHORT_EFFORT, desk.most_effort)).of_any_kind()


def long_hard_steps(desk: Desk) -> Iterable[Step]:
    return (
        HardSteps(desk, desk.most_effort).of_any_kind() if desk.most_effort > SHORT_EFFORT else ()
    )


class HardSteps:
    """Each step that it finds costs no more than those before, so the search soon narrows."""

    def __init__(self, desk: Desk, most_effort: int) -> None:
        self.desk, self.known, self._most_effort = desk, desk.known, most_effort
        self._cost, self._work = inf, WORK * most_effort
        self._blocked: dict[tuple[Shot, Known], bool] = {}
        self._ways: dict[tuple[Shot, Known], tuple[int, list[Known] | None]] = {}
        listed = {shot: desk.ways(shot, 3 * most_effort) for shot in desk.shots}
        self.listed = {shot: ways for shot, ways in listed.items() if ways}

    def of_one_ray(self) -> Iterator[Step]:
        return self.found_by(self.many_ways, self.dead_ends)

    def of_any_kind(self) -> Iterator[Step]:
        several = self.cross_checks, self.together, self.suppositions
        return self.found_by(self.many_ways, self.dead_ends, *several)

    def found_by(self, *finders: Callable[[], Iterator[Step]]) -> Iterator[Step]:
        with suppress(OutOfWorkError):
            for find in finders:
                for step in find():
                    if step.effort <= self.limit(step.found):
                        yield from self.weighed(step)

    def weighed(self, step: Step) -> Iterator[Step]:
        if needs_trust(step):
            step = replace(step, effort=step.effort + self._most_effort)
            if self._most_effort <= SHORT_EFFORT or step.cost > self._cost:
                return
        self._cost = step.cost
        yield step

    def limit(self, found: Known) -> int:
        """The effort beyond which a step that settles these cells is of no interest."""
        most = inf if worth(found) > 1 else MOST_FOR_ONE_EMPTY
        return int(min(most, self._most_effort, self._cost * worth(found) - SETTING_OUT))

    def spend(self, search: WayFinder) -> None:
        self._work -= search.work + 10
        if self._work < 0:
            raise OutOfWorkError

    def is_blocked(self, shot: Shot, known: Known) -> bool:
        if (shot, known) not in self._blocked:
            search = self.desk.search(shot).given(known)
            self._blocked[shot, known] = search.is_blocked(BLOCKING)
            self.spend(search)
        return self._blocked[shot, known]

    def ways(self, shot: Shot, known: Known, most: int) -> list[Known] | None:
        tried, ways = self._ways.get((shot, known), (-1, None))
        if ways is None and tried < most:
            search = self.desk.search(shot).given(known)
            self._ways[shot, known] = _, ways = most, search.ways(most, BLOCKING)
            self.spend(search)
        return None if ways is None or len(ways) > most else ways

    def effort(self, case: Case) -> int:
        """One to read it. A blocked ray is quickly checked if it just goes elsewhere."""
        if case.then is None:
            return 1
        shot, cases = case.then
        desk, left = self.desk, self.desk.left(case.known)
        if cases:
            return 2 + min(left, 2) + sum(map(self.effort, cases))
        if not left or evident_fates(desk.box, shot, case.known, desk.most):
            return 2
        return 2 + 2 * left

    def many_ways(self) -> Iterator[Step]:
        for shot, ways in self.listed.items():
            if (found := self.desk.in_common(ways)).cells:
                cases = tuple(map(Case, ways))
                yield self.desk.step(Technique.MANY_WAYS, found, shot, cases, 2 + len(ways))

    def dead_ends(self) -> Iterator[Step]:
        """A ray has no way at all if a cell that decides its next move is otherwise."""
        desk = self.desk
        for shot in desk.shots:
            ports = (port for port, _ in directions(desk.box, shot))
            ahead = reduce(or_, (forced_stretch(desk.box, p, self.known)[1] for p in ports))
            cases = tuple(
                Case(known, Ways(shot))
                for fact in desk.wanted.among(ahead).one_by_one()
                if self.is_blocked(shot, known := self.known.plus(fact.opposite))
            )
            if cases:
                supposed = reduce(Known.plus, (case.known for case in cases)).beyond(self.known)
                effort = sum(map(self.effort, cases))
                yield desk.step(Technique.DEAD_END, supposed.opposite, None, cases, effort)

    def cross_checks(self) -> Iterator[Step]:
        """Some ways of one ray would block one or two others, and the rest agree."""
        for shot, ways in sorted(self.listed.items(), key=lambda item: len(item[1])):
            if 2 * len(ways) - 4 > self.limit(self.desk.wanted):
                return
            others = [other for other in self.desk.shots if other != shot]
            spoiled = {o: {way for way in ways if self.is_blocked(o, way)} for o in others}
            for few in up_to_two([other for other in others if spoiled[other]]):
                kept = [way for way in ways if not any(way in spoiled[other] for other in few)]
                if are_few(kept, self.known) and (found := self.desk.in_common(kept)).cells:
                    cases = tuple(self.tried_on(few, way) or Case(way) for way in ways)
                    effort = len(few) + sum(map(self.effort, cases))
                    yield self.desk.step(Technique.CROSS_CHECK, found, shot, cases, effort)

    def tried_on(self, shots: tuple[Shot, ...], known: Known) -> Case | None:
        """The case with its plainest objection, if it blocks one of these rays."""
        cases = [Case(known, Ways(shot)) for shot in shots if self.is_blocked(shot, known)]
        return min(cases, key=self.effort) if len(cases) > 1 else next(iter(cases), None)

    def together(self) -> Iterator[Step]:
        """Follow up each way of one ray with those of a second, and maybe of a third."""
        shots = sorted(self.desk.shots, key=lambda shot: len(self.listed.get(shot, range(9999))))
        pairs = []
        for first, second in combinations(shots, 2):
            ways = tuple(map(Case, self.listed.get(first, ())))
            if ways and (cases := self.followed_up(ways, second)):
                pairs.append((first, second, cases))
                yield from self.agreed(first, cases)
        for first, second, cases in sorted(pairs, key=lambda pair: len(left_standing(pair[2]))):
            for third in shots[shots.index(second) + 1 :]:
                if longer := self.followed_up(cases, third):
                    yield from self.agreed(first, longer)

    def followed_up(self, cases: tuple[Case, ...], shot: Shot) -> tuple[Case, ...] | None:
        """With this ray's ways under each case that stands; None if that gets too long."""
        room = self.limit(self.desk.wanted) - 2 * len(cases)

        def follow(case: Case) -> Case:
            nonlocal room
            if case.then:
                return Case(case.known, Ways(case.then.shot, tuple(map(follow, case.then.cases))))
            ways = self.ways(shot, case.known, room) if room > 0 else None
            room = 0 if ways is None else room - max(1, len(ways))
            return Case(case.known, Ways(shot, tuple(map(Case, ways or ()))))

        longer = tuple(map(follow, cases))
        return longer if room > 0 else None

    def agreed(self, shot: Shot, cases: tuple[Case, ...]) -> Iterator[Step]:
        """The step, if the cases that stand agree on something; with no needless follow-up."""
        desk, found = self.desk, self.desk.in_common(left_standing(cases))

        def trimmed(case: Case) -> Case:
            if case.then is None or not found.beyond(desk.filled(case.known)).cells:
                return Case(case.known)
            return Case(case.known, Ways(case.then.shot, tuple(map(trimmed, case.then.cases))))

        if found.cells:
            cases = tuple(map(trimmed, cases))
            yield desk.step(
                Technique.TOGETHER, found, shot, cases, 3 + sum(map(self.effort, cases))
            )

    def suppositions(self) -> Iterator[Step]:
        """If a cell were otherwise, every way of one ray would block one or two others."""
        openings = [
            (len(ways), fact, shot, ways)
            for fact in self.desk.wanted.one_by_one()
            if (most := (self.limit(fact) - 4) // 2) > 0
            for shot in self.desk.shots
            if (ways := self.ways(shot, self.known.plus(fact.opposite), most))
        ]
        openings.sort(key=lambda opening: opening[0] / worth(opening[1]))
        for deep in (False, True):
            for _, fact, shot, ways in openings:
                if 2 * len(ways) + 4 * deep + 4 > self.limit(fact):
                    continue
                for few in up_to_two([other for other in self.desk.shots if other != shot]):
                    if cases := self.ruled_out(ways, few, deep and len(few) == 2):
                        case = Case(self.known.plus(fact.opposite), Ways(shot, cases))
                        effort = len(few) + self.effort(case)
                        yield self.desk.step(Technique.SUPPOSE, fact, None, (case,), effort)

    def ruled_out(
        self, ways: list[Known], shots: tuple[Shot, ...], deep: bool
    ) -> tuple[Case, ...] | None:
        """An objection to every way. If `deep`, it may be that two rays cannot both get through."""
        cases = []
        for way in ways:
            case = self.tried_on(shots, way) or (self.tried_on_both(shots, way) if deep else None)
            if case is None:
                return None
            cases.append(case)
        return tuple(cases)

    def tried_on_both(self, shots: tuple[Shot, ...], known: Known) -> Case | None:
        lists = [(self.ways(shot, known, MOST_FOR_ONE_EMPTY // 2), shot) for shot in shots]
        ways, shot = min(lists, key=lambda pair: len(pair[0]) if pair[0] else inf)
        cases = ways and self.ruled_out(ways, tuple(s for s in shots if s != shot), deep=False)
        return Case(known, Ways(shot, cases)) if cases else None


def up_to_two(shots: list[Shot]) -> list[tuple[Shot, ...]]:
    return [*combinations(shots, 1), *combinations(shots, 2)]
