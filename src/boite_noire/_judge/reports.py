"""Judge a result file."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf
from pathlib import PurePath

from boite_noire._base.errors import InputError, UnfinishedError, bad_input, message_of
from boite_noire._base.language import LANGUAGES, Language, Message
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shots, shot_message
from boite_noire._formats.boards import settings_for
from boite_noire._formats.files import LEAST_SECONDS, MOST_BYTES, decode, read_text, tidy
from boite_noire._formats.markup import text_of_file
from boite_noire._formats.reports import WrittenReport, parse_reports
from boite_noire._formats.settings import Settings
from boite_noire._judge.misreadings import (
    WrongRay,
    path_message,
    reading_message,
    readings_that_fit,
    wrong_ray,
)
from boite_noire._judge.par import par_for
from boite_noire._judge.verdicts import Verdict, attempt, fault_in_guess, judged, replay

MOST_LISTED = 10
"""Of one report's wrong shots, and of its notes."""
MOST_GAMES = 100
"""In one file."""
FEEDBACK_STAMP = "# boite-noire feedback"


@dataclass
class CheckedReport:
    """None stands for what is unknown. The boards and shots are as they were read."""

    file: str
    verdict: Verdict = Verdict.UNREADABLE
    problems: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    """Remarks that are not held against the report."""
    is_report: bool = False
    """It shows a board, or was meant to, whatever else it lacks."""
    box: Box | None = None
    real: Board = frozenset()
    guess: Board = frozenset()
    shots: Shots = ()
    count: int | None = None
    shots_true: bool | None = None
    count_true: bool | None = None
    guess_right: bool | None = None
    wrong_rays: list[WrongRay] = field(default_factory=list)
    settled: int | None = None
    """The number of rays after which no other could teach anything, if it came to that."""
    wasted: list[int] | None = None
    """The numbers of the shots whose outcome followed from those before."""
    par: int | None = None
    odds: float | None = None
    """Of a lucky guess."""
    games: list["CheckedReport"] = field(default_factory=list)
    """If the file holds several. The figures above are then those of the worst."""

    @property
    def rays(self) -> int | None:
        return len(self.shots) if self.box else None

    @property
    def each_game(self) -> list["CheckedReport"]:
        return self.games or [self]

    @property
    def merit(self) -> tuple[int, float]:
        """Less is better. Boards differ, so rays count against par."""
        over = len(self.shots) - self.par if self.verdict.is_right and self.par is not None else inf
        return list(Verdict).index(self.verdict), over


def ranks_of(reports: list[CheckedReport]) -> list[int]:
    """Equals share a rank."""
    merits = sorted(report.merit for report in reports)
    return [1 + bisect_left(merits, report.merit) for report in reports]


def worst_of(reports: list[CheckedReport]) -> CheckedReport:
    return max(reports, key=lambda report: report.merit)


def is_our_result(data: bytes) -> bool:
    """Whether it is a spreadsheet or a student's feedback, from an earlier run."""
    heads = (
        say("judge.separator").join(say(f"column.{c}").lower() for c in (first, "rank", "verdict"))
        for say in map(Language, LANGUAGES)
        for first in ("file", "student")
    )
    start = data[:100].decode("utf-8-sig", "replace")
    return start.startswith(tuple(heads)) or data[-100:].rstrip().endswith(FEEDBACK_STAMP.encode())


def check_file(file: str, asked: Settings, seconds: float) -> CheckedReport:
    if PurePath(file).suffix.lower() == ".zip":
        return unread(file, bad_input("zip_without_class"))
    return check_text(file, lambda: read_text(file), asked, seconds)


def check_data(name: str, data: bytes, asked: Settings, seconds: float) -> CheckedReport:
    if len(data) > MOST_BYTES:
        return unread(name, bad_input("too_large", most=MOST_BYTES // 10**6))
    return check_text(name, lambda: tidy(decode(data)), asked, seconds)


def unread(
    file: str, error: InputError | UnfinishedError, is_report: bool = False
) -> CheckedReport:
    problem = Message("judge.unreadable", cause=message_of(error))
    return CheckedReport(file, problems=[problem], is_report=is_report)


def check_text(
    file: str, read: Callable[[], str], asked: Settings, seconds: float
) -> CheckedReport:
    try:
        text = read()
        with time_limit(TimeLimit(max(seconds, LEAST_SECONDS))):
            text = text_of_file(file, text)
            written = list(islice(parse_reports(text, asked), MOST_GAMES + 1))
    except (InputError, UnfinishedError) as error:
        return unread(file, error)
    if len(written) > MOST_GAMES:
        return unread(file, bad_input("many_games", most=MOST_GAMES), is_report=True)
    games = [check_game(file, each, asked, seconds) for each in written]
    if len(games) == 1:
        return games[0]
    worst, verdicts = worst_of(games), Counter(game.verdict for game in games)
    number = games.index(worst) + 1
    note = Message("judge.games", n=len(games), settled=verdicts[Verdict.SETTLED], number=number)
    return replace(worst, notes=[note, *worst.notes], games=games)


def check_game(
    file: str, written: WrittenReport | InputError, asked: Settings, seconds: float
) -> CheckedReport:
    if isinstance(written, InputError):
        return unread(file, written, is_report=True)
    real, guess, count, shots, settings, notes = written
    report = CheckedReport(file, notes=notes[:MOST_LISTED], is_report=(real, guess) != (None, None))
    if real is None or guess is None or count is None or shots is None:
        parts = {"real": real, "guess": guess, "rays": count, "shots": shots}
        absent = [Message(f"heading.{name}") for name, part in parts.items() if part is None]
        report.problems = [Message("judge.missing", part=part) for part in absent]
        if len(absent) == len(parts):
            report.problems = [Message("judge.no_report")]
        return report
    try:
        report.box = box = settings_for(real, asked, settings).box()
    except InputError as error:
        return unread(file, error, is_report=True)
    report.real, report.guess, report.shots, report.count = real, guess, tuple(shots), count
    judge_parts(report, box, guess, count, report.shots, seconds)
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
        verdict, why, odds = judged(box, real, guess, shots, seconds, end)
        report.verdict = verdict if report.count_true else Verdict.INCONSISTENT
        report.guess_right, report.odds = verdict.is_right, odds if verdict.is_right else None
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
