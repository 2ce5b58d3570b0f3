"""A class: one row a student, and the feedback that each gets back."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from boite_noire._base.language import Language, Message
from boite_noire._formats.settings import FORMAT
from boite_noire._game.marking import Marked
from boite_noire._judge.classes import Student
from boite_noire._judge.reports import FEEDBACK_STAMP, MOST_LISTED, CheckedReport, ranks_of
from boite_noire._views.check import FIGURES, figures, games_in_full, report_json, shown
from boite_noire._views.judging import columns, remarks, visible
from boite_noire._views.spreadsheet import Cell, as_text, spreadsheet
from boite_noire._views.style import Style, page

LONGEST_NAME = 50
"""Characters of a student's name in a file's, which leaves room within 255 bytes."""


def remarks_on(student: Student) -> list[Message]:
    same = [Message("class.same", names=", ".join(student.same_as))] if student.same_as else []
    return [*student.shown.problems, *same, *student.notes, *student.shown.notes]


@dataclass(frozen=True)
class ClassView:
    students: list[Student]
    """By name."""
    notes: list[Message]
    say: Language

    @property
    def _ranked(self) -> list[tuple[int, Student]]:
        return list(zip(ranks_of([s.shown for s in self.students]), self.students, strict=True))

    def json(self) -> dict[str, object]:
        students = [
            {
                "name": student.name,
                "rank": rank,
                "verdict": student.shown.verdict,
                "same_as": student.same_as,
                "notes": list(map(self.say, student.notes)),
                "reports": [report_json(self.say, r, []) | {"rank": rank} for r in student.reports],
            }
            for rank, student in self._ranked
        ]
        return {"format": FORMAT, "students": students, "notes": list(map(self.say, self.notes))}

    def sheet(self, say: Language) -> str:
        def row(rank: int, student: Student) -> list[Cell]:
            report, said = student.shown, " ".join(map(say, remarks_on(student)))
            one_in = round(1 / report.odds) if report.odds else None
            texts = map(as_text, (", ".join(student.same_as), report.file, said))
            verdict = say(f"verdict.{report.verdict}")
            return [as_text(student.name), rank, verdict, *figures(report), one_in, *texts]

        heads = ["student", "rank", "verdict", *FIGURES, "one_in", "same_as", "file", "remarks"]
        return spreadsheet(say, heads, (row(*ranked) for ranked in self._ranked))

    def text(self, style: Style) -> str:
        rows = [
            [
                visible(s.name),
                str(rank),
                style.say(f"verdict.{s.shown.verdict}"),
                *map(shown, figures(s.shown)),
            ]
            for rank, s in self._ranked
        ]
        details = (
            [style.paint(visible(student.name), "heading"), *remarks(style, said)]
            for student in self.students
            if (said := remarks_on(student))
        )
        return page(
            columns(style, ["student", "rank", "verdict", *FIGURES], rows, {"student", "verdict"}),
            style.sentences(Message(f"judge.{name}") for name in ("one_board", "legend")),
            *details,
            remarks(style, self.notes),
        )


def feedback(
    say: Language, student: Student, games: list[tuple[CheckedReport, list[Marked]]]
) -> str:
    """It names no other student, and no folder of the teacher's."""
    style, verdict = Style(say), student.shown.verdict
    title = say("judge.title", name=visible(student.name), verdict=say(f"verdict.{verdict}"))
    reports = (
        block
        for report, marked in games
        for block in games_in_full(style, visible(PurePath(report.file).name), marked, MOST_LISTED)
    )
    meaning = remarks(style, [Message(f"meaning.{verdict}"), *student.notes])
    return page([title], meaning, *reports, [FEEDBACK_STAMP])


def feedback_names(students: list[Student]) -> list[str]:
    """Plain names, all different in any case. Moodle takes back those that start as its own do."""
    names, taken = [], set[str]()
    for student in students:
        own, _, number = student.key.rpartition("_")
        is_moodles = student.key != student.name and number.isdecimal()
        stem = re.sub(r"[^\w '-]", "_", own if is_moodles else student.name)[:LONGEST_NAME].strip(
            " -'"
        )
        stem += f"_{number[:12]}_assignsubmission_file" * is_moodles
        copies = (f"{stem}_feedback{f'_{n}' * (n > 1)}.txt" for n in range(1, len(students) + 1))
        names.append(next(name for name in copies if name.casefold() not in taken))
        taken.add(names[-1].casefold())
    return names
