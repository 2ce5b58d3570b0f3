"""The fewest rays in total, and so on average."""

from collections.abc import Iterator
from math import log2

from boite_noire._optimize.openings import Opening, Part
from boite_noire._optimize.search import BestTree, Search, Stage
from boite_noire._optimize.tasks import BUILD, GREEDY, NO_LIMIT, PROVE, Effort, Result, Task
from boite_noire._proof.record import ProofRecord

STAGES = [
    Stage(GREEDY, NO_LIMIT, 0),
    Stage(GREEDY, 3, NO_LIMIT),
    Stage(Effort(32, 8), 2, 2),
    Stage(Effort(32, NO_LIMIT), 1, 4),
    Stage(Effort(32, 16), 3, 10),
    Stage(Effort(200, NO_LIMIT, 2), 2, 4),
    Stage(Effort(1500, NO_LIMIT, 4), 1, 3),
]
GAPS = 3, 2.5, 2, 1.7, 1.5, 1.3, 0
"""In rays a board: each step proves that no tree beats the best one by more than this.

The early steps give a short run a bound. Later ones would not pay, since each must look at all its
groups again.
"""
STEPPED_FROM = 100_000
"""Boards. A smaller box is proven within seconds, in one step."""
SLACK_A_DOUBLING = 0.09
"""In rays a class. A part twice as large needs that much more slack to cost the same a class."""
GUESS_ERROR = 0.03
"""In rays a class. A part that gets no slack is asked for this much more than its guess."""


class MeanSearch(Search):
    objective = "mean"

    def is_over(self, stages_done: int) -> bool:
        return self.held is not None and self.held.total_rays == self.lower_bound

    def merit(self, held: BestTree) -> tuple[int, ...]:
        return held.total_rays, held.worst

    def improve(self, number: int) -> None:
        self.try_stage(STAGES[number])
        if number == 0:
            for part in self.parts:
                part.playout = part.upper
        self.update_bound()

    def take_up(self, record: ProofRecord) -> None:
        for part in self.parts:
            for line, bound in record.bounds.get(part.path[0], {}).items():
                if line in part.second_ports:
                    part.proved(line, bound)
            part.was_solved = part.path[0] in record.solved

    def update_bound(self) -> None:
        parts = self.parts
        for part in parts:
            if problem := part.false_claim():
                raise self.contradicted(problem)
        lower = min((opening.lower for opening in self.openings), default=0)
        solved = (part.path[0] for part in parts if part.was_solved or part.lower == part.upper)
        self.publish(lower, {part.path[0]: part.claims() for part in parts}, frozenset(solved))

    def proof_steps(self) -> Iterator[None]:
        for part in self.parts:
            if earlier := self.earlier_branches.get(part.path[0]):
                part.keep(earlier)
            if part.was_solved and part.lower < part.upper:
                part.found(part.lower, Task(BUILD, part.path, 0))
        self.update_bound()
        for gap in GAPS if self._box.boards >= STEPPED_FROM else [0]:
            slack = round(gap * self._box.boards)
            while self.lower_bound < (target := self.contenders()[0].upper - slack):
                # The best opening goes alone, since a better tree in it lowers every target.
                best, *rivals = self.contenders()
                self._sweep([best] if best.lower < target else rivals, slack)
            self.build_best()
            yield

    def _sweep(self, openings: list[Opening], slack: int) -> None:
        """Ask the openings' parts for their shares of the target, the small ones first.

        What they give beyond their share is spared to the larger ones, and the largest is asked
        for all that is left. If it has a better tree than that, another sweep is needed.
        """
        largest = {opening: opening.unsolved[:1] for opening in openings}
        waiting = {opening: opening.unsolved for opening in openings}
        size = 64
        while any(waiting.values()):
            size, best = 4 * size, self.contenders()[0]
            wanted = []
            for opening, parts in waiting.items():
                some = [part for part in parts[1:] if part.size <= size]
                some = largest[opening] if len(parts) == 1 else some
                shares = cutoffs(opening, parts, best.upper - slack, best)
                wanted += [(part, shares[part]) for part in some if part.lower < shares[part]]
                waiting[opening] = [part for part in parts if part not in some]
            # The likeliest lines go first, since a better total lowers the cutoff for the rest.
            for lines in (1, 4, None):
                self._prove(wanted, lines)
                if not slack:
                    self.build_best()

    def _prove(self, wanted: list[tuple[Part, int]], likeliest: int | None) -> None:
        lines = [
            (part, Task(PROVE, part.path, line, min(cutoff, part.upper)))
            for part, cutoff in wanted
            for line in part.task_ports[:likeliest]
            if max(part.lower, part.bounds.get(line, 0)) < min(cutoff, part.upper)
        ]

        def note(index: int, result: Result) -> None:
            part, task = lines[index]
            part.proved(task.port, result.value)
            if result.value < task.limit:
                part.found(result.value, Task(BUILD, part.path, task.port))
            if result.seconds > 1:
                self.update_bound()

        try:
            self.dispatcher.run([task for _, task in lines], note)
        finally:
            self.update_bound()


def cutoffs(opening: Opening, parts: list[Part], target: int, best: Opening) -> dict[Part, int]:
    """What these parts must be proven to cost, for their opening to reach the target."""
    missing = target - opening.lower
    if missing <= 0 or len(parts) <= 1:
        return {part: min(part.upper, part.lower + missing) for part in parts}
    # The best opening has had the most work, so it tells how far playouts are from the truth.
    scale = sum(part.upper for part in best.parts) / sum(part.playout for part in best.parts)

    def at(level: float) -> dict[Part, int]:
        found = {}
        for part in parts:
            guess = part.upper if opening is best else min(part.upper, scale * part.playout)
            slack = max(level + SLACK_A_DOUBLING * log2(part.size), -GUESS_ERROR)
            found[part] = min(max(round(guess - slack * part.size), part.lower), part.upper)
        return found

    low, high = -8.0, 64.0
    for _ in range(24):
        level = (low + high) / 2
        enough = sum(cutoff - part.lower for part, cutoff in at(level).items()) >= missing
        low, high = (level, high) if enough else (low, level)
    return at(low)
