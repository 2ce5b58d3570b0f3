"""Graded puzzles, as text that keeps their balls hidden, or as JSON that gives them."""

from dataclasses import dataclass

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.settings import json_stamp
from boite_noire._game.puzzles import Puzzle
from boite_noire._game.state import Game
from boite_noire._views.game_board import draw_table
from boite_noire._views.style import Style, page


def name_of(number: int, puzzle: Puzzle) -> Message:
    key = "puzzles.daily" if puzzle.day else "puzzles.name"
    return Message(key, number=number, day=str(puzzle.day), level=puzzle.level.named)


@dataclass(frozen=True)
class PuzzleList:
    box: Box
    made: list[Puzzle]
    seed: int
    with_codes: bool = True
    """A code gives its puzzle's answer away, and so does the seed."""

    def code(self, puzzle: Puzzle) -> str:
        return write_any_code(self.box, puzzle.board, puzzle.shots)

    def about(self, *, with_seed: bool) -> Message:
        key = "about" if with_seed and not self.made[0].day else "about_unseeded"
        return Message(f"puzzles.{key}", box=self.box.description, seed=self.seed)

    def json(self) -> dict[str, object]:
        puzzles = [
            {
                "shots": puzzle.shots,
                "real": sorted(puzzle.board),
                "level": puzzle.level,
                "code": self.code(puzzle),
                "techniques": puzzle.techniques,
                "day": puzzle.day and str(puzzle.day),
            }
            for puzzle in self.made
        ]
        return json_stamp(self.box) | {"seed": self.seed, "puzzles": puzzles}

    def text(self, style: Style) -> str:
        """It has no stamp, so that the readers refuse it: it is not one game's shots."""
        blocks = [style.sentences([self.about(with_seed=self.with_codes)])]
        for number, puzzle in enumerate(self.made, 1):
            game = Game(self.box, None)
            game.enter(puzzle.shots)
            name = style.paint(style.say(name_of(number, puzzle)), "heading")
            code = [style.say("puzzles.code", code=self.code(puzzle))] * self.with_codes
            blocks.append([name, *code, *draw_table(game, style)])
        how = [style.say("puzzles.play"), style.say("puzzles.solution")] * self.with_codes
        return page(*blocks, style.paragraph("rim.legend"), how)
