"""The commands about one game: `solve`, `trace`, `analyze` and `share`."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from random import Random

from boite_noire._box.puzzle import ball_counts
from boite_noire._box.tracer import follow
from boite_noire._cli.console import Console
from boite_noire._cli.setup import ask_puzzle, limited
from boite_noire._cli.values import integer, seed_of
from boite_noire._deduction.deduce import deduce
from boite_noire._formats.files import source_name
from boite_noire._formats.settings import Settings
from boite_noire._solver.loop import play, seed_or_new
from boite_noire._solver.results import KnownSoFar, analysis_of, solution_of
from boite_noire._strategies.by_name import load_strategy, settings_with
from boite_noire._views.report import Report


def solve(args: Namespace, console: Console) -> None:
    asked, seed = Settings.parse(vars(args)), seed_or_new(seed_of(args))
    given = None
    if args.board is not None:
        from boite_noire._formats.boards import read_puzzle

        given, settings = read_puzzle(args.board, asked, console.skipped)
        puzzle = settings_with(args.strategy, settings).puzzle()
    elif (
        (asked := settings_with(args.strategy, asked)).counts is None
        and not args.json
        and console.can_ask
    ):
        puzzle = ask_puzzle(console, asked, console.ask)
    else:
        puzzle = asked.puzzle()
    strategy = load_strategy(args.strategy, puzzle)
    dealt, solver_seed = puzzle.deal(Random(seed))
    real = dealt if given is None else given

    counts, known = [], KnownSoFar([])
    with limited(args, console, puzzle, known, real) as progress:
        start = deduce(puzzle, (), solver_seed)
        fire = known.firing(partial(puzzle.fire, real))
        for candidates in play(start, fire, strategy, solver_seed):
            known.last = candidates
            progress.advance(bool(candidates.shots))
            if args.counts and candidates.shots:
                counted = candidates.counted()
                counts.append((counted.count, counted.exact))
        solution = solution_of(candidates)
    if counts:
        counts[-1] = solution.candidates, solution.exact
    report = Report(puzzle, real, solution, args.strategy, seed, counts if args.counts else None)
    console.deliver(report, args, args.board)


def trace(args: Namespace, console: Console) -> None:
    from boite_noire._formats.boards import read_board
    from boite_noire._views.paths import Paths
    from boite_noire._views.svg import draw

    board, settings = read_board(args.board, Settings.parse(vars(args)), console.skipped)
    puzzle = replace(settings, counts=ball_counts(len(board))).puzzle()
    grid = puzzle.grid
    ports = [grid.check_port(integer("PORT", port)) for port in args.ports] or grid.ports
    paths = Paths(puzzle, board, [follow(grid, puzzle.rules, board, port) for port in ports])
    if (args.output or "").lower().endswith(".svg"):
        console.save(args.output, draw(paths, console.say), args.board)
        args.output = None
        if not args.json and args.svg is None:
            return
    if args.svg == "-":
        console.write(draw(paths, console.say))
        return
    if args.svg is not None:
        console.save(args.svg, draw(paths, console.say), args.board)
    console.deliver(paths, args, args.board)


def share(args: Namespace, console: Console) -> None:
    from boite_noire._formats.boards import read_puzzle
    from boite_noire._views.sharing import Sharing

    board, settings = read_puzzle(args.board, Settings.parse(vars(args)), console.skipped)
    console.deliver(Sharing(settings.puzzle(), board), args, args.board)


def analyze(args: Namespace, console: Console) -> None:
    from boite_noire._formats.shots import read_shots
    from boite_noire._strategies.lookahead import costs
    from boite_noire._views.analysis import AnalysisView

    shots, settings = read_shots(args.shots, Settings.parse(vars(args)), console.skipped)
    puzzle = settings_with(args.strategy, settings).puzzle()
    seed, strategy = seed_of(args), load_strategy(args.strategy, puzzle)
    if args.costs:
        puzzle.require_searchable()
    if not shots:
        console.tell(console.say("note.no_shots", file=source_name(args.shots)))
    with limited(args, console, puzzle, known := KnownSoFar(shots)):
        known.last = candidates = deduce(puzzle, shots, seed or 0)
        analysis = analysis_of(candidates, strategy, seed_or_new(seed))
        view = AnalysisView(puzzle, analysis, None)
        if args.costs:
            ports = candidates.open_ports
            by_port = dict(zip(ports, costs(candidates, ports), strict=True))
            view = AnalysisView(puzzle, analysis, by_port, candidates.closed_ports)
    console.deliver(view, args, args.shots)
