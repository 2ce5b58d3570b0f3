"""The fewest rays in the worst case; and among such trees, a low total."""

from collections.abc import Iterator

from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.dispatch import Dispatcher
from boite_noire._optimize.openings import Opening, openings_of
from boite_noire._optimize.search import GREEDY, BestTree, Search, Stage
from boite_noire._optimize.tasks import FIT, IMPROVE, NO_LIMIT, Effort, Task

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
    def __init__(self, puzzle: Puzzle, classes: Classes, dispatcher: Dispatcher) -> None:
        super().__init__(puzzle, classes, dispatcher)
        self._all_openings = self.openings
        self._stages_done = 0
        while (len(puzzle.grid.ports) + 1) ** self.lower_bound < len(classes.rows):
            self.lower_bound += 1

    @property
    def _worst(self) -> int:
        return min(self.rays, self.held.worst if self.held else NO_LIMIT)

    def is_over(self, stages_done: int) -> bool:
        return self._worst == self.lower_bound and stages_done >= LEAST_STAGES

    def merit(self, held: BestTree) -> tuple[int, ...]:
        return held.worst, held.total_rays

    def improve(self, number: int) -> None:
        breadth, worst = BREADTHS[number], self._worst
        while worst > self.lower_bound and self._fitting(worst - 1, breadth):
            worst -= 1
        # A narrow search may not even reach the depth of the first, greedy tree.
        if worst < self.rays and (ports := self._fitting(worst, breadth)):
            self._restart(worst, breadth, ports)
        if self.rays != NO_LIMIT:
            self.try_stage(STAGES[number])
        self._stages_done = number + 1

    def proof_steps(self) -> Iterator[None]:
        while self.lower_bound < self._worst:
            rays = self.lower_bound
            ports = [opening.port for opening in self._unrefuted(rays)]
            if ports:
                self._restart(rays, NO_LIMIT, ports)
            else:
                self.lower_bound += 1
            yield

    def _restart(self, rays: int, breadth: int, ports: list[int]) -> None:
        """Forget the totals of deeper trees, and go through the stages again."""
        self.rays, self.breadth = rays, breadth
        # Trees of limited depth are slow to measure, so the likeliest opening goes first.
        totals = self.dispatcher.values(
            [Task(IMPROVE, (), port, NO_LIMIT, GREEDY) for port in ports]
        )
        fresh = {opening.port: opening for opening in openings_of(self._puzzle, self._classes)}
        self.openings = [fresh[port] for _, port in sorted(zip(totals, ports, strict=True))]
        for stage in STAGES[: self._stages_done]:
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
        waiting = {opening: opening.parts for opening in self._all_openings}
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
            tasks = [
                Task(FIT, part.path, line, rays - 1) for part in hard for line in part.task_ports
            ]
            cleared |= {task.path for task in self._passing(tasks)}
            waiting = {o: parts[1:] for o, parts in waiting.items() if parts[0].path in cleared}
