"""The candidates while they are too many to list: partial boards count, the prover decides."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import islice
from math import comb

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Outcome, Shot, Shots
from boite_noire._deduction import budget
from boite_noire._deduction.batch import Batch, as_set
from boite_noire._deduction.budget import (
    QUICK,
    Deducer,
    Knowledge,
    ProofLimit,
    generator,
    in_order,
    is_history_free,
)
from boite_noire._deduction.candidates import Deduced, Exits
from boite_noire._deduction.listed import Listed
from boite_noire._deduction.listing import one_by_one, sample_boards
from boite_noire._deduction.maze import maze_of
from boite_noire._deduction.partial import Indexes
from boite_noire._deduction.split import Cap, TooManyError, outcome_chances

LISTED_CELLS = 1 << 24
"""Boards are listed once their cells number this many in all: 262,144 boards on 8x8."""
SAMPLE = 8_000
"""Boards drawn to estimate the chances of a port's outcomes."""


def most_listed(box: Box) -> int:
    return LISTED_CELLS // box.grid.area


def candidates_for(box: Box, shots: Shots, seed: int) -> Deduced:
    deducer = Deducer(box, seed)
    return hold(deducer, deducer.extend(deducer.nothing_known(), shots), frozenset())


def hold(deducer: Deducer, knowledge: Knowledge, closed: frozenset[int]) -> Deduced:
    shots, partials, _ = knowledge
    if partials.exact and partials.count <= most_listed(deducer.box):
        return Listed.of(partials, shots)
    return Unlisted(deducer, knowledge, closed)


class Unlisted(Deduced):
    def __init__(self, deducer: Deducer, knowledge: Knowledge, closed: frozenset[int]) -> None:
        """`closed` are ports already proven to have one outcome."""
        self.box, self.shots = deducer.box, knowledge.shots
        self._deducer, self._knowledge, self._partials = deducer, knowledge, knowledge.partials
        exits = (end for _, end in self.shots if end and self.box.rules.reversible)
        self._closed = closed | {port for port, _ in self.shots} | set(exits)

    @property
    def count(self) -> int:
        return self._partials.count

    @property
    def exact(self) -> bool:
        return self._partials.exact

    @property
    def has_exact_chances(self) -> bool:
        return bool(self._opening)

    @property
    def evident_ports(self) -> tuple[int, ...]:
        return self._seen_open or self.open_ports

    @cached_property
    def _seen_open(self) -> tuple[int, ...]:
        unproven = (port for port in self.box.grid.ports if port not in self._closed)
        return tuple(port for port in unproven if len(self.chances(port)) > 1)

    @cached_property
    def open_ports(self) -> tuple[int, ...]:
        unproven = [port for port in self.box.grid.ports if port not in self._closed]
        ports = set(self._seen_open)
        limit = self._deducer.limit(QUICK)
        failures = 0
        for port in unproven:
            if port in ports:
                continue
            if limit and ports and failures >= limit.failures:
                break
            # While no port is known to be open, the end of the game depends on the answer.
            verdict = self._is_open(port, limit if ports else None)
            failures += verdict is None
            ports |= {port} if verdict else set()
            self._closed |= {port} if verdict is False else set()
        return tuple(sorted(ports))

    @property
    def closed_ports(self) -> tuple[int, ...]:
        return tuple(sorted(set(super().closed_ports) & self._closed))

    def chances(self, port: int) -> dict[Outcome, float]:
        return self._opening.get(port) or self._sample.chances(port)

    def counts(self, port: int) -> dict[Outcome, float]:
        chances = self.chances(port)
        if len(self.box.counts) == 1:
            return {outcome: chance * self.count for outcome, chance in chances.items()}
        if self._opening:
            extend = partial(self._deducer.extend, self._knowledge)
            return {outcome: extend([(port, outcome)]).partials.count for outcome in chances}
        # The less likely a board is to be drawn, the more boards its draw stands for.
        batch, balls = self._drawn
        boards = {n: comb(self.box.grid.area, n) for n in self.box.counts}
        tiers = [(as_set(balls == n), boards[n] / max(boards.values())) for n in boards]
        shares = Listed(self.box, self.shots, batch, tiers).chances(port)
        return {outcome: share * self.count for outcome, share in shares.items()}

    def probabilities(self) -> list[float]:
        certain = self.certain()
        shares = self._partials.probabilities().tolist()
        # Only a proof may give 0 or 1, not rounding, nor a board that thinning dropped.
        return [
            float(certain[cell]) if cell in certain else min(max(share, 1e-300), 1 - 1e-15)
            for cell, share in enumerate(shares)
        ]

    def _boards(self, most: int) -> list[Board]:
        boards = list(islice(one_by_one(self._partials), most))
        if len(boards) < most and not self.exact:
            prover = self._deducer.prover
            boards += islice(prover.others(prover.fits(self.shots), boards[:]), most - len(boards))
        return boards

    def exits(self, most: int) -> Exits:
        return self._sample.exits(most)

    def listed(self, most: int) -> None:
        return None

    def after(self, shot: Shot) -> Deduced:
        return hold(self._deducer, self._deducer.extend(self._knowledge, [shot]), self._closed)

    def after_all(self, shots: Sequence[Shot]) -> Deduced:
        knowledge = self._deducer.extend(self._knowledge, shots, whole=True)
        return hold(self._deducer, knowledge, self._closed)

    def certain(self) -> dict[int, bool]:
        return self._certain

    def certain_so_far(self) -> dict[int, bool]:
        return self._partials.agreed() if self.exact else self._knowledge.certain

    def guess(self) -> Board:
        return self._sample.likeliest(self.probabilities())

    def counted(self) -> Deduced:
        if self.exact:
            return self
        return hold(self._deducer, self._deducer.counted(self._knowledge), self._closed)

    def refined(self) -> Deduced:
        if self.exact:
            return self
        knowledge = self._deducer.counted(self._knowledge)
        if not knowledge.partials.exact:
            knowledge = self._deducer.refined(knowledge)
        return hold(self._deducer, knowledge, self._closed)

    def _is_open(self, port: int, limit: ProofLimit | None) -> bool | None:
        prover, [outcome] = self._deducer.prover, self.chances(port)
        otherwise = prover.fits(self.shots) + prover.avoids((port, outcome))
        return prover.allows(otherwise, limit and limit.conflicts)

    @cached_property
    def _certain(self) -> dict[int, bool]:
        """Once the game is over, every certain cell is found, whatever it takes."""
        if self.exact or (self._deducer.limit(QUICK) and not self.open_ports):
            return self._deducer.proven(self._knowledge, None).certain
        if is_history_free(self.box):
            return self._knowledge.certain
        # The choice of a ray does without some proofs, which are made up for here.
        return self._deducer.proven(self._knowledge, self._deducer.limit(QUICK)).certain

    @cached_property
    def _drawn(self) -> tuple[Batch, Indexes]:
        """A sample, and the number of balls on each of its boards."""
        partials = self._deducer.to_sample(self._knowledge)
        boards = sample_boards(partials, SAMPLE, generator("sample", in_order(self.shots)))
        return Batch(maze_of(self.box.rules, self.box.grid), boards), boards.sum(axis=0)

    @cached_property
    def _sample(self) -> Listed:
        batch, _ = self._drawn
        return Listed(self.box, self.shots, batch, [(batch.everything, 1)])

    @cached_property
    def _opening(self) -> dict[int, dict[Outcome, float]]:
        """Exact chances for the first ray if they are cheap: ports a rotation apart are alike."""
        if self.shots:
            return {}
        step, last = self.box.grid.rotation, self.box.grid.ports[-1]
        cap = Cap(budget.CHOOSING)
        try:
            side = [outcome_chances(self._partials, port, cap) for port in range(1, step + 1)]
        except TooManyError:
            return {}
        return {
            port + turn: {o and (o - 1 + turn) % last + 1: share for o, share in chances.items()}
            for turn in range(0, last, step)
            for port, chances in enumerate(side, 1)
        }
