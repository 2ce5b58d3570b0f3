"""The commands that play a strategy on many boards: `bench` and `tree`."""

from collections import Counter
from collections.abc import Generator
from functools import partial

from boite_noire._base.errors import bad_input
from boite_noire._base.hardware import usable_cores
from boite_noire._base.language import Amount
from boite_noire._bench.measure import Trial
from boite_noire._bench.score import Row, Score, gathered
from boite_noire._cli.command import JOBS, THINKING_TIME
from boite_noire._cli.console import Console, Progress
from boite_noire._cli.options import option
from boite_noire._cli.setup import StrategyCommand
from boite_noire._cli.values import whole_number
from boite_noire._solver.loop import seed_or_new
from boite_noire._strategies.by_name import NamedStrategy
from boite_noire._table.whole import has_table, whole_table
from boite_noire._views.bench import ScoreView
from boite_noire._views.spreadsheet import MOST_ROWS

WHOLE_CRIB_UP_TO = 2500
"""Boards. The crib for more is cut at a few rays, unless `--depth` says otherwise."""
CUT_CRIB_AT = 2
WHOLE_JSON_UP_TO = 1_000_000


def score_of(
    parts: Generator[Counter[int], None, None], progress: Progress, *, exhaustive: bool
) -> Score:
    return Score(gathered(parts, progress.advance), exhaustive)


class Bench(StrategyCommand):
    WRITES = (*StrategyCommand.WRITES, ".csv")
    against = option("NAME", NamedStrategy, None)
    games = option("N", whole_number("--games", 1), None)
    jobs = JOBS
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        entrants = [self.strategy, *([self.against] if self.against else [])]
        settings = self.asked
        for entrant in entrants:
            settings = entrant.completing(settings)
        box, seed = settings.box(), seed_or_new(self.seed)
        trial = Trial(box, entrants, seed, self.games, self.jobs, self.time)
        rows = list[Row]()
        if console.ending == ".csv" and (self.games or box.boards) > MOST_ROWS:
            raise bad_input("many_rows", most=Amount(MOST_ROWS))
        with console.progress("note.boards", trial.steps) as progress:
            compiling = partial(progress.remark, console.say("note.compiling"))
            if console.ending == ".csv":
                rows = trial.rows(progress.advance, compiling)
                score = trial.score_of(Counter(rays for _, rays in rows))
            else:
                score = trial.score(progress.advance, compiling)
        console.deliver(ScoreView(box, self.strategy.name, score.seed, score, rows))


class Tree(StrategyCommand):
    depth = option("N", whole_number("--depth", 1), None)

    def run(self, console: Console) -> None:
        from boite_noire._bench.outline import branches, outline
        from boite_noire._views.crib import Crib

        box = self.strategy.completing(self.asked).box()
        box.require_searchable()
        if len(box.counts) > 1:
            raise bad_input("one_count", command="tree")
        if not has_table(box):
            raise bad_input("tree_large", box=box.description)
        if self.depth is not None:
            depth = self.depth
        elif not self.json and box.boards > WHOLE_CRIB_UP_TO:
            depth = CUT_CRIB_AT
        elif box.boards > WHOLE_JSON_UP_TO:
            raise bad_input("tree_depth", box=box.description)
        else:
            depth = len(box.grid.ports) + 1
        player, seed = self.strategy.load(box), seed_or_new(self.seed)
        table = whole_table(box, usable_cores(), lambda: None)
        quick = branches(table, player, depth) if self.json else None
        root = quick or outline(table, player, seed, depth)
        console.deliver(Crib(box, self.strategy.name, root))
