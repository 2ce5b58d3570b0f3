"""The fewest rays in total, and so on average."""

from collections.abc import Iterator

from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.dispatch import Dispatcher
from boite_noire._optimize.openings import Opening, Part
from boite_noire._optimize.search import GREEDY, BestTree, Search, Stage
from boite_noire._optimize.tasks import BUILD, NO_LIMIT, PROVE, Effort, Result, Task

STAGES = [
    Stage(GREEDY, NO_LIMIT, 0),
    Stage(GREEDY, 3, NO_LIMIT),
    Stage(Effort(32, 8), 2, 2),
    Stage(Effort(32, NO_LIMIT), 1, 4),
    Stage(Effort(32, 16), 3, 10),
    Stage(Effort(200, NO_LIMIT, 2), 2, 4),
    Stage(Effort(1500, NO_LIMIT, 4), 1, 3),
]
GAPS = 3, 2.5, 2, 1.7, 1.4, 1.2, 1, 0.85, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0
"""In rays a board: each step proves that no tree beats the best one by more than this."""
QUICK = 4.0
"""Seconds of work. After a quicker step, the next gap is skipped."""
SHARE_POWER = 1.3
"""A part's share of the slack grows faster than its size, as the cost of its proof does."""


class MeanSearch(Search):
    def __init__(self, puzzle: Puzzle, classes: Classes, dispatcher: Dispatcher) -> None:
        super().__init__(puzzle, classes, dispatcher)
        self._update_bound()

    def is_over(self, stages_done: int) -> bool:
        return self.held is not None and self.held.total_rays == self.lower_bound

    def merit(self, held: BestTree) -> tuple[int, ...]:
        return held.total_rays, held.worst

    def improve(self, number: int) -> None:
        self.try_stage(STAGES[number])
        self._update_bound()

    def proof_steps(self) -> Iterator[None]:
        skip = False
        for gap in GAPS:
            if skip and gap:
                skip = False
                continue
            before = self.dispatcher.seconds
            target = self.contenders()[0].upper - round(gap * self._puzzle.boards)
            while self.lower_bound < min(target, self.contenders()[0].upper):
                self._sweep(target)
                self.build_best()
            skip = self.dispatcher.seconds - before < QUICK
            yield

    def _update_bound(self) -> None:
        self.lower_bound = min((opening.lower for opening in self.openings), default=0)

    def _sweep(self, target: int) -> None:
        """Ask every part for its share of the target, the small ones first.

        What they give beyond their share is then spared to the large ones. If a part turns out to
        have a better tree than was known, its share is not met, and another sweep is needed.
        """
        size = 0
        while size < self.openings[0].boards:
            above, size = size, max(256, 4 * size)
            target = min(target, self.contenders()[0].upper)
            wanted = [
                (part, cutoff)
                for opening in self.contenders()
                if opening.lower < target
                for part, cutoff in cutoffs(opening, target, above)
                if part.size <= size and part.lower < cutoff
            ]
            wanted.sort(key=lambda pair: -pair[0].size)
            # The likeliest lines go first, since a better total lowers the cutoff for the rest.
            for some in (slice(2), slice(None)):
                self._prove([(part, min(cutoff, part.upper)) for part, cutoff in wanted], some)

    def _prove(self, wanted: list[tuple[Part, int]], some: slice) -> None:
        lines = [
            (part, Task(PROVE, part.path, line, cutoff))
            for part, cutoff in wanted
            for line in part.task_ports[some]
            if part.bounds.get(line, 0) < cutoff
        ]

        def note(index: int, result: Result) -> None:
            part, task = lines[index]
            part.proved(task.port, result.value)
            if result.value < task.limit:
                part.found(result.value, Task(BUILD, part.path, task.port))
            if part.lower >= min(task.limit, part.upper):
                self._update_bound()

        self.dispatcher.run([task for _, task in lines], note)
        self._update_bound()


def cutoffs(opening: Opening, target: int, above: int) -> Iterator[tuple[Part, int]]:
    """What each unsolved part larger than `above` must be proven to cost, to reach the target."""
    waiting = [part for part in opening.parts if part.size > above and part.lower < part.upper]
    slack = max(0, opening.lower + sum(part.upper - part.lower for part in waiting) - target)
    shares = [round(part.size**SHARE_POWER) for part in waiting]
    for part, share in zip(waiting, shares, strict=True):
        yield part, part.upper - slack * share // sum(shares)
