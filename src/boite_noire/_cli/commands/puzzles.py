"""The `puzzles` command."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import PurePath

from boite_noire._base.errors import BoiteNoireError, InputError, bad_input, message_of
from boite_noire._box.box import Box
from boite_noire._cli.choosing import Choosing
from boite_noire._cli.command import THINKING_TIME, BoxCommand
from boite_noire._cli.console import Console
from boite_noire._cli.hangup import interrupted_on_hangup
from boite_noire._cli.options import flag, option
from boite_noire._cli.values import whole_number
from boite_noire._game.puzzles import Puzzle, chosen_puzzles, puzzle_on, puzzles_of, seed_on
from boite_noire._reasons.steps import Level
from boite_noire._solver.loop import seed_or_new
from boite_noire._views.puzzles import PuzzleList
from boite_noire._views.sheet import LONGEST_SIDE, sheet

USUAL_PUZZLES, MOST_PUZZLES = 4, 200


class Puzzles(Choosing, BoxCommand):
    count = option("N", whole_number("--count", 1, MOST_PUZZLES), None)
    no_codes = flag()
    seed = option("N", whole_number("--seed"), None)
    time = THINKING_TIME

    @property
    def is_sheet(self) -> bool:
        return PurePath(self.output or "").suffix.lower() in (".html", ".htm")

    def run(self, console: Console) -> None:
        box, day = self.asked.box(), self.choice.day
        seed = seed_on(day) if day else seed_or_new(self.seed)
        count = self.count or (1 if day else USUAL_PUZZLES)
        if self.is_sheet and max(box.size) > LONGEST_SIDE:
            raise bad_input("sheet_size", size=box.grid, most=LONGEST_SIDE)
        made, left_out = list[Puzzle](), list[BoiteNoireError]()
        with interrupted_on_hangup():
            try:
                with console.thinking(self.time, "note.puzzles") as progress:
                    for puzzle in self._puzzles(box, count, seed, left_out.append):
                        made.append(puzzle)
                        progress.advance(1)
            finally:
                # Before any message, since the terminal may be gone.
                if made:
                    made.sort(key=lambda puzzle: puzzle.day or list(Level).index(puzzle.level))
                    self._deliver(PuzzleList(box, made, seed, not self.no_codes), console)
                for error in left_out:
                    console.tell(console.say("puzzles.left_out", cause=message_of(error)))
                if 0 < len(made) < count:
                    console.tell(console.say("puzzles.fewer", n=len(made), count=count))

    def _puzzles(
        self, box: Box, count: int, seed: int, left_out: Callable[[InputError], object]
    ) -> Iterator[Puzzle]:
        if first := self.daily:
            days = min(count, (date.max - first).days + 1)
            return (puzzle_on(box, first + timedelta(later)) for later in range(days))
        if self.technique:
            return islice(chosen_puzzles(box, self.choice, seed), count)
        return puzzles_of(box, self.level, count, seed, left_out)

    def _deliver(self, puzzles: PuzzleList, console: Console) -> None:
        if self.output and self.is_sheet:
            console.save(self.output, sheet(puzzles, console.say))
            if self.json:
                console.show(puzzles)
        else:
            console.deliver(puzzles)
