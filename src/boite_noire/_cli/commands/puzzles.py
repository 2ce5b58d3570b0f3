"""The `puzzles` command."""

from pathlib import PurePath

from boite_noire._base.errors import BoiteNoireError, bad_input, message_of
from boite_noire._cli.command import THINKING_TIME, BoxCommand
from boite_noire._cli.console import Console
from boite_noire._cli.options import option
from boite_noire._cli.values import whole_number
from boite_noire._game.puzzles import Puzzle, puzzles_of
from boite_noire._reasons.steps import Level
from boite_noire._solver.loop import seed_or_new
from boite_noire._views.puzzles import PuzzleList
from boite_noire._views.sheet import LONGEST_SIDE, sheet

MOST_PUZZLES = 200


def level_named(text: str) -> Level:
    if text not in list(Level):
        raise bad_input("level", name=repr(text), known=", ".join(Level))
    return Level(text)


class Puzzles(BoxCommand):
    count = option("N", whole_number("--count", 1, MOST_PUZZLES), 4)
    level = option("|".join(Level), level_named, None)
    seed = option("N", whole_number("--seed"), None)
    time = THINKING_TIME

    @property
    def is_sheet(self) -> bool:
        return PurePath(self.output or "").suffix.lower() in (".html", ".htm")

    def run(self, console: Console) -> None:
        box, seed = self.asked.box(), seed_or_new(self.seed)
        if self.is_sheet and max(box.size) > LONGEST_SIDE:
            raise bad_input("sheet_size", size=box.grid, most=LONGEST_SIDE)
        made, left_out = list[Puzzle](), list[BoiteNoireError]()
        try:
            with console.thinking(self.time, "note.puzzles") as progress:
                for puzzle in puzzles_of(box, self.level, self.count, seed, left_out.append):
                    made.append(puzzle)
                    progress.advance(1)
        finally:
            for error in left_out:
                console.tell(console.say("puzzles.left_out", cause=message_of(error)))
            # Those that are made are not lost with the one that failed.
            if 0 < len(made) < self.count:
                console.tell(console.say("puzzles.fewer", n=len(made), count=self.count))
            if made:
                made.sort(key=lambda puzzle: list(Level).index(puzzle.level))
                self._deliver(PuzzleList(box, made, seed), console)

    def _deliver(self, puzzles: PuzzleList, console: Console) -> None:
        if self.output and self.is_sheet:
            console.save(self.output, sheet(puzzles, console.say))
            if self.json:
                console.show(puzzles)
        else:
            console.deliver(puzzles)
