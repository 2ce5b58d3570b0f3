"""The `optimize` command: watch a run, and keep its best strategy however it ends."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from boite_noire._base.errors import InputError, bad_input
from boite_noire._cli.command import JOBS, BoxCommand
from boite_noire._cli.console import Console
from boite_noire._cli.options import flag, option
from boite_noire._cli.values import memory_size, seconds, whole_number
from boite_noire._formats.files import write_file
from boite_noire._optimize.options import DEFAULT_CACHE, MOST_STAGES, SearchOptions, require_room
from boite_noire._optimize.sole_use import sole_use
from boite_noire._proof.record import ProofRecord, encode_record, record_beside
from boite_noire._strategies.tree import RatedTree
from boite_noire._strategies.tree_file import OBJECTIVES, encode_plan, file_name_for
from boite_noire._views.optimize import PlanView, standing

if TYPE_CHECKING:
    from boite_noire._optimize.run import Run

LOG_EVERY = 10
"""Seconds between lines of progress, where they cannot overwrite each other."""
SAVE_EVERY = 60
STOP_WITHIN = 0.5
MEMORY = option("SIZE", memory_size, DEFAULT_CACHE)


def objective_named(text: str) -> str:
    if text not in ("", *OBJECTIVES):
        raise bad_input("objective", name=repr(text), known=", ".join(OBJECTIVES))
    return text or "mean"


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Signals that would end the program only set this, so that none can cut a save short."""
    asked = threading.Event()
    with ExitStack() as restore:
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if (number := getattr(signal, name, None)) and signal.getsignal(
                number
            ) != signal.SIG_IGN:
                restore.callback(
                    signal.signal, number, signal.signal(number, lambda *_: asked.set())
                )
        yield asked


def status_of(run: "Run", console: Console) -> str:
    search, order = run.search, run.order
    if search is None or (held := search.held) is None:
        return console.say("optimize.starting")
    figures = held.total_rays, held.worst, search.lower_bound
    progress = standing(console.say, order.objective, order.box.boards, *figures)
    return console.say(
        "optimize.tasks", progress=progress, done=search.dispatcher.done, n=search.dispatcher.asked
    )


def save(plan: RatedTree, record: ProofRecord, output: str) -> None:
    # The record first: a kill between the two must not leave a bound without its claims.
    write_file(str(record_beside(output)), encode_record(record))
    write_file(output, encode_plan(plan))


def watch(run: "Run", allowed: float, output: str, console: Console, stop: threading.Event) -> None:
    def tell(text: str, end: str) -> None:
        # A terminal that has been closed must not cost the search.
        with suppress(OSError):
            console.tell(text, end=end)

    started = logged = saved = time.monotonic()
    deadline, at_terminal = float("inf"), sys.stderr.isatty()
    while not run.over.wait(0.1) and not stop.is_set():
        now = time.monotonic()
        # The clock leaves out compiling, and catching up with the checkpoint.
        if run.search and run.search.held and run.search.dispatcher.caught_up:
            deadline = min(deadline, now + allowed)
        if now >= deadline:
            run.stopping.set()
        if now >= saved + SAVE_EVERY and (outcome := run.outcome()):
            # If this fails, so will the last save, which says why.
            with suppress(InputError):
                save(*outcome, output)
            saved = time.monotonic()
        elapsed = int(now - started)
        line = f"[{elapsed // 60}:{elapsed % 60:02}] {status_of(run, console)}"
        if at_terminal:
            tell(f"\r{line[:79]:79}", "")
        elif now >= logged + LOG_EVERY:
            tell(line, "\n")
            logged = now
    if at_terminal:
        tell(f"\r{'':79}\r", "")
    if not run.over.is_set():
        run.stopping.set()
        run.over.wait(STOP_WITHIN)


class Optimize(BoxCommand):
    WRITES = ()
    objective = option("|".join(OBJECTIVES), objective_named, "mean")
    time = option("SECONDS", seconds, float("inf"))
    jobs = JOBS
    memory = MEMORY
    effort = option("N", whole_number("--effort", 0, MOST_STAGES), MOST_STAGES)
    no_proof = flag()
    polish = option("BOARDS", whole_number("--polish", 2), 0)
    compact = flag()
    checkpoint = option("FILE", str, None)
    scheduler = option("ADDRESS", str, None)

    def _order(self) -> tuple[SearchOptions, str]:
        box = self.asked.box()
        output = self.output or file_name_for(box, self.objective)
        if output == "-" or (os.path.exists(output) and not os.path.isfile(output)):  # noqa: PTH110, PTH113
            raise bad_input("optimize_output", file=output)
        if self.polish and self.objective == "worst":
            raise bad_input("polish_worst")
        order = SearchOptions(
            box,
            self.objective,
            checkpoint=Path(self.checkpoint or f"{output}.checkpoint"),
            jobs=self.jobs,
            cache_cap=self.memory,
            stages=self.effort,
            prove=not (self.no_proof or self.polish),
            polish=self.polish,
            scheduler=self.scheduler,
        )
        for written in (output, record_beside(output)):
            if os.path.realpath(order.checkpoint) == os.path.realpath(written):
                raise bad_input("same_files", file=written)
        require_room(box, self.jobs, self.memory)
        return order, output

    def run(self, console: Console) -> None:
        order, output = self._order()
        with sole_use(record_beside(output), output), sole_use(order.checkpoint, order.checkpoint):
            # Loads Numba.
            from boite_noire._optimize.earlier import earlier_at
            from boite_noire._optimize.run import Run

            run = Run(order, earlier_at(output, order.box, order.objective))
            if tasks := len(run.checkpoint):
                console.tell(console.say("optimize.resuming", file=order.checkpoint, n=tasks))
            if run.earlier.record:
                console.tell(console.say("optimize.taking_up", file=record_beside(output)))
            elif run.earlier.plan:
                console.tell(console.say("optimize.no_record", file=output))
            with stop_requests() as stop:
                run.start()
                watch(run, self.time, output, console, stop)
                plan = self._keep(run, output, console)
            if plan:
                self._finish(run, plan, output, console)
        if stop.is_set():
            signal.raise_signal(signal.SIGINT)
        if run.error:
            raise run.error

    def _keep(self, run: "Run", output: str, console: Console) -> RatedTree | None:
        if not (outcome := run.outcome()):
            return None
        try:
            save(*outcome, output)
        except InputError:
            console.tell(console.say("optimize.resume", file=run.order.checkpoint))
            console.show(PlanView(outcome[0], output, run.trusted_claims()))
            raise
        return outcome[0]

    def _finish(self, run: "Run", plan: RatedTree, output: str, console: Console) -> None:
        whole = not (run.stopping.is_set() or run.error)
        if self.compact and whole and not plan.compact:
            write_file(output, encode_plan(run.compacted(plan)))
        console.show(PlanView(plan, output, run.trusted_claims()))
        console.tell(console.say("optimize.written", file=output, record=record_beside(output)))
        if plan.proven and whole:
            run.order.checkpoint.unlink(missing_ok=True)
        else:
            console.tell(console.say("optimize.resume", file=run.order.checkpoint))
