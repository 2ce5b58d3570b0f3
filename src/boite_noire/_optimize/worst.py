"""The fewest rays in the worst case; and among such trees, a low total."""

from collections.abc import Iterator
from itertools import count

from boite_noire._box.box import Box
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.dispatch import Dispatcher
from boite_noire._optimize.openings import Opening, Part, openings_of
from boite_noire._optimize.search import BestTree, Search, Stage
from boite_noire._optimize.tasks import (
    FIT,
    GREEDY,
    IMPROVE,
    NO_LIMIT,
    CodedShots,
    Effort,
    Result,
    Task,
)
from boite_noire._proof.record import ProofRecord

STAGES = [
    Stage(Effort(32, 8, 1, 6), 1, 0),
    Stage(Effort(32, 8, 1, 10), 3, 0),
    Stage(Effort(100, 16, 1, 14), 2, 0),
    Stage(Effort(300, 16, 2, 22), 1, 0),
    Stage(Effort(1000, 20, 2, 24), 2, 0),
    Stage(Effort(2000, 20, 3, 26), 2, 0),
    Stage(Effort(8000, 20, 3, 28), 2, 0),
]
BREADTHS = 6, 8, 10, 12, 14, 16, 20
"""At each stage, how many ports a group tries in the search for a shallower tree."""
LEAST_STAGES = 4
"""Done even after the proof, for the sake of the total."""
QUICK_BREADTH = 6


class WorstSearch(Search):
    objective = "worst"

    def __init__(self, box: Box, classes: Classes, dispatcher: Dispatcher) -> None:
        super().__init__(box, classes, dispatcher)
        self._all_openings = self.openings
        self._stages_begun = 0
        self._needs: dict[Part, dict[int, int]] = {}
        """The claims: for some parts, the rays that each line is proven to need."""
        for part in (opening.parts[0] for opening in self.openings if opening.parts):
            rays = next(n for n in count(1) if (len(box.grid.ports) + 1) ** n >= part.size)
            self._claim(part, 0, rays)

    def _claim(self, part: Part, line: int, rays: int) -> None:
        needs = self._needs.setdefault(part, dict.fromkeys(part.second_ports, 1))
        for port in needs.keys() & {line} if line else needs:
            needs[port] = max(needs[port], rays)

    def _needed(self, part: Part, line: int = 0) -> int:
        needs = self._needs.get(part, {})
        return needs.get(line, 1) if line else min(needs.values(), default=1)

    def _least(self, opening: Opening) -> int:
        return 1 + max(map(self._needed, opening.parts), default=0)

    def take_up(self, record: ProofRecord) -> None:
        for part in self.parts:
            for line, rays in record.bounds.get(part.path[0], {}).items():
                self._claim(part, line, rays)

    def update_bound(self) -> None:
        bounds = {}
        for opening in self._all_openings:
            # One part is enough to refute an opening; another stays only if a line has got further.
            hardest = max(opening.parts, key=self._needed, default=None)
            for part in opening.parts:
                needs = self._needs.get(part, {})
                if needs and (part is hardest or max(needs.values()) >= self._least(opening)):
                    bounds[part.path[0]] = needs.copy()
        self.publish(min(map(self._least, self._all_openings), default=0), bounds)

    @property
    def _worst(self) -> int:
        return min(self.rays, self.held.worst if self.held else NO_LIMIT)

    def is_over(self, stages_done: int) -> bool:
        return self._worst == self.lower_bound and stages_done >= LEAST_STAGES

    def merit(self, held: BestTree) -> tuple[int, ...]:
        return held.worst, held.total_rays

    def improve(self, number: int) -> None:
        breadth, worst = BREADTHS[number], self._worst
        self._stages_begun = number + 1
        while worst > self.lower_bound and self._fitting(worst - 1, breadth):
            worst -= 1
        # A narrow search may not even reach the depth of the first, greedy tree.
        if worst < self.rays and (ports := self._fitting(worst, breadth)):
            self._restart(worst, breadth, ports)
        if self.rays != NO_LIMIT:
            self.try_stage(STAGES[number])

    def proof_needs_a_stage(self) -> bool:
        """An earlier tree already gives a depth to aim at."""
        return self.earlier_tree is None

    def proof_steps(self) -> Iterator[None]:
        while self.lower_bound < self._worst:
            rays = self.lower_bound
            ports = [opening.port for opening in self._unrefuted(rays)]
            if ports:
                self._restart(rays, NO_LIMIT, ports)
            yield

    def _restart(self, rays: int, breadth: int, ports: list[int]) -> None:
        """Forget the totals of deeper trees, and go through the stages again."""
        self.rays, self.breadth = rays, breadth
        # Trees of limited depth are slow to measure, so the likeliest opening goes first.
        totals = self.dispatcher.values(
            [Task(IMPROVE, (), port, NO_LIMIT, GREEDY) for port in ports]
        )
        fresh = {opening.port: opening for opening in openings_of(self._box, self._classes)}
        self.openings = [fresh[port] for _, port in sorted(zip(totals, ports, strict=True))]
        for stage in STAGES[: max(1, self._stages_begun)]:
            self.try_stage(stage)

    def _fitting(self, rays: int, breadth: int) -> list[int]:
        """The first ports with which a narrow search finds a tree of this depth."""
        tasks = [Task(FIT, (), o.port, rays, Effort(breadth=breadth)) for o in self._all_openings]
        return [task.port for task in self._passing(tasks)]

    def _passing(self, tasks: list[Task]) -> list[Task]:
        """Those of these FIT tasks that find a tree."""
        return [
            task for task, fits in zip(tasks, self.dispatcher.values(tasks), strict=True) if fits
        ]

    def _unrefuted(self, rays: int) -> list[Opening]:
        """The openings that have a tree of this depth. If there is none, no tree has this depth."""
        waiting = {o: o.parts for o in self._all_openings if self._least(o) <= rays}
        fitting = []
        while True:
            fitting += [opening for opening, parts in waiting.items() if not parts]
            waiting = {opening: parts for opening, parts in waiting.items() if parts}
            if not waiting:
                return fitting
            # A narrow search clears most parts, and spares refuting their other lines.
            quick = Effort(breadth=QUICK_BREADTH)
            tasks = [Task(FIT, parts[0].path, 0, rays - 1, quick) for parts in waiting.values()]
            cleared = {task.path for task in self._passing(tasks)}
            hard = [parts[0] for parts in waiting.values() if parts[0].path not in cleared]
            cleared |= self._refute(hard, rays - 1)
            waiting = {o: parts[1:] for o, parts in waiting.items() if parts[0].path in cleared}

    def _refute(self, parts: list[Part], rays: int) -> set[CodedShots]:
        """Try every line of these parts. Returns those that fit; the other lines become claims."""
        lines = [(p, line) for p in parts for line in p.task_ports if self._needed(p, line) <= rays]
        fitting = set()

        def note(index: int, result: Result) -> None:
            part, line = lines[index]
            if result.value:
                fitting.add(part.path)
            else:
                self._claim(part, line, rays + 1)
                self.update_bound()

        self.dispatcher.run([Task(FIT, part.path, line, rays) for part, line in lines], note)
        return fitting
