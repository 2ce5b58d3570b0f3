"""The commands about one game: `solve`, `trace`, `analyze` and `share`."""

from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._box.grid import Shot
from boite_noire._box.tracer import follow
from boite_noire._cli.command import THINKING_TIME, BoxCommand, GridCommand
from boite_noire._cli.console import Console, View
from boite_noire._cli.options import argument, arguments, flag, option
from boite_noire._cli.outputs import require_format
from boite_noire._cli.setup import StrategyCommand, limited
from boite_noire._cli.values import whole_number
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import deduce
from boite_noire._formats.files import source_name
from boite_noire._solver.loop import Solver, Trail, seed_or_new, solution_from
from boite_noire._solver.results import KnownSoFar, analysis_with
from boite_noire._strategies.costs import port_costs
from boite_noire._views.report import Report
from boite_noire._views.unfinished import UnfinishedView

if TYPE_CHECKING:
    from boite_noire._reasons.steps import Step


class Solve(StrategyCommand):
    board = option("BOARD", str, None)
    counts = flag()
    explain = flag()
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        seed, given = seed_or_new(self.seed), None
        if self.board is not None:
            from boite_noire._formats.boards import board_to_hide

            given, settings, _ = board_to_hide(self.board, self.asked, console.note, self.time)
            box = self.strategy.completing(settings).box()
        else:
            can_ask = console.can_ask and not self.json
            box = self.asked_box(console, console.ask if can_ask else None)
        player = self.strategy.load(box)
        dealt, solver_seed = box.deal(Random(seed))
        real = dealt if given is None else given
        lesson = None
        if self.explain:
            from boite_noire._game.lesson import Lesson

            lesson = Lesson(player)

        def watch(trail: Trail[Deduced]) -> None:
            progress.advance(len(trail.shots) - progress.done)
            if self.counts and trail.shots:
                counted = trail.position().counted()
                counts.append((counted.count, counted.exact))
            if lesson:
                lesson.watch(trail.position())

        counts, known = list[tuple[int, bool]](), KnownSoFar([])
        unfinished = UnfinishedView(box, known, real)
        with limited(console, self.time, unfinished) as progress:
            solver = Solver(player, partial(box.fire, real), solver_seed)
            solution = solution_from(deduce(box, (), solver_seed), solver, known, watch)
        if counts:
            counts[-1] = solution.candidates, solution.exact
        report = Report(
            box, real, solution, self.strategy.name, seed, counts if self.counts else None
        )
        if lesson:
            from boite_noire._views.lesson import ExplainedReport

            console.deliver(ExplainedReport(report, lesson, console.say))
        else:
            console.deliver(report)


class Trace(GridCommand):
    WRITES = (*GridCommand.WRITES, ".svg")
    board = argument("BOARD", str)
    ports = arguments("PORT", str)
    svg = option("FILE", str, None)

    def run(self, console: Console) -> None:
        from boite_noire._formats.boards import board_to_hide
        from boite_noire._formats.ports import typed_port
        from boite_noire._views.paths import Paths
        from boite_noire._views.svg import draw

        require_format(self.svg, [".svg"])
        board, settings, _ = board_to_hide(self.board, self.asked, console.note)
        box = settings.box()
        grid = box.grid
        ports = [
            typed_port(port, grid) or grid.check_port(whole_number("PORT")(port))
            for port in self.ports
        ] or grid.ports
        paths = Paths(box, board, [follow(grid, box.rules, board, port) for port in ports])
        drawn = (self.output or "").lower().endswith(".svg")
        if self.output and drawn:
            console.save(self.output, draw(paths, console.say))
            console.output = None
            if not self.json and self.svg is None:
                return
        if self.svg == "-":
            console.write(draw(paths, console.say))
            return
        if self.svg is not None and not (drawn and self.svg == self.output):
            console.save(self.svg, draw(paths, console.say))
        console.deliver(paths)


class Share(BoxCommand):
    board = argument("BOARD", str)

    def run(self, console: Console) -> None:
        from boite_noire._formats.boards import board_to_hide
        from boite_noire._views.sharing import Sharing

        board, settings, _ = board_to_hide(self.board, self.asked, console.note)
        console.deliver(Sharing(settings.box(), board))


class Analyze(StrategyCommand):
    shots = argument("SHOTS", str)
    costs = flag()
    explain = flag()
    step = option("N", whole_number("--step", 1), None)
    svg = option("FILE", str, None, about="svg_steps")
    boards = option("N", whole_number("--boards", 0), None)
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        from boite_noire._formats.shots import read_shots
        from boite_noire._reasons.chain import explain
        from boite_noire._views.analysis import AnalysisView

        require_format(self.svg, [".svg"])
        shots, settings = read_shots(self.shots, self.asked, console.note, self.time)
        box = self.strategy.completing(settings).box()
        player = self.strategy.load(box)
        if self.costs:
            box.require_searchable()
        if not shots:
            console.tell(console.say("note.no_shots", file=source_name(self.shots)))
        if self.step:
            self._one_step(console, box, shots, self.step)
            return
        known = KnownSoFar(shots)
        with limited(console, self.time, UnfinishedView(box, known)):
            known.last = candidates = deduce(box, shots, self.seed or 0)
            refined = candidates.refined()
            analysis = analysis_with(refined, player.port(refined, seed_or_new(self.seed)))
            view = AnalysisView(box, analysis, None)
            if self.costs:
                by_port = port_costs(candidates, player, analysis.next)
                view = AnalysisView(box, analysis, by_port, candidates.closed_ports)
            if self.boards is not None:
                view = replace(view, boards=candidates.boards(self.boards))
            if self.explain or self.svg:
                view = replace(view, explained=(explain(refined), console.say))
        self._deliver(console, view, box, view.explained[0].steps if view.explained else [])

    def _one_step(self, console: Console, box: Box, shots: list[Shot], number: int) -> None:
        from boite_noire._reasons.chain import steps_of
        from boite_noire._views.steps import OneStep

        with console.thinking(self.time):
            chain = steps_of(deduce(box, shots, self.seed or 0).refined())
            steps = list(islice(chain, min(number, box.grid.area)))
        if len(steps) < number:
            raise bad_input("no_step", number=number, n=len(steps))
        self._deliver(console, OneStep(steps[-1], number, console.say), box, steps[-1:])

    def _deliver(self, console: Console, view: View, box: Box, steps: "list[Step]") -> None:
        if self.svg is not None:
            from boite_noire._views.pictures import draw_steps

            drawn = draw_steps(steps, self.step or 1, box.grid, console.say)
            if self.svg == "-":
                console.write(drawn)
                return
            console.save(self.svg, drawn)
        console.deliver(view)
