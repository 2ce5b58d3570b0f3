"""What both objectives share: better and better trees, in turn with better and better bounds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from boite_noire._base.errors import CheckError
from boite_noire._base.language import Amount, Message
from boite_noire._box.box import Box
from boite_noire._optimize.classes import Classes
from boite_noire._optimize.dispatch import Dispatcher
from boite_noire._optimize.earlier import Earlier, branches
from boite_noire._optimize.openings import Opening, Part, openings_of
from boite_noire._optimize.polish import polished
from boite_noire._optimize.tasks import (
    BUILD,
    GREEDY,
    IMPROVE,
    INFINITE,
    KERNELS,
    MEASURE,
    NO_LIMIT,
    Effort,
    Result,
    Task,
    below,
)
from boite_noire._proof.record import Claim, ProofRecord


class FalseRecordError(CheckError):
    """A tree was found that goes below a claim of the record."""


class Stage(NamedTuple):
    effort: Effort
    openings: int
    """How many of the best openings so far get this effort..."""
    lines: int
    """...on how many lines in each part. With none, the kernel picks one."""


class BestTree(NamedTuple):
    """A whole strategy."""

    total_rays: int
    worst: int
    preorder: bytes


class Proof(NamedTuple):
    lower_bound: int
    record: ProofRecord


class Search(ABC):
    """Other threads may read `held`, `lower_bound` and `proof` at any time."""

    objective: str

    def __init__(self, box: Box, classes: Classes, dispatcher: Dispatcher) -> None:
        self.dispatcher, self._box, self._classes = dispatcher, box, classes
        self.openings = list(openings_of(box, classes))
        self.held: BestTree | None = None if self.openings else BestTree(0, 0, b"")
        self.proof = Proof(0, ProofRecord(box, self.objective, KERNELS, {}))
        self.earlier_tree: BestTree | None = None
        self.earlier_branches: dict[tuple[int, int], Result] = {}
        """The tree that was at the output, by first ray and outcome."""
        self.taken_up: set[Claim] = set()
        """The claims of the earlier record that go beyond what counting shows."""
        self.rays, self.breadth = NO_LIMIT, NO_LIMIT
        """The most rays that a tree may use, and a breadth that finds such trees."""

    @property
    def parts(self) -> list[Part]:
        return [part for opening in self.openings for part in opening.parts]

    @property
    def lower_bound(self) -> int:
        return self.proof.lower_bound

    @abstractmethod
    def take_up(self, record: ProofRecord) -> None:
        """Believe an earlier run's claims."""

    @abstractmethod
    def update_bound(self) -> None:
        """Add up the claims, and `publish` them."""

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

    def proof_needs_a_stage(self) -> bool:
        """A proof builds on what the first stage finds."""
        return True

    def run(self, earlier: Earlier, stages: int, *, prove: bool) -> None:
        if not self.openings:
            return
        self.update_bound()
        if earlier.record:
            self.taken_up = set(earlier.record.claims) - set(self.proof.record.claims)
            self.take_up(earlier.record)
            kernels = min(earlier.record.kernels, KERNELS)
            self.proof = Proof(0, replace(self.proof.record, kernels=kernels))
            self.update_bound()
        if earlier.plan and len(tree := earlier.plan.tree):
            port, parts = int(tree.port[0]), branches(self._classes.exits(self._box), tree)
            self.earlier_branches = {(port, outcome): part for outcome, part in parts.items()}
            self._hold_branches(port, parts)
            self.earlier_tree = self.held
        self.hold(self.dispatcher.results([Task(BUILD, (), 0, NO_LIMIT, GREEDY)])[0])
        stages = max(stages, prove and self.proof_needs_a_stage())
        proof, done, improving = self.proof_steps(), 0, 0.0
        while not self.is_over(done) and (done < stages or prove):
            before = self.dispatcher.seconds
            # A proof needs good totals to aim at. After that, it gets most of the time.
            if done < stages and (not prove or done < 2 or 4 * improving < before):
                self.improve(done)
                done, improving = done + 1, improving + self.dispatcher.seconds - before
            else:
                prove = next(proof, False) is None

    def polish(self, most_boards: int) -> None:
        if self.held and self.openings:
            self.hold(polished(self.held.preorder, self._classes, most_boards, self.dispatcher))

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
        tasks = [part.recipe for part in best.parts if isinstance(part.recipe, Task)]
        built = dict(zip(tasks, self.dispatcher.results(tasks), strict=True))
        parts = {
            part.path[0][1]: built[part.recipe] if isinstance(part.recipe, Task) else part.recipe
            for part in best.parts
            if part.recipe
        }
        self._hold_branches(best.port, parts)

    def _hold_branches(self, port: int, parts: dict[int, Result]) -> None:
        trees = (below(((port, outcome),), parts[outcome]).tree for outcome in sorted(parts))
        total = self._box.boards + sum(result.value for result in parts.values())
        self.hold(Result(total, 0, bytes([0, 0, port]) + b"".join(trees)))

    def publish(
        self,
        lower_bound: int,
        bounds: dict[tuple[int, int], dict[int, int]],
        solved: frozenset[tuple[int, int]] = frozenset(),
    ) -> None:
        self.proof = Proof(lower_bound, replace(self.proof.record, bounds=bounds, solved=solved))
        self._check_bound()

    def contradicted(self, problem: Message) -> FalseRecordError:
        return FalseRecordError(Message("check.false_record", problem=problem))

    def _check_bound(self) -> None:
        if self.held and self.lower_bound > (reached := self.merit(self.held)[0]):
            figures = {"bound": Amount(self.lower_bound), "found": Amount(reached)}
            raise self.contradicted(Message("check.above", **figures))

    def hold(self, result: Result) -> None:
        held = BestTree(result.value, max(result.tree[::3]) + 1, result.tree)
        if result.value < INFINITE and (
            self.held is None or self.merit(held) < self.merit(self.held)
        ):
            self.held = held
            self._check_bound()
