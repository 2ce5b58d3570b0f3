"""Graded puzzles, as text that keeps their balls hidden, or as JSON that gives them."""

from dataclasses import dataclass

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.settings import json_stamp
from boite_noire._game.puzzles import GradedPuzzle
from boite_noire._game.state import Game
from boite_noire._views.game_board import draw_table
from boite_noire._views.style import Style, page


def name_of(number: int, graded: GradedPuzzle) -> Message:
    return Message("puzzles.name", number=number, level=Message(f"level.{graded.level}"))


@dataclass(frozen=True)
class PuzzleList:
    box: Box
    made: list[GradedPuzzle]
    seed: int

    def code(self, graded: GradedPuzzle) -> str:
        return write_any_code(self.box, graded.board, graded.shots)

    def json(self) -> dict[str, object]:
        puzzles = [
            {
                "shots": graded.shots,
                "real": sorted(graded.board),
                "level": graded.level,
                "code": self.code(graded),
                "techniques": graded.techniques,
            }
            for graded in self.made
        ]
        return json_stamp(self.box) | {"seed": self.seed, "puzzles": puzzles}

    def text(self, style: Style) -> str:
        """It has no stamp, so that the readers refuse it: it is not one game's shots."""
        blocks = [style.paragraph("puzzles.about", box=self.box.description, seed=self.seed)]
        for number, graded in enumerate(self.made, 1):
            game = Game(self.box, None)
            game.enter(graded.shots)
            name = style.paint(style.say(name_of(number, graded)), "heading")
            code = style.say("puzzles.code", code=self.code(graded))
            blocks.append([name, code, *draw_table(game, style)])
        how = [style.say("puzzles.play"), style.say("puzzles.solution")]
        return page(*blocks, style.paragraph("rim.legend"), how)
