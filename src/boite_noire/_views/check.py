"""Judged reports: one in full, or several files as a table."""

from dataclasses import dataclass, field
from itertools import zip_longest

from boite_noire._base.language import Language, Message
from boite_noire._box.grid import Board, Grid
from boite_noire._formats.settings import FORMAT, json_stamp
from boite_noire._game.marking import Marked
from boite_noire._judge.reports import CheckedReport
from boite_noire._views.ending import review_json, review_table, short_shot
from boite_noire._views.judging import UNKNOWN, columns, drawing, remarks, visible
from boite_noire._views.spreadsheet import as_text, spreadsheet
from boite_noire._views.style import Style, framed, page, printed_width, table

MOST_DRAWN = 3
MOST_SHOTS_SHOWN = 200
FIGURES = ["rays", "settled", "wasted", "par"]
GAP = 4


def figures(report: CheckedReport) -> list[int | None]:
    wasted = None if report.wasted is None else len(report.wasted)
    return [report.rays, report.settled, wasted, report.par]


def shown(figure: int | None) -> str:
    return UNKNOWN if figure is None else str(figure)


def report_json(say: Language, report: CheckedReport, marked: list[Marked]) -> dict[str, object]:
    """`marked` holds the reviews of its games, if there are any."""
    box = json_stamp(report.box) if report.box else {}
    read = {"real": sorted(report.real), "guess": sorted(report.guess), "shots": report.shots}
    review = next(
        (
            m.review
            for m in marked
            if (m.report.real, m.report.shots) == (report.real, report.shots)
        ),
        None,
    )
    return {
        "file": report.file,
        "verdict": report.verdict,
        "problems": list(map(say, report.problems)),
        "notes": list(map(say, report.notes)),
        **dict(zip(FIGURES, figures(report), strict=True)),
        "shots_true": report.shots_true,
        "count_true": report.count_true,
        "guess_right": report.guess_right,
        **{key: box.get(key) for key in ("rules", "size", "balls")},
        **(read if report.box else dict.fromkeys(read)),
        "count": report.count,
        "odds": report.odds,
        "review": review and review_json(review),
        **(
            {"games": [report_json(say, game, marked) for game in report.games]}
            if report.games
            else {}
        ),
    }


@dataclass(frozen=True)
class CheckView:
    reports: list[tuple[int, CheckedReport]]
    """With their ranks."""
    say: Language
    marked: list[Marked] = field(default_factory=list)
    """The games of a file that is checked alone."""

    def json(self) -> dict[str, object]:
        rows = [report_json(self.say, r, self.marked) | {"rank": rank} for rank, r in self.reports]
        return {"format": FORMAT, "reports": rows}

    def sheet(self, say: Language) -> str:
        rows = (
            [
                as_text(r.file),
                rank,
                say(f"verdict.{r.verdict}"),
                *figures(r),
                as_text(" ".join(map(say, r.problems))),
            ]
            for rank, r in self.reports
        )
        return spreadsheet(say, ["file", "rank", "verdict", *FIGURES, "problems"], rows)

    def text(self, style: Style) -> str:
        if self.marked:
            return page(
                *games_in_full(style, visible(self.reports[0][1].file), self.marked, MOST_DRAWN)
            )
        rows = [
            [str(rank), visible(r.file), style.say(f"verdict.{r.verdict}"), *map(shown, figures(r))]
            for rank, r in self.reports
        ]
        details = (
            [style.paint(visible(r.file), "heading"), *remarks(style, r.problems + r.notes)]
            for _, r in self.reports
            if r.problems or r.notes
        )
        heads = ["rank", "file", "verdict", *FIGURES]
        legend = style.sentences(
            Message(f"judge.{name}") for name in ("one_board", "legend", "alone")
        )
        return page(columns(style, heads, rows, {"file", "verdict"}), legend, *details)


def games_in_full(style: Style, name: str, games: list[Marked], most_drawn: int) -> list[list[str]]:
    def title(number: int) -> str:
        return style.say("referee.game", command=name, number=number) if games[1:] else name

    return [
        block
        for n, game in enumerate(games, 1)
        for block in in_full(style, title(n), game, most_drawn)
    ]


def facts_of(report: CheckedReport, say: Language) -> dict[str, str]:
    facts = {
        fact: say("judge.yes" if getattr(report, fact) else "judge.no")
        for fact in ("shots_true", "count_true", "guess_right")
    }
    facts |= dict(zip(FIGURES, map(shown, figures(report)), strict=True))
    if wasted := report.wasted:
        numbers = ", ".join(map(str, wasted[:10])) + ", ..." * (len(wasted) > 10)
        facts["wasted"] = say(Message("judge.wasted", n=len(wasted), numbers=numbers))
    return {say(f"fact.{fact}"): value for fact, value in facts.items()}


def in_full(style: Style, name: str, marked: Marked, most_drawn: int) -> list[list[str]]:
    say, (report, review), box = style.say, marked, marked.report.box
    verdict = say(f"verdict.{report.verdict}")
    title = [style.paint(say("judge.title", name=name, verdict=verdict), "heading")]
    said = [remarks(style, [message]) for message in report.problems + report.notes]
    if box is None:
        return [title, *said]
    drawn = [drawing(style, box, report.real, w.ray) for w in report.wrong_rays[:most_drawn]]
    # The wrong shots are the first problems, and each drawing goes under its own.
    paired = [block for pair in zip(said, drawn, strict=False) for block in pair]
    return [
        title,
        table({say("fact.box"): say(box.description)} | facts_of(report, say)),
        *paired,
        style.paragraph("trace.legend") if drawn else [],
        *said[len(drawn) :],
        *as_read(style, box.grid, report),
        [style.heading("review"), *review_table(style, review)] if review and review.rays else [],
    ]


def as_read(style: Style, grid: Grid, report: CheckedReport) -> list[list[str]]:
    """The grids and the shots as they were understood, so that a misreading shows at a glance."""

    def panel(name: str, board: Board) -> list[str]:
        width = 3 if grid.ports[-1] < 100 else 4
        marks = style.paint(" · ".rjust(width), "faint"), style.paint(" ● ".rjust(width), "ball")
        box = framed(
            grid,
            width,
            lambda cell: marks[cell in board],
            lambda _, port: style.paint(port, "faint"),
            {},
        )
        return [style.paint(style.say(f"judge.read_{name}"), "heading"), *box]

    panels = [panel("real", report.real), panel("guess", report.guess)]
    width = max(map(printed_width, panels[0])) + GAP
    if 2 * width - GAP <= style.width:
        panels = [
            [
                a + " " * (width - printed_width(a)) + b
                for a, b in zip_longest(*panels, fillvalue="")
            ]
        ]
    # A shot is not broken over two lines.
    shots = [
        short_shot(shot, style.say).replace(" ", "\0") for shot in report.shots[:MOST_SHOTS_SHOWN]
    ]
    listed = ", ".join(shots + ["..."] * (len(report.shots) > MOST_SHOTS_SHOWN)) or style.say(
        "word.none"
    )
    return [*panels, style.paragraph("judge.read_shots", shots=listed, count=report.count)]
