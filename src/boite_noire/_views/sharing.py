"""The ways to hand a puzzle to someone else without showing its balls."""

from dataclasses import dataclass

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.settings import json_stamp
from boite_noire._formats.tatham_ids import write_id
from boite_noire._views.style import Style, page


@dataclass(frozen=True)
class Sharing:
    box: Box
    board: Board
    given: Shots = ()

    def json(self) -> dict[str, object]:
        code = write_any_code(self.box, self.board, self.given)
        tatham = write_id(self.box, self.board)
        return json_stamp(self.box) | {"code": code, "tatham_id": tatham}

    def text(self, style: Style) -> str:
        """The ID is a comment, so that the text reads back as the code."""
        lines = [write_any_code(self.box, self.board, self.given)]
        if tatham := write_id(self.box, self.board):
            same = self.box.rules.name == "classic"
            lines += ["# " + style.say("share.tatham" if same else "share.classic", name=tatham)]
        return page(lines)
