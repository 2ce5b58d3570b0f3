"""What both objectives share: better and better trees, in turn with better and better bounds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from boite_noire._box.puzzle import Puzzle
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.dispatch import Dispatcher
from boite_noire._optimize.openings import Opening, Part, openings_of
from boite_noire._optimize.tasks import (
    BUILD,
    IMPROVE,
    INFINITE,
    MEASURE,
    NO_LIMIT,
    Effort,
    Result,
    Task,
)


class Stage(NamedTuple):
    effort: Effort
    openings: int
    """How many of the best openings so far get this effort..."""
    lines: int
    """...on how many lines in each part. With none, the kernel picks one."""


GREEDY = Effort(14)
MOST_STAGES = 7


class BestTree(NamedTuple):
    """A whole strategy."""

    total_rays: int
    worst: int
    preorder: bytes


class Search(ABC):
    """Other threads may read `held` and `lower_bound` at any time."""

    def __init__(self, puzzle: Puzzle, classes: Classes, dispatcher: Dispatcher) -> None:
        self.dispatcher, self._puzzle, self._classes = dispatcher, puzzle, classes
        self.openings = list(openings_of(puzzle, classes))
        self.held: BestTree | None = None if self.openings else BestTree(0, 0, b"")
        self.lower_bound = 0
        self.rays, self.breadth = NO_LIMIT, NO_LIMIT
        """The most rays that a tree may use, and a breadth that finds such trees."""

    @abstractmethod
    def is_over(self, stages_done: int) -> bool: ...

    @abstractmethod
    def proof_steps(self) -> Iterator[None]:
        """Raise `lower_bound`, by steps that cost more and more, until it is the optimum."""

    @abstractmethod
    def merit(self, held: BestTree) -> tuple[int, ...]:
        """The lower the better."""

    @abstractmethod
    def improve(self, number: int) -> None:
        """Look for a better tree with the effort of this stage, counted from 0."""

    def run(self, stages: int, *, prove: bool) -> None:
        if not self.openings:
            return
        self.hold(self.dispatcher.results([Task(BUILD, (), 0, NO_LIMIT, GREEDY)])[0])
        proof, done, improving = self.proof_steps(), 0, 0.0
        while not self.is_over(done) and (done < stages or prove):
            before = self.dispatcher.seconds
            # A proof needs good totals to aim at. After that, it gets most of the time.
            if done < stages and (not prove or done < 2 or 4 * improving < before):
                self.improve(done)
                done, improving = done + 1, improving + self.dispatcher.seconds - before
            else:
                prove = next(proof, False) is None

    def try_stage(self, stage: Stage) -> None:
        effort = stage.effort._replace(breadth=max(self.breadth, stage.effort.breadth))
        kind, rays = (IMPROVE, NO_LIMIT) if self.rays == NO_LIMIT else (MEASURE, self.rays - 1)
        wanted: list[tuple[Part, int]] = []
        for opening in self.contenders()[: stage.openings]:
            for part in opening.parts:
                if part.lower < part.upper:
                    lines = part.task_ports[: stage.lines] if stage.lines else [0]
                    wanted += [(part, line) for line in lines]
        wanted.sort(key=lambda pair: -pair[0].size)
        tasks = [Task(kind, part.path, line, rays, effort) for part, line in wanted]

        def note(index: int, result: Result) -> None:
            part, line = wanted[index]
            part.found(result.value, tasks[index]._replace(kind=BUILD))
            if kind == IMPROVE and part.size <= effort.exact_up_to:
                part.proved(line, result.value)

        self.dispatcher.run(tasks, note)
        self.build_best()

    def contenders(self) -> list[Opening]:
        return sorted(self.openings, key=lambda opening: opening.upper)

    def build_best(self) -> None:
        best = self.contenders()[0]
        if best.upper >= INFINITE or (
            self.held and self.held.worst <= self.rays and self.held.total_rays <= best.upper
        ):
            return
        results = self.dispatcher.results([part.recipe for part in best.parts if part.recipe])
        trees = sorted(
            (part.path[0][1], result.tree) for part, result in zip(best.parts, results, strict=True)
        )
        # Each part was built as a tree of its own, so its root lacks the outcome that leads to it.
        below = b"".join(bytes([1, outcome]) + tree[2:] for outcome, tree in trees)
        total = best.boards + sum(result.value for result in results)
        self.hold(Result(total, 0, bytes([0, 0, best.port]) + below))

    def hold(self, result: Result) -> None:
        held = BestTree(result.value, max(result.tree[::3]) + 1, result.tree)
        if result.value < INFINITE and (
            self.held is None or self.merit(held) < self.merit(self.held)
        ):
            self.held = held
