"""What is known when deduction runs out of time or memory. It holds no guess."""

from dataclasses import dataclass

from boite_noire._box.box import Box
from boite_noire._box.grid import Board
from boite_noire._formats.settings import json_stamp, stamp
from boite_noire._solver.results import KnownSoFar
from boite_noire._views.style import Style, page


@dataclass(frozen=True)
class UnfinishedView:
    box: Box
    known: KnownSoFar
    real: Board | None = None

    def json(self) -> dict[str, object]:
        known, last = self.known, self.known.last
        data = json_stamp(self.box) | ({} if self.real is None else {"real": sorted(self.real)})
        return data | {
            "unfinished": True,
            "rays": len(known.shots),
            "shots": known.shots,
            "shots_used": len(last.shots) if last else 0,
            "candidates": last.count if last else None,
            "exact": bool(last and last.exact and len(last.shots) == len(known.shots)),
            "guess": None,
            "certain_balls": sorted(known.certain(True)),
            "certain_empty": sorted(known.certain(False)),
        }

    def text(self, style: Style) -> str:
        known, real = self.known, self.real
        lines = style.paragraph("unfinished.no_guess")
        if last := known.last:
            boards = style.amount(last.count, last.exact)
            lines += style.paragraph("unfinished.count", boards=boards, n=len(last.shots))
            lines += style.paragraph("report.certain", cells=style.cells(known.certain(True)))
            lines += style.paragraph("unfinished.empty", cells=style.cells(known.certain(False)))
        grid = self.box.grid
        return page(
            [] if real is None else [style.heading("real"), *style.exercise_grid(grid, real)],
            style.history(known.shots),
            [style.heading("analysis"), *lines],
            [style.paint(stamp(self.box), "faint")],
        )
