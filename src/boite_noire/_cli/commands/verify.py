"""The `verify` command: replay a strategy file on every board."""

from boite_noire._bench.verify import verified
from boite_noire._cli.command import PuzzleCommand
from boite_noire._cli.commands.many_games import score_of
from boite_noire._cli.console import Console
from boite_noire._cli.options import argument
from boite_noire._strategies.by_name import NamedStrategy
from boite_noire._views.bench import ScoreView


class Verify(PuzzleCommand):
    file = argument("FILE", NamedStrategy)

    def run(self, console: Console) -> None:
        puzzle = self.file.completing(self.asked).puzzle()
        plan = self.file.tree(puzzle)
        with console.progress("note.boards", puzzle.boards) as progress:
            score = score_of(verified(plan), progress, exhaustive=True)
        console.deliver(ScoreView(puzzle, self.file.name, None, score), self.file.name)
