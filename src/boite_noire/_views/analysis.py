"""What some shots prove: the count, a map of probabilities, and the next ray."""

from dataclasses import dataclass

from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Cell
from boite_noire._formats.settings import json_stamp, stamp
from boite_noire._reasons.chain import Explanation
from boite_noire._reasons.wording import as_text, closing
from boite_noire._solver.results import Analysis
from boite_noire._strategies.lookahead import Cost
from boite_noire._views.report import findings_json
from boite_noire._views.steps import explanation_blocks, step_json
from boite_noire._views.style import ARROWS, Style, framed, page

# Black on ever warmer backgrounds, from the terminal's 256 colours.
HEAT = [f"30;48;5;{colour}" for colour in (230, 229, 222, 215, 209)]
ROUGH = 0.25
"""Rays. With a larger standard error, even a cost's first decimal is unknown."""


@dataclass(frozen=True)
class AnalysisView:
    box: Box
    analysis: Analysis
    costs: dict[int, Cost] | None
    """On request, for each open port, the cheapest first."""
    closed: tuple[int, ...] = ()
    boards: list[Board] | None = None
    """On request, some that fit."""
    explained: tuple[Explanation, Language] | None = None
    """On request, with the language of its sentences in JSON."""

    def json(self) -> dict[str, object]:
        more: dict[str, object] = {
            "probabilities": self.analysis.probabilities,
            "next": self.analysis.next,
        }
        if self.costs is not None:
            more["costs"] = [
                {"port": port, "rays": cost.mean, "exact": cost.exact, "error": cost.error}
                for port, cost in self.costs.items()
            ]
        if self.boards is not None:
            more["boards"] = list(map(sorted, self.boards))
        if self.explained:
            explanation, say = self.explained
            more["steps"] = [step_json(step, say) for step in explanation.steps]
            more["rest"] = say(as_text(closing(explanation.rest)))
        return json_stamp(self.box) | findings_json(self.analysis) | more

    def text(self, style: Style) -> str:
        analysis = self.analysis
        boards = style.amount(analysis.candidates, analysis.exact)
        fit = style.paragraph(
            "analysis.fit", boards=boards, n=analysis.candidates, box=self.box.description
        )
        return page(
            style.history(analysis.shots),
            [style.heading("analysis"), *fit],
            *(explanation_blocks(self.explained[0], style) if self.explained else ()),
            *self.chances(style),
            [
                *style.paragraph("report.certain", cells=style.cells(analysis.certain_balls)),
                *style.paragraph("analysis.guess", cells=style.cells(analysis.guess)),
                *self._advice(style),
            ],
            self._costs(style),
            self._boards(style),
            [style.paint(stamp(self.box), "faint")],
        )

    def chances(self, style: Style) -> list[list[str]]:
        legend = "analysis.legend" if self.analysis.exact else "analysis.legend_estimate"
        return [self._map(style), style.paragraph(legend)]

    def _boards(self, style: Style) -> list[str]:
        if not self.boards:
            return []
        every = self.analysis.exact and len(self.boards) == self.analysis.candidates
        key = "analysis.boards_all" if every else "analysis.boards_some"
        title = style.paragraph(key, n=style.say.number(len(self.boards)))
        return [*title, *(f"  {style.cells(board)}" for board in self.boards)]

    def _costs(self, style: Style) -> list[str]:
        if not self.costs:
            return []
        exact = all(cost.exact for cost in self.costs.values())
        error = max(cost.error for cost in self.costs.values())
        decimals = 3 if exact else 1 if error < ROUGH else 0
        figures = (
            (port, style.say.number(cost.mean, decimals)) for port, cost in self.costs.items()
        )
        items = [f"{port:>3} {figure if exact else '~' + figure:>7}" for port, figure in figures]
        rows = -(-len(items) // 5)
        margin = style.say.number(error, 1)
        settled = " ".join(map(str, self.closed))
        return [
            *style.paragraph("analysis.costs" if exact else "analysis.costs_estimate"),
            *("    ".join(items[row::rows]) for row in range(rows)),
            *(style.paragraph("analysis.costs_error", rays=margin) if error >= 0.05 else []),
            *(style.paragraph("analysis.settled", ports=settled) if settled else []),
        ]

    def _advice(self, style: Style) -> list[str]:
        if self.analysis.next is not None:
            return [style.paint(style.say("analysis.next", port=self.analysis.next), "heading")]
        alone = self.analysis.candidates == 1 and self.analysis.exact
        return style.paragraph("analysis.found" if alone else "analysis.twins")

    def _map(self, style: Style) -> list[str]:
        analysis, grid = self.analysis, self.box.grid
        chances = {(r, c): analysis.probabilities[r - 1][c - 1] for r, c in grid.cells}
        hottest = max(
            (p for cell, p in chances.items() if cell not in analysis.certain_balls), default=1
        )

        # A wide grid gives up a column a cell rather than wrap.
        width = 3 if style.width < 4 * grid.columns + 8 and grid.ports[-1] < 100 else 4

        def inside(cell: Cell) -> str:
            if cell in analysis.certain_balls:
                return style.paint("● ".rjust(width), "ball")
            if cell in analysis.certain_empty:
                return style.paint("· ".rjust(width), "faint")
            percent = round(100 * chances[cell])
            text = "<1" if percent < 1 else ">99" if percent > 99 else str(percent)
            return style.paint(
                f"{text[1 - width :]} ".rjust(width),
                HEAT[round(chances[cell] / hottest * (len(HEAT) - 1))],
            )

        def label(port: int, text: str) -> str:
            return style.paint(text, "turn" if port == analysis.next else "faint")

        gates = {}
        if analysis.next is not None:
            gates[analysis.next] = style.paint(ARROWS[grid.start(analysis.next)[1]], "turn")
        return framed(grid, width, inside, label, gates)
