"""The candidates while they are too many to list: partial boards count, the prover decides."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, partial
from itertools import islice

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Outcome, Shot, Shots
from boite_noire._deduction import budget
from boite_noire._deduction.budget import (
    QUICK,
    Deducer,
    Knowledge,
    ProofLimit,
    generator,
    in_order,
    is_history_free,
    most_listed,
)
from boite_noire._deduction.candidates import Candidates, Deduced, Exits
from boite_noire._deduction.listed import Drawn, Listed
from boite_noire._deduction.listing import one_by_one, sample_boards
from boite_noire._deduction.split import Cap, TooManyError, outcome_chances

SAMPLE = 4096
"""Boards drawn to estimate the chances of a port's outcomes."""


def candidates_for(box: Box, shots: Shots, seed: int) -> Deduced:
    deducer = Deducer(box, seed)
    return hold(deducer, deducer.extend(deducer.nothing_known(), shots), on_course=not shots)


def hold(
    deducer: Deducer,
    knowledge: Knowledge,
    closed: frozenset[int] = frozenset(),
    *,
    on_course: bool = False,
) -> Deduced:
    partials = knowledge.partials
    if partials.exact and partials.count <= most_listed(deducer.box):
        return Listed(deducer.box, knowledge.shots, partials)
    return Unlisted(deducer, knowledge, closed, on_course)


class Unlisted(Deduced):
    def __init__(
        self, deducer: Deducer, knowledge: Knowledge, closed: frozenset[int], on_course: bool
    ) -> None:
        """`closed` are ports already proven to have one outcome.

        A position is `on_course` if it was reached one ray at a time, each of highest entropy.
        """
        self.box, self.shots = deducer.box, knowledge.shots
        self._deducer, self._knowledge, self._partials = deducer, knowledge, knowledge.partials
        exits = (end for _, end in self.shots if end and self.box.rules.reversible)
        self._closed = closed | {port for port, _ in self.shots} | set(exits)
        self._on_course = on_course
        self._previous: Unlisted | None = None
        """On course, the position whose sample this one takes up."""
        self._coarser: Unlisted | None = None
        """The position whose figures this one improves, and whose sample it shares."""

    @property
    def count(self) -> int:
        """An estimate has no digit that lies wholly within its error."""
        count = self._partials.count
        if self.exact:
            return count
        margin = int(count * max(3 * self._partials.error, 1e-3))
        return round(count, 1 - len(str(min(margin, count))))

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
        return self._opening.get(port) or self._drawn.chances(port)

    def most_telling(self) -> int:
        port = super().most_telling()
        if self._on_course:
            self._deducer.course[self.shots] = port
        return port

    def counts(self, port: int) -> dict[Outcome, float]:
        chances = self.chances(port)
        if len(self.box.counts) == 1:
            return {outcome: chance * self.count for outcome, chance in chances.items()}
        if self._opening:
            extend = partial(self._deducer.extend, self._knowledge)
            return {outcome: extend([(port, outcome)]).partials.count for outcome in chances}
        # The less likely a board is to be drawn, the more boards its draw stands for.
        shares = self._drawn.tally(port, self._drawn.rarity)
        return {o: share / sum(shares.values()) * self.count for o, share in shares.items()}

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
            if (counted := self.counted()).exact:
                return counted._boards(most)
            prover = self._deducer.prover(self._knowledge)
            boards += islice(prover.others([], boards[:]), most - len(boards))
        return boards

    def sample(self) -> tuple[Exits, None]:
        return self._drawn.exits, None

    def after(self, shot: Shot) -> Deduced:
        on_course = self._on_course and self._deducer.course.get(self.shots) == shot[0]
        knowledge = self._deducer.extend(self._knowledge, [shot])
        following = hold(self._deducer, knowledge, self._closed, on_course=on_course)
        if not isinstance(following, Unlisted):
            return following
        following._previous = self if on_course else None
        if following._seems_over:
            return hold(self._deducer, self._deducer.counted(knowledge), self._closed)
        return following

    @property
    def _seems_over(self) -> bool:
        """Then proving the cells and counting is quicker than a proof for each port."""
        few = not is_history_free(self.box) and self.count <= most_listed(self.box)
        return few and not self._seen_open

    def after_all(self, shots: Sequence[Shot]) -> Candidates:
        if len(shots) == 1 or self.box.boards > budget.SMALL_BOX:
            return super().after_all(shots)
        knowledge = self._deducer.extend(self._knowledge, shots, whole=True)
        return hold(self._deducer, knowledge, self._closed)

    def lean(self) -> Deduced:
        knowledge = self._knowledge
        if self._coarser:
            knowledge = knowledge._replace(partials=self._coarser._partials)
        lean = Unlisted(copy(self._deducer), knowledge, self._closed, self._on_course)
        lean._drawn = self._drawn.lean()
        return lean

    def certain(self) -> dict[int, bool]:
        return self._certain

    def certain_so_far(self) -> dict[int, bool]:
        return self._partials.agreed() if self.exact else self._knowledge.certain

    def guess(self) -> Board:
        return self._drawn.likeliest(self.probabilities())

    def counted(self) -> Deduced:
        return self._for_figures(fine=False)

    def refined(self) -> Deduced:
        return self._for_figures(fine=True)

    def _for_figures(self, *, fine: bool) -> Deduced:
        if self.exact:
            return self
        knowledge = self._deducer.for_figures(self._knowledge, fine=fine)
        if isinstance(finer := hold(self._deducer, knowledge, self._closed), Unlisted):
            finer._coarser = self
        return finer

    def _is_open(self, port: int, limit: ProofLimit | None) -> bool | None:
        prover, [outcome] = self._deducer.prover(self._knowledge), self.chances(port)
        return prover.allows(prover.avoids((port, outcome)), limit and limit.conflicts)

    @cached_property
    def _certain(self) -> dict[int, bool]:
        """Once the game is over, every certain cell is found, whatever it takes."""
        limit = self._deducer.limit(QUICK)
        hurried = limit and not self.exact and self.evident_ports
        return self._deducer.proven(self._knowledge, limit if hurried else None).certain

    @cached_property
    def _drawn(self) -> Drawn:
        """On a history-free box, the same sample in whatever order the shots came."""
        if self._coarser:
            return self._coarser._drawn
        partials = self._partials
        if is_history_free(self.box) and not self._on_course:
            if retraced := self._retraced():
                return retraced._drawn
            partials = self._deducer.extend(self._deducer.nothing_known(), self.shots).partials
        drawn = self._previous._drawn.after(self.shots[-1]) if self._previous else None
        if not drawn or 2 * drawn.count < SAMPLE:
            rng = generator("sample", in_order(self.shots))
            more = sample_boards(partials, SAMPLE - (drawn.count if drawn else 0), rng)
            drawn = drawn.joined(more) if drawn else Drawn(self.box, self.shots, more)
        # Only now, so that a question that ran out of time gets the same sample when asked again.
        self._previous = None
        return drawn

    def _retraced(self) -> "Unlisted | None":
        """The position on course that has just these shots, if there is one."""
        deducer, outcomes, path = self._deducer, dict(self.shots), tuple[Shot, ...]()
        position = hold(deducer, deducer.nothing_known(), on_course=True)
        while True:
            if not (outcomes and path in deducer.course):
                for shot in path[len(position.shots) :]:
                    position = position.after(shot)
                if not isinstance(position, Unlisted):
                    return None
                if not outcomes:
                    return position
                position.most_telling()
            if (port := deducer.course[path]) not in outcomes:
                return None
            path += ((port, outcomes.pop(port)),)

    @cached_property
    def _opening(self) -> dict[int, dict[Outcome, float]]:
        """Exact chances for the first ray on a small box: ports a rotation apart are alike."""
        if self.shots or self.box.boards > budget.SMALL_BOX:
            return {}
        step, last = self.box.grid.rotation, self.box.grid.ports[-1]
        cap = Cap(budget.SHOWING)
        try:
            side = [outcome_chances(self._partials, port, cap) for port in range(1, step + 1)]
        except TooManyError:
            return {}
        return {
            port + turn: {o and (o - 1 + turn) % last + 1: share for o, share in chances.items()}
            for turn in range(0, last, step)
            for port, chances in enumerate(side, 1)
        }
