"""The command that judges reports, by file or by student."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

from boite_noire._base.errors import CheckError, InputError, bad_input, message_of
from boite_noire._base.language import Amount, Message
from boite_noire._cli.command import JUDGING_TIME, BoxCommand
from boite_noire._cli.console import Console
from boite_noire._cli.options import arguments, flag, option
from boite_noire._cli.outputs import is_same_file
from boite_noire._formats.files import reason, write_file
from boite_noire._game.marking import reviewed
from boite_noire._judge.classes import Student, check_student, submissions_in, with_same_game
from boite_noire._judge.reports import check_file, is_our_result, ranks_of
from boite_noire._judge.trees import MOST_FILES, Node, files_in, on_disk
from boite_noire._judge.verdicts import Verdict
from boite_noire._views.check import CheckView
from boite_noire._views.classes import ClassView, feedback, feedback_names

MOST_NAMED = 10


class Check(BoxCommand):
    WRITES = (*BoxCommand.WRITES, ".csv")
    reports = arguments("FILE_OR_FOLDER", str, "+")
    class_ = flag()
    feedback = option("FOLDER", str, None)
    csv = flag()
    time = JUDGING_TIME

    def run(self, console: Console) -> None:
        if self.feedback is not None and not self.class_:
            raise bad_input("feedback_alone")
        names = [match for name in self.reports for match in expanded(name)]
        verdicts = (self._by_student if self.class_ else self._by_file)(console, names)
        if set(verdicts) <= {Verdict.UNREADABLE, Verdict.MISSING}:
            raise bad_input("none_read")
        if others := len(verdicts) - verdicts.count(Verdict.SETTLED):
            key = "class.unsettled" if self.class_ else "judge.unsettled"
            raise CheckError(Message(key, n=others, total=len(verdicts)))

    def _by_file(self, console: Console, names: list[str]) -> list[Verdict]:
        found = {os.path.normpath(file): file for name in names[::-1] for file in files_named(name)}
        if len(found) > MOST_FILES:
            raise bad_input("many_files", file=", ".join(self.reports[:3]), most=Amount(MOST_FILES))
        if not (files := sorted(found.values())):
            raise bad_input("no_reports", folders=", ".join(names))
        reports = []
        with console.progress("judge.unit", len(files), delay=1) as progress:
            for file in files:
                reports.append(check_file(file, self.asked, self.time))
                progress.advance(1)
        for report, others in zip(reports, with_same_game([[r] for r in reports]), strict=True):
            if others:
                same = ", ".join(files[i] for i in others[:MOST_NAMED]) + ", ..." * (
                    len(others) > MOST_NAMED
                )
                report.notes.append(Message("class.same", names=same))
        ranked = sorted(zip(ranks_of(reports), reports, strict=True), key=lambda pair: pair[0])
        is_table = files[1:] or self.csv or console.ending == ".csv"
        marked = [] if is_table else reviewed(reports[0], self.time)
        console.deliver(CheckView(ranked, console.say, marked), *files, as_sheet=self.csv)
        return [report.verdict for report in reports]

    def _by_student(self, console: Console, names: list[str]) -> list[Verdict]:
        top = [on_disk(name) for name in names]
        if len(top) == 1 and top[0].children:
            top = top[0].children()
        elif missing := [name for name in names if not os.path.exists(name)]:  # noqa: PTH110
            raise bad_input("unreadable", file=missing[0], reason=Message("reason.missing"))
        if self.feedback is not None:
            make_folder(self.feedback)
        submissions, students, strays = (
            submissions_in(top, self._is_ours),
            list[Student](),
            list[str](),
        )
        with console.progress("class.unit", len(submissions), delay=1) as progress:
            for submission in submissions:
                student = check_student(submission, self.asked, self.time)
                if submission.is_sure or any(report.box for report in student.reports):
                    students.append(student)
                else:
                    strays += [node.name for node in submission.nodes]
                progress.advance(1)
        if not students:
            raise bad_input("no_reports", folders=", ".join(names))
        for student, others in zip(
            students, with_same_game([s.reports for s in students]), strict=True
        ):
            student.same_as = [students[i].name for i in others]
        notes = [Message("class.strays", files=", ".join(strays[:MOST_NAMED]))] * bool(strays)
        inputs = [file for s in submissions for node in s.nodes for file in files_on_disk(node)]
        console.deliver(ClassView(students, notes, console.say), *names, *inputs, as_sheet=self.csv)
        if self.feedback is not None:
            self._write_feedback(console, Path(self.feedback), students)
        return [student.shown.verdict for student in students]

    def _is_ours(self, node: Node) -> bool:
        """What an earlier run wrote among the students' work."""
        if node.read:
            return was_written_by_us(node.place) or (
                node.size == 0 and is_same_file(node.place, self.output or "")
            )
        return (
            self.feedback is not None
            and os.path.realpath(node.place) == os.path.realpath(self.feedback)
            and all(map(was_written_by_us, files_on_disk(node)))
        )

    def _write_feedback(self, console: Console, folder: Path, students: list[Student]) -> None:
        failures = []
        with console.progress("class.feedback_unit", len(students), delay=1) as progress:
            for student, name in zip(students, feedback_names(students), strict=True):
                games = [
                    (report, reviewed(report, self.time, brisk=True))
                    for report in student.reports[:MOST_NAMED]
                ]
                path = folder / name
                try:
                    if path.is_symlink() or (path.exists() and not was_written_by_us(str(path))):
                        raise bad_input("feedback_exists", file=path)
                    write_file(
                        str(path),
                        feedback(console.say, student, games).encode("utf-8-sig", "replace"),
                    )
                except InputError as error:
                    failures.append(error)
                progress.advance(1)
        console.note(Message("class.written", n=len(students) - len(failures), folder=folder))
        for failure in failures[:-1]:
            console.note(message_of(failure))
        if failures:
            raise failures[-1]


def expanded(name: str) -> list[str]:
    """The shells of Windows leave a pattern such as `*.txt` to the program."""
    is_pattern = not os.path.lexists(name) and bool(set(name) & set("*?"))
    return (sorted(glob.glob(name)) if is_pattern else []) or [name]  # noqa: PTH207


def files_named(name: str) -> Iterator[str]:
    """A folder stands for its files. What cannot be opened is kept, to get its row."""
    if name == "-" or not os.path.isdir(name):  # noqa: PTH112
        yield name
        return
    for found in files_in(on_disk(name), 2 * MOST_FILES, unzip=False):
        place = found.place if isinstance(found, Node) else found[0].place
        if not was_written_by_us(place):
            yield f".{os.sep}-" if place == "-" else place


def files_on_disk(node: Node) -> list[str]:
    try:
        return list(files_named(node.place)) if os.path.exists(node.place) else []  # noqa: PTH110
    except InputError:
        return []


def was_written_by_us(file: str) -> bool:
    try:
        return Path(file).stat().st_size < 10**7 and is_our_result(Path(file).read_bytes())
    except (OSError, ValueError):
        return False


def make_folder(folder: str) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise bad_input("unwritable", file=folder, reason=reason(error)) from None
