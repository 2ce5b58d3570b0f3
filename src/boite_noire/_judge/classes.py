"""A class's work: who the students are, and which of their files are reports."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from boite_noire._base.errors import InputError, message_of
from boite_noire._base.language import Message
from boite_noire._formats.files import folded
from boite_noire._formats.settings import Settings
from boite_noire._judge.reports import CheckedReport, check_data, is_our_result, worst_of
from boite_noire._judge.trees import Node, files_in, is_zip
from boite_noire._judge.verdicts import Verdict

MOODLE = re.compile(r"((.+?)_(\d+))_assignsubmission_")
MOST_FILES_EACH = 1000
LARGEST_FILE, MOST_BYTES_EACH = 1_000_000, 3_000_000
"""Of what is looked through for a student's reports, which take about 2 kB each."""
MOST_NAMED = 10
SOURCES = {
    *(
        ".c",
        ".h",
        ".cc",
        ".cpp",
        ".hpp",
        ".cs",
        ".java",
        ".kt",
        ".py",
        ".ipynb",
        ".js",
        ".ts",
        ".php",
    ),
    *(".ml", ".hs", ".rs", ".go", ".pas", ".adb", ".rb", ".lua", ".r", ".m", ".sh", ".xml"),
}
"""Such a file may hold a matrix, so it is a report only if it holds a whole one."""


class Submission(NamedTuple):
    name: str
    key: str
    """What tells this student from another of the same name: Moodle's `Name_4107`."""
    nodes: list[Node]
    is_sure: bool
    """It is a student's even if it holds no report."""


@dataclass
class Student:
    name: str
    key: str
    reports: list[CheckedReport] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    same_as: list[str] = field(default_factory=list)

    @property
    def shown(self) -> CheckedReport:
        """The worst report, so that a good one hides no fault."""
        return worst_of(self.reports) if self.reports else CheckedReport("", Verdict.MISSING)


def unwrapped(nodes: list[Node]) -> list[Node]:
    """A zip often holds one folder, which holds the class."""
    for _ in range(MOST_NAMED):
        folders = [node for node in nodes if node.children]
        if len(folders) != 1 or MOODLE.match(folders[0].name) or not folders[0].children:
            break
        inside = folders[0].children() if len(nodes) == 1 or not folders[0].read else []
        is_export = any(MOODLE.match(node.name) for node in inside)
        # One student's folder holds a file, or files of several kinds.
        kinds = Counter(PurePath(node.name).suffix if not node.children else "" for node in inside)
        is_class = (
            max(kinds.values(), default=0) > max(1, len(inside) // 2) and not SOURCES & kinds.keys()
        )
        if not (
            is_export
            or (len(nodes) == 1 and (is_class or (len(inside) == 1 and inside[0].children)))
        ):
            break
        nodes = inside
    return nodes


def in_order(name: str) -> str:
    """As a file manager sorts, with "Group 2" before "Group 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), folded(name))


def submissions_in(top: list[Node], left_out: Callable[[Node], bool]) -> list[Submission]:
    """By name. Moodle gives a student a folder or a file for each way of handing in."""
    nodes = [
        node
        for node in unwrapped([node for node in top if not left_out(node)])
        if not left_out(node)
    ]
    is_export = any(MOODLE.match(node.name) for node in nodes)
    has_folders = 2 * sum(bool(node.children) for node in nodes) >= len(nodes) or is_export
    found: dict[str, Submission] = {}
    for node in nodes:
        if moodle := MOODLE.match(node.name):
            key, name, is_sure = moodle[1], moodle[2], True
        else:
            key = name = PurePath(node.name).stem if node.read or is_zip(node.name) else node.name
            is_stray = has_folders and not node.children
            is_sure = not (
                is_export or is_stray or folded(name).replace("-", "") in ("readme", "lisezmoi")
            )
        found.setdefault(key, Submission(name, key, [], is_sure)).nodes.append(node)
    namesakes = Counter(submission.name for submission in found.values())
    return sorted(
        (
            s._replace(name=s.key.replace("_", " ")) if namesakes[s.name] > 1 else s
            for s in found.values()
        ),
        key=lambda submission: (in_order(submission.name), submission.key),
    )


def check_student(submission: Submission, asked: Settings, seconds: float) -> Student:
    """Whatever is wrong with these files is said of this student, and stops nobody else's."""
    student, files, failed = (
        Student(submission.name, submission.key),
        list[Node](),
        list[CheckedReport](),
    )

    def fail(node: Node, error: InputError) -> None:
        failed.append(
            CheckedReport(
                node.place,
                problems=[Message("judge.unreadable", cause=message_of(error))],
                is_report=True,
            )
        )

    for top in submission.nodes:
        try:
            for found in files_in(top, MOST_FILES_EACH):
                files.append(found) if isinstance(found, Node) else fail(*found)
        except InputError as error:
            fail(top, error)
    others, budget = list[str](), MOST_BYTES_EACH
    for node in sorted(files, key=lambda node: (is_source(node), node.size > 20_000)):
        if student.reports and is_source(node):
            break
        try:
            fits = node.read and node.size <= min(LARGEST_FILE, budget)
            data = node.read() if node.read and fits else b""
        except InputError as error:
            fail(node, error)
            continue
        budget -= len(data)
        report = (
            check_data(node.place, data, asked, seconds)
            if data and not is_our_result(data)
            else None
        )
        if report and report.verdict is not Verdict.UNREADABLE:
            student.reports.append(report)
        elif report and report.is_report and not is_source(node):
            failed.append(report)
        else:
            others.append(node.name)
    if student.reports:
        student.notes = [
            Message("class.also", file=PurePath(r.file).name, problem=r.problems[0])
            for r in failed[:MOST_NAMED]
        ]
    else:
        student.reports = failed[:MOST_NAMED]
    if not student.reports:
        names = ", ".join(sorted(others)[:MOST_NAMED]) + ", ..." * (len(others) > MOST_NAMED)
        student.notes = [
            Message("class.none_among", files=names) if others else Message("class.empty")
        ]
    elif student.reports[1:]:
        student.notes.append(
            Message("class.several", n=len(student.reports), file=PurePath(student.shown.file).name)
        )
    return student


def is_source(node: Node) -> bool:
    return PurePath(node.name).suffix.lower() in SOURCES


def with_same_game(reports: list[list[CheckedReport]]) -> list[list[int]]:
    """For each owner of reports, the others who have a game with the same board and shots."""
    owners = defaultdict[object, set[int]](set)
    games = [{(g.real, g.shots) for r in own for g in r.each_game if g.box} for own in reports]
    for owner, own in enumerate(games):
        for game in own:
            owners[game].add(owner)
    return [
        sorted({other for game in own for other in owners[game]} - {owner})
        for owner, own in enumerate(games)
    ]
