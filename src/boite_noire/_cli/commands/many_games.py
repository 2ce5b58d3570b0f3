"""The commands that play a strategy on many boards: `bench`, `verify` and `tree`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from functools import partial

from boite_noire._base.errors import bad_input
from boite_noire._base.hardware import usable_cores
from boite_noire._bench.every_board import on_every_board, require_table
from boite_noire._bench.score import Score
from boite_noire._cli.console import Console, Progress
from boite_noire._cli.values import jobs_of, seed_of, thinking_time, whole_number
from boite_noire._formats.settings import Settings
from boite_noire._solver.loop import seed_or_new
from boite_noire._strategies.by_name import is_repeatable, load_strategy, settings_with
from boite_noire._table.whole import has_table, whole_table
from boite_noire._views.bench import ScoreView

WHOLE_CRIB_UP_TO = 2500
"""Boards. The crib for more is cut at a few rays, unless `--depth` says otherwise."""
CUT_CRIB_AT = 2
WHOLE_JSON_UP_TO = 1_000_000


def score_of(
    parts: Generator[Counter[int], None, None], progress: Progress, *, exhaustive: bool
) -> Score:
    histogram = Counter[int]()
    with closing(parts):
        for part in parts:
            histogram.update(part)
            progress.advance(part.total())
    return Score(dict(sorted(histogram.items())), exhaustive)


def bench(args: Namespace, console: Console) -> None:
    puzzle = settings_with(args.strategy, Settings.parse(vars(args))).puzzle()
    seed, jobs = seed_or_new(seed_of(args)), jobs_of(args)
    seconds = thinking_time(args)
    games = None if args.games is None else whole_number("--games", args.games, 1)
    if games is None:
        puzzle.require_searchable()
        require_table(puzzle)
    strategy = load_strategy(args.strategy, puzzle)

    with console.progress("note.boards", games or puzzle.boards) as progress:
        compiling = partial(progress.remark, console.say("note.compiling"))
        if games is None:
            parts = on_every_board(puzzle, strategy, seed, jobs, compiling)
        else:
            from boite_noire._bench.random_games import on_random_boards

            parts = on_random_boards(puzzle, args.strategy, seed, games, jobs, compiling, seconds)
        score = score_of(parts, progress, exhaustive=games is None)
    by_chance = games is not None or not is_repeatable(args.strategy)
    console.deliver(
        ScoreView(puzzle, args.strategy, seed if by_chance else None, score), args, args.strategy
    )


def verify(args: Namespace, console: Console) -> None:
    from boite_noire._bench.verify import verified
    from boite_noire._strategies.by_name import plan_for

    puzzle = settings_with(args.file, Settings.parse(vars(args))).puzzle()
    plan = plan_for(args.file, puzzle)
    with console.progress("note.boards", puzzle.boards, delay=0) as progress:
        score = score_of(verified(plan), progress, exhaustive=True)
    console.deliver(ScoreView(puzzle, args.file, None, score), args, args.file)


def tree(args: Namespace, console: Console) -> None:
    from boite_noire._bench.outline import outline
    from boite_noire._views.crib import Crib

    puzzle = settings_with(args.strategy, Settings.parse(vars(args))).puzzle()
    puzzle.require_searchable()
    if len(puzzle.counts) > 1:
        raise bad_input("one_count", command="tree")
    if not has_table(puzzle):
        raise bad_input("tree_large", puzzle=puzzle.description)
    if args.depth is not None:
        depth = whole_number("--depth", args.depth, 1)
    elif not args.json and puzzle.boards > WHOLE_CRIB_UP_TO:
        depth = CUT_CRIB_AT
    elif puzzle.boards > WHOLE_JSON_UP_TO:
        raise bad_input("tree_depth", puzzle=puzzle.description)
    else:
        depth = len(puzzle.grid.ports) + 1
    strategy, seed = load_strategy(args.strategy, puzzle), seed_or_new(seed_of(args))
    root = outline(whole_table(puzzle, usable_cores(), lambda: None), strategy, seed, depth)
    console.deliver(Crib(puzzle, args.strategy, root), args, args.strategy)
