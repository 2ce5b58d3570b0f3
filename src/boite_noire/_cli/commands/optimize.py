"""The `optimize` command: watch a run, and keep its best strategy however it ends."""

import sys
import time
from dataclasses import replace
from pathlib import Path

from boite_noire._base.errors import InputError, bad_input
from boite_noire._cli.command import JOBS, PuzzleCommand
from boite_noire._cli.console import Console
from boite_noire._cli.options import flag, option
from boite_noire._cli.values import memory_size, seconds, whole_number
from boite_noire._formats.files import write_file
from boite_noire._optimize.run import DEFAULT_CACHE, Run, SearchOptions, compact, require_room
from boite_noire._optimize.search import MOST_STAGES
from boite_noire._strategies.tree import RatedTree
from boite_noire._strategies.tree_file import OBJECTIVES, encode_plan, file_name_for, read_plan
from boite_noire._views.optimize import PlanView, standing

LOG_EVERY = 10
"""Seconds between lines of progress, where they cannot overwrite each other."""
STOP_WITHIN = 0.5


def objective_named(text: str) -> str:
    if text not in ("", *OBJECTIVES):
        raise bad_input("objective", name=repr(text), known=", ".join(OBJECTIVES))
    return text or "mean"


def earlier_plan(order: SearchOptions, output: str) -> RatedTree | None:
    """What the output file already holds. It is only ever replaced by something better."""
    if not Path(output).exists() or not Path(output).stat().st_size:
        return None
    plan = read_plan(output)
    if (plan.puzzle, plan.objective) != (order.puzzle, order.objective):
        raise bad_input(
            "plan_in_the_way", file=output, puzzle=plan.puzzle.description, objective=plan.objective
        )
    return plan


def status_of(run: Run, console: Console) -> str:
    search, order = run.search, run.order
    if search is None or (held := search.held) is None:
        return console.say("optimize.starting")
    figures = held.total_rays, held.worst, search.lower_bound
    progress = standing(console.say, order.objective, order.puzzle.boards, *figures)
    return console.say(
        "optimize.tasks", progress=progress, done=search.dispatcher.done, n=search.dispatcher.asked
    )


def watch(run: Run, allowed: float, console: Console) -> None:
    started = logged = time.monotonic()
    deadline, at_terminal = float("inf"), sys.stderr.isatty()
    try:
        while not run.over.wait(0.1):
            now = time.monotonic()
            # The clock leaves out compiling, and catching up with the checkpoint.
            if run.search and run.search.held and run.search.dispatcher.caught_up:
                deadline = min(deadline, now + allowed)
            if now >= deadline:
                run.stopping.set()
            elapsed = int(now - started)
            line = f"[{elapsed // 60}:{elapsed % 60:02}] {status_of(run, console)}"
            if at_terminal:
                console.tell(f"\r{line[:79]:79}", end="")
            elif now >= logged + LOG_EVERY:
                console.tell(line)
                logged = now
    finally:
        if at_terminal:
            console.tell(f"\r{'':79}\r", end="")


def keep(
    run: Run, earlier: RatedTree | None, output: str, console: Console, *, compacted: bool
) -> None:
    plan = run.plan()
    if plan is None:
        return
    if earlier is not None:
        bound = max(plan.lower_bound, earlier.lower_bound)
        plan = replace(min(plan, earlier, key=lambda plan: plan.merit), lower_bound=bound)
    if compacted and not run.stopping.is_set():
        plan = compact(plan)
    try:
        write_file(output, encode_plan(plan))
    except InputError:
        console.tell(console.say("optimize.resume", file=run.order.checkpoint))
        raise
    finally:
        console.show(PlanView(plan, output))
    console.tell(console.say("note.written", file=output))
    if plan.proven and run.over.is_set() and not (run.stopping.is_set() or run.error):
        run.order.checkpoint.unlink(missing_ok=True)
    else:
        console.tell(console.say("optimize.resume", file=run.order.checkpoint))


class Optimize(PuzzleCommand):
    objective = option("|".join(OBJECTIVES), objective_named, "mean")
    time = option("SECONDS", seconds, float("inf"))
    jobs = JOBS
    memory = option("SIZE", memory_size, DEFAULT_CACHE)
    effort = option("N", whole_number("--effort", 1, MOST_STAGES), MOST_STAGES)
    no_proof = flag()
    compact = flag()
    checkpoint = option("FILE", str, None)
    scheduler = option("ADDRESS", str, None)

    def _order(self) -> tuple[SearchOptions, str]:
        puzzle = self.asked.puzzle()
        output = self.output or file_name_for(puzzle, self.objective)
        if output == "-" or (Path(output).exists() and not Path(output).is_file()):
            raise bad_input("optimize_output", file=output)
        order = SearchOptions(
            puzzle,
            self.objective,
            checkpoint=Path(self.checkpoint or f"{output}.checkpoint"),
            jobs=self.jobs,
            cache_cap=self.memory,
            stages=self.effort,
            prove=not self.no_proof,
            scheduler=self.scheduler,
        )
        if order.checkpoint.resolve() == Path(output).resolve():
            raise bad_input("same_files", file=output)
        require_room(order)
        return order, output

    def run(self, console: Console) -> None:
        order, output = self._order()
        earlier, run = earlier_plan(order, output), Run(order)
        if len(run.checkpoint):
            console.tell(
                console.say("optimize.resuming", file=order.checkpoint, n=len(run.checkpoint))
            )
        run.start()
        try:
            watch(run, self.time, console)
        except KeyboardInterrupt:
            run.stopping.set()
            run.over.wait(STOP_WITHIN)
            keep(run, earlier, output, console, compacted=self.compact)
            raise
        keep(run, earlier, output, console, compacted=self.compact)
        if run.error:
            raise run.error
