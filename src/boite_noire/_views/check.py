"""Judged reports: one in full, or a class as a table."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from boite_noire._base.language import LANGUAGES, Language, Message
from boite_noire._formats.settings import FORMAT, json_stamp
from boite_noire._judge.reports import CheckedReport
from boite_noire._views.judging import UNKNOWN, columns, drawing, remarks, visible
from boite_noire._views.style import Style, page, table

MOST_DRAWN = 3
FIGURES = ["rays", "settled", "wasted", "par"]
SHEET = ["file", "rank", "verdict", *FIGURES, "problems"]
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel takes UTF-8 for the local code page."""


def figures(report: CheckedReport) -> list[int | None]:
    wasted = None if report.wasted is None else len(report.wasted)
    return [report.rays, report.settled, wasted, report.par]


def shown(figure: int | None) -> str:
    return UNKNOWN if figure is None else str(figure)


@dataclass(frozen=True)
class CheckView:
    reports: list[tuple[int, CheckedReport]]
    """With their ranks."""
    say: Language

    def json(self) -> dict[str, object]:
        return {"format": FORMAT, "reports": [self._row(*ranked) for ranked in self.reports]}

    def _row(self, rank: int, report: CheckedReport) -> dict[str, object]:
        box = json_stamp(report.box) if report.box else {}
        return {
            "file": report.file,
            "rank": rank,
            "verdict": report.verdict,
            "problems": list(map(self.say, report.problems)),
            "notes": list(map(self.say, report.notes)),
            **dict(zip(FIGURES, figures(report), strict=True)),
            "shots_true": report.shots_true,
            "count_true": report.count_true,
            "guess_right": report.guess_right,
            **{key: box.get(key) for key in ("rules", "size", "balls")},
        }

    def text(self, style: Style) -> str:
        if len(self.reports) == 1:
            return page(*in_full(style, self.reports[0][1]))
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
        legend = style.paragraph("judge.legend")
        return page(*details, columns(style, heads, rows, {"file", "verdict"}), legend)


def in_full(style: Style, report: CheckedReport) -> list[list[str]]:
    say, box = style.say, report.box
    verdict = say(f"verdict.{report.verdict}")
    title = [style.paint(say("judge.title", name=visible(report.file), verdict=verdict), "heading")]
    said = [remarks(style, [message]) for message in report.problems + report.notes]
    if box is None:
        return [title, *said]
    facts = {"box": say(box.description)}
    for name in ("shots_true", "count_true", "guess_right"):
        facts[name] = say("judge.yes" if getattr(report, name) else "judge.no")
    facts |= dict(zip(FIGURES, map(shown, figures(report)), strict=True))
    if wasted := report.wasted:
        numbers = ", ".join(map(str, wasted[:10])) + ", ..." * (len(wasted) > 10)
        facts["wasted"] = say(Message("judge.wasted", n=len(wasted), numbers=numbers))
    drawn = [drawing(style, box, report.real, w.ray) for w in report.wrong_rays[:MOST_DRAWN]]
    # The wrong shots are the first problems, and each drawing goes under its own.
    paired = [block for pair in zip(said, drawn, strict=False) for block in pair]
    return [
        title,
        table({say(f"fact.{name}"): fact for name, fact in facts.items()}),
        *paired,
        style.paragraph("trace.legend") if drawn else [],
        *said[len(drawn) :],
    ]


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from seeing a formula, a number or a date.

    One also goes after each separator, since the spreadsheet may not split where we do.
    """
    cell = re.sub(r"""(^|[,;])(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", visible(cell))  # noqa: RUF001
    return (
        f"'{cell}" if re.fullmatch(r"(?i)[\d\s.,:/%e+()$€-]+|true|false|vrai|faux", cell) else cell
    )


def sheet(say: Language, reports: list[tuple[int, CheckedReport]]) -> str:
    text = io.StringIO()
    separator = say("judge.separator")
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(say(f"column.{head}").lower() for head in SHEET)
    for rank, report in reports:
        problems = as_text(" ".join(map(say, report.problems)))
        verdict = say(f"verdict.{report.verdict}")
        writer.writerow([as_text(report.file), rank, verdict, *figures(report), problems])
    return text.getvalue()


def is_sheet(file: str) -> bool:
    """One that an earlier run left among the reports."""
    heads = tuple(sheet(Language(code), []).strip().encode() for code in LANGUAGES)
    with suppress(OSError), Path(file).open("rb") as opened:
        return opened.read(200).removeprefix(BYTE_ORDER_MARK.encode()).startswith(heads)
    return False


class SheetView(CheckView):
    def text(self, style: Style) -> str:
        return sheet(style.say, self.reports)
