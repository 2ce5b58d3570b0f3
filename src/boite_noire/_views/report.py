"""The exercise's report: the real grid, the guessed grid, the number of rays, every shot."""

from collections.abc import Sequence
from dataclasses import dataclass

from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Grid, Shot
from boite_noire._formats.settings import json_stamp, stamp
from boite_noire._solver.results import Findings, Solution
from boite_noire._views.style import Style, page


def findings_json(findings: Findings) -> dict[str, object]:
    return {
        "shots": findings.shots,
        "candidates": findings.candidates,
        "exact": findings.exact,
        "guess": sorted(findings.guess),
        "certain_balls": sorted(findings.certain_balls),
        "certain_empty": sorted(findings.certain_empty),
    }


def four_parts(
    style: Style,
    grid: Grid,
    real: Board | None,
    guess: Board,
    shots: Sequence[Shot],
    remarks: list[str] | None = None,
    note: list[str] | None = None,
) -> list[list[str]]:
    return [
        [] if real is None else [style.heading("real"), *style.exercise_grid(grid, real)],
        [style.heading("guess"), *style.exercise_grid(grid, guess)],
        note or [],
        [style.say("report.rays", heading=style.heading("rays"), rays=len(shots))],
        style.history(shots, remarks),
    ]


def twins_note(style: Style, solution: Solution) -> list[str]:
    if solution.candidates == 1 and solution.exact:
        return []
    boards = style.amount(solution.candidates, solution.exact)
    return [
        *style.paragraph("report.twins", boards=boards),
        *style.paragraph("report.certain", cells=style.cells(solution.certain_balls)),
    ]


@dataclass(frozen=True)
class Report:
    box: Box
    real: Board
    solution: Solution
    strategy: str
    seed: int
    counts: list[tuple[int, bool]] | None
    """On request, the boards left after each shot, and whether that figure is exact."""

    def json(self) -> dict[str, object]:
        data = json_stamp(self.box) | {"strategy": self.strategy, "seed": self.seed}
        data |= {"real": sorted(self.real), "rays": self.solution.rays}
        data |= findings_json(self.solution)
        if self.counts is not None:
            data["counts"] = [count for count, _ in self.counts]
            data["counts_exact"] = [exact for _, exact in self.counts]
        return data

    def text(self, style: Style) -> str:
        grid, solution = self.box.grid, self.solution
        remarks = [
            style.say("report.left", boards=style.amount(count, exact), n=count)
            for count, exact in self.counts or ()
        ]
        note = twins_note(style, solution)
        return page(
            *four_parts(style, grid, self.real, solution.guess, solution.shots, remarks, note),
            [style.paint(stamp(self.box, strategy=self.strategy, seed=self.seed), "faint")],
        )
