"""The four parts of a report, ours or another program's, as they were written."""

from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.grid import Board, Shot
from boite_noire._formats.boards import board_of
from boite_noire._formats.files import located
from boite_noire._formats.lines import Skipped, json_list, parse_json
from boite_noire._formats.settings import Settings
from boite_noire._formats.sheets import sort_lines
from boite_noire._formats.shots import parse_shots, shots_of


class WrittenReport(NamedTuple):
    """A part that is missing is None. Nothing says that the parts agree with each other."""

    real: Board | None
    guess: Board | None
    rays: int | None
    shots: list[Shot] | None
    settings: Settings


def parse_report(text: str, asked: Settings, skipped: Skipped = id) -> WrittenReport:
    boards: dict[str, Board] = {}
    if isinstance(data := parse_json(text), dict):
        listed, settings = parse_shots(text, asked)
        for part in ("real", "guess"):
            if data.get(part) is not None:
                with located(Message("place.key", key=part)):
                    boards[part] = settings.grid_or_default.check_board(json_list(data, part))
        rays = data["rays"] if type(data.get("rays")) is int else None
        return WrittenReport(boards.get("real"), boards.get("guess"), rays, listed, settings)
    sheet, shots = sort_lines(text, asked, skipped), None
    settings, notes = asked.over(sheet.said), id if sheet.stamped else skipped
    for part in ("real", "guess"):
        if part in sheet.parts:
            with located(Message(f"heading.{part}")):
                boards[part], settings = board_of(sheet.parts[part], settings, notes)
    if "shots" in sheet.parts:
        shots, settings = shots_of(sheet, settings, skipped)
    return WrittenReport(boards.get("real"), boards.get("guess"), sheet.rays, shots, settings)
