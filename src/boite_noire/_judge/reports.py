"""Judge result files, one at a time and then as a class."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from pathlib import Path

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots, shot_message
from boite_noire._deduction.candidates import Deduced
from boite_noire._formats.boards import settings_for
from boite_noire._formats.files import read_text
from boite_noire._formats.lines import Line
from boite_noire._formats.reports import parse_report
from boite_noire._formats.settings import Settings
from boite_noire._judge.misreadings import (
    WrongRay,
    path_message,
    reading_message,
    readings_that_fit,
    wrong_ray,
)
from boite_noire._judge.par import par_for
from boite_noire._judge.verdicts import Verdict, attempt, fault_in_guess, judged

MOST_FILES = 10_000
MOST_LISTED = 10
"""Of one report's wrong shots, and of its skipped lines."""


@dataclass
class CheckedReport:
    """None stands for what is unknown."""

    file: str
    verdict: Verdict = Verdict.UNREADABLE
    problems: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    """Remarks that are not held against the report."""
    box: Box | None = None
    real: Board = frozenset()
    rays: int | None = None
    """Those of the history."""
    shots_true: bool | None = None
    count_true: bool | None = None
    guess_right: bool | None = None
    wrong_rays: list[WrongRay] = field(default_factory=list)
    settled: int | None = None
    """The number of rays after which no other could teach anything, if it came to that."""
    wasted: list[int] | None = None
    """The numbers of the shots whose outcome followed from those before."""
    par: int | None = None

    @property
    def merit(self) -> tuple[int, float]:
        """Less is better. Boards differ, so rays count against par."""
        over = inf
        if self.verdict.is_right and self.rays is not None and self.par is not None:
            over = self.rays - self.par
        return list(Verdict).index(self.verdict), over


def ranked(reports: Iterable[CheckedReport]) -> list[tuple[int, CheckedReport]]:
    """Equals share a rank."""
    ranks: dict[tuple[int, float], int] = {}
    ordered = sorted(reports, key=lambda report: (report.merit, report.file))
    return [(ranks.setdefault(r.merit, place), r) for place, r in enumerate(ordered, 1)]


def files_named(names: Iterable[str]) -> list[str]:
    files: list[str] = []
    for name in names:
        is_folder = name != "-" and os.path.isdir(name)  # noqa: PTH112
        files += islice(files_under(name), MOST_FILES + 1) if is_folder else [name]
        if len(files) > MOST_FILES:
            raise bad_input("many_reports", most=MOST_FILES)
    return list({os.path.normpath(file): file for file in reversed(files)}.values())[::-1]


def files_under(top: str) -> Iterator[str]:
    """Not hidden ones, nor pipes and devices. What cannot be opened is kept, to get its row."""
    closed: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=closed.append):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__MACOSX")
        for name in sorted(names):
            path = str(Path(folder, name))
            if name[0] != "." and (os.path.isfile(path) or not os.path.exists(path)):  # noqa: PTH110, PTH113
                yield f".{os.sep}-" if path == "-" else path
    yield from (error.filename for error in closed)


def check_report(file: str, asked: Settings, seconds: float) -> CheckedReport:
    report = CheckedReport(file)

    def skipped(line: Line) -> None:
        if len(report.notes) < MOST_LISTED:
            report.notes.append(Message("note.skipped", line=line.number, text=line.shown))

    try:
        real, guess, count, shots, settings = parse_report(read_text(file), asked, skipped)
        if shots is None and count == 0:
            shots = []
        if real is None or guess is None or count is None or shots is None:
            parts = {"real": real, "guess": guess, "rays": count, "shots": shots}
            absent = [Message(f"heading.{name}") for name, part in parts.items() if part is None]
            report.problems = [Message("judge.missing", part=part) for part in absent]
            if len(absent) == len(parts):
                report.problems = [Message("judge.no_report")]
            return report
        box = settings_for(real, asked, settings).box()
    except InputError as error:
        report.problems = [Message("judge.unreadable", cause=message_of(error))]
        return report
    report.box, report.real, report.rays = box, real, len(shots)
    judge_parts(report, box, guess, count, tuple(shots), seconds)
    with attempt(seconds, "par", report.notes):
        report.par = par_for(box).on(real)
    return report


def judge_parts(
    report: CheckedReport, box: Box, guess: Board, count: int, shots: Shots, seconds: float
) -> None:
    real = report.real
    report.problems = faults_in_shots(report, box, guess, shots)
    report.shots_true, report.count_true = not report.wrong_rays, count == len(shots)
    if not report.count_true:
        report.problems.append(Message("judge.count", written=count, n=len(shots)))
    if report.shots_true:
        end = None
        with attempt(seconds, "wasted", report.notes):
            end, report.settled, report.wasted = replay(par_for(box).opening, shots)
        verdict, why = judged(box, real, guess, shots, seconds, end)
        report.verdict = verdict if report.count_true else Verdict.INCONSISTENT
        report.guess_right = verdict.is_right
        report.problems += why
    else:
        fault = fault_in_guess(box, real, guess, ())
        report.verdict, report.guess_right = Verdict.INCONSISTENT, not fault
        report.problems += [fault] if fault else []


def faults_in_shots(report: CheckedReport, box: Box, guess: Board, shots: Shots) -> list[Message]:
    """Also fills in the report's wrong rays."""
    real, times = report.real, Counter(shots)
    truth = {port: box.fire(real, port) for port in dict(shots)}
    if not (wrong := [shot for shot in times if truth[shot[0]] != shot[1]]):
        return []
    suspects, faults = readings_that_fit(box.grid, real, times), []
    for shot in wrong[:MOST_LISTED]:
        report.wrong_rays.append(found := wrong_ray(box, real, shot, suspects))
        faults.append(
            Message(
                "judge.shot",
                number=shots.index(shot) + 1,
                written=shot_message(shot),
                true=shot_message(found.ray.shot),
                path=path_message(found.ray),
                rule=found.rule,
            )
        )
    if more := sum(times[shot] for shot in wrong) - len(faults):
        faults.append(Message("judge.more_shots", n=more))
    faults += [Message("judge.fits", reading=reading_message(name)) for name in suspects]
    if all(box.fire(guess, port) == outcome for port, outcome in times):
        faults.append(Message("judge.fits_guess"))
    return faults


def replay(position: Deduced, shots: Shots) -> tuple[Deduced, int | None, list[int]]:
    """The last position, the rays that settled it if any did, and the shots that taught nothing."""
    fired, wasted, useful = set[int](), [], 0
    for number, shot in enumerate(shots, 1):
        if shot[0] in fired:
            wasted.append(number)
            continue
        fired.add(shot[0])
        before, position = position, position.after(shot)
        # Counts are much cheaper than open ports, and nearly every ray lowers the count.
        narrowed = before.exact and position.exact and position.count < before.count
        if narrowed or shot[0] not in before.closed_ports:
            useful = number
        else:
            wasted.append(number)
    return position, None if position.open_ports else useful, wasted
