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
    return Message("puzzles.name", number=number, level=Message(f"level.{puzzle.level}"))


@dataclass(frozen=True)
class PuzzleList:
    box: Box
    made: list[Puzzle]
    seed: int

    def code(self, puzzle: Puzzle) -> str:
        return write_any_code(self.box, puzzle.board, puzzle.shots)

    def json(self) -> dict[str, object]:
        puzzles = [
            {
                "shots": puzzle.shots,
                "real": sorted(puzzle.board),
                "level": puzzle.level,
                "code": self.code(puzzle),
                "techniques": puzzle.techniques,
            }
            for puzzle in self.made
        ]
        return json_stamp(self.box) | {"seed": self.seed, "puzzles": puzzles}

    def text(self, style: Style) -> str:
        """It has no stamp, so that the readers refuse it: it is not one game's shots."""
        blocks = [style.paragraph("puzzles.about", box=self.box.description, seed=self.seed)]
        for number, puzzle in enumerate(self.made, 1):
            game = Game(self.box, None)
            game.enter(puzzle.shots)
            name = style.paint(style.say(name_of(number, puzzle)), "heading")
            code = style.say("puzzles.code", code=self.code(puzzle))
            blocks.append([name, code, *draw_table(game, style)])
        how = [style.say("puzzles.play"), style.say("puzzles.solution")]
        return page(*blocks, style.paragraph("rim.legend"), how)
