"""The `verify` command: replay a strategy file on every board, and check its proof."""

import re
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from filecmp import cmp
from pathlib import Path

from boite_noire._base.errors import CheckError, bad_input
from boite_noire._base.language import Amount, Message
from boite_noire._cli.command import JOBS, BoxCommand
from boite_noire._cli.commands.many_games import score_of
from boite_noire._cli.commands.optimize import MEMORY
from boite_noire._cli.console import Console
from boite_noire._cli.options import argument, flag, option
from boite_noire._cli.values import seconds, whole_number
from boite_noire._deduction.candidates import Exits
from boite_noire._proof.cover import first_rays, require_bound
from boite_noire._proof.every_board import trace_all, verified
from boite_noire._proof.record import Claim, ProofRecord, read_record, record_beside
from boite_noire._proof.reprove import PLAIN_SHARE, Reproof, by_weight, proven_plainly
from boite_noire._solver.loop import seed_or_new
from boite_noire._strategies.by_name import SHIPPED, SHIPPED_FOLDER, NamedStrategy
from boite_noire._strategies.tree import RatedTree
from boite_noire._strategies.tree_file import file_name_for
from boite_noire._views.bench import ScoreView
from boite_noire._views.proof import CheckedProof, VerifyView

SAMPLE_SECONDS = 45.0


def claim_named(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\d{1,3}(, ?\d{1,3}){2}", text):
        raise bad_input("claim_text", value=repr(text))
    return tuple(map(int, text.split(",")))


def shipped_path(plan: RatedTree) -> Path:
    return SHIPPED_FOLDER / file_name_for(plan.box, plan.objective)


class Verify(BoxCommand):
    file = argument("FILE", NamedStrategy)
    proof = flag()
    all = flag()
    claim = option("FIRST,OUTCOME,SECOND", claim_named, None)
    seed = option("N", whole_number("--seed"), None)
    time = option("SECONDS", seconds, SAMPLE_SECONDS, about="sample-time")
    jobs = JOBS
    memory = MEMORY

    def run(self, console: Console) -> None:
        box = self.file.completing(self.asked).box()
        plan, asked = self.file.tree(box), self.proof or self.all or bool(self.claim)
        record = self._record(plan) if asked else None
        with console.progress("note.boards", box.boards) as progress:
            exits = trace_all(box)
            score = score_of(verified(plan, exits), progress, exhaustive=True)
        proof = None
        if record:
            proof = self._checked(plan, record, exits, console)
            plan = replace(plan, lower_bound=min((r.bound for r in proof.first_rays), default=0))
            if plan.lower_bound > plan.reached:
                figures = {"bound": Amount(plan.lower_bound), "found": Amount(plan.reached)}
                raise CheckError(Message("check.above", **figures))
        console.deliver(VerifyView(ScoreView(box, self.file.name, None, score), plan, proof, asked))

    def _path(self, plan: RatedTree) -> Path:
        return shipped_path(plan) if self.file.name in SHIPPED else Path(self.file.name)

    def _is_shipped(self, plan: RatedTree) -> bool:
        theirs, ours = self._path(plan), shipped_path(plan)
        pairs = (theirs, ours), (record_beside(theirs), record_beside(ours))
        return ours.exists() and all(cmp(*pair, shallow=False) for pair in pairs)

    def _record(self, plan: RatedTree) -> ProofRecord | None:
        name, path = self.file.name, record_beside(self._path(plan))
        if not (record := read_record(path)):
            if plan.proven:
                raise CheckError(Message("check.no_record", file=name, record=path))
        elif (record.box, record.objective) != (plan.box, plan.objective):
            facts = {"box": record.box.description, "objective": record.objective}
            raise CheckError(Message("check.other_record", record=path, **facts))
        return record

    def _checked(
        self, plan: RatedTree, record: ProofRecord, exits: Exits, console: Console
    ) -> CheckedProof:
        rays = first_rays(record, exits)
        require_bound(record, rays, plan.lower_bound)
        claims, seed, allowed = record.claims, None, float("inf")
        if self.claim:
            if not (claims := [claim for claim in claims if claim[:3] == self.claim]):
                raise bad_input("claim_unknown", value=",".join(map(str, self.claim)))
        elif not self.all:
            seed, allowed = seed_or_new(self.seed), self.time
            claims = by_weight(claims, seed) if allowed else []
        reproofs = []
        with (
            console.progress("proof.unit", len(claims)) as progress,
            closing(self._reproofs(record, exits, claims, allowed)) as proven,
        ):
            for reproof in proven:
                reproofs.append(reproof)
                progress.advance(1)
        return CheckedProof(record, rays, reproofs, seed, self._is_shipped(plan))

    def _reproofs(
        self, record: ProofRecord, exits: Exits, claims: list[Claim], allowed: float
    ) -> Generator[Reproof, None, None]:
        deadline, done = time.monotonic() + allowed, set()
        for claim in proven_plainly(record, exits, claims, PLAIN_SHARE * allowed):
            done.add(claim)
            yield Reproof(claim, plainly=True)
        if rest := [claim for claim in claims if claim not in done]:
            # Loads Numba.
            from boite_noire._optimize.recheck import proven_by_search

            left = deadline - time.monotonic()
            for claim in proven_by_search(record, rest, left, self.jobs, self.memory):
                yield Reproof(claim, plainly=False)
