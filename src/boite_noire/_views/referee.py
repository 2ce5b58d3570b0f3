"""The referee's results: a ranking of solvers, or what each box got wrong."""

import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from math import inf
from statistics import fmean

from boite_noire._base.language import Language, Message
from boite_noire._box.box import Box
from boite_noire._box.grid import shot_message
from boite_noire._box.tracer import follow
from boite_noire._formats.settings import json_stamp
from boite_noire._judge.boxes import Difference, JudgedBox
from boite_noire._judge.ladder import OFF_PROTOCOL, Ladder, advice_for, losses_of
from boite_noire._judge.misreadings import (
    path_message,
    reading_message,
    readings_that_fit,
    wrong_ray,
)
from boite_noire._judge.program import Evidence, ProgramError
from boite_noire._judge.solvers import Entrant, Estimate, PlayedGame, estimate_of
from boite_noire._judge.verdicts import Verdict
from boite_noire._views.judging import UNKNOWN, columns, drawing, remarks, visible
from boite_noire._views.spreadsheet import Cell, as_text, spreadsheet
from boite_noire._views.style import Style, page

COUNTED = Verdict.LUCKY, Verdict.WRONG, Verdict.FAILED
MOST_NOTES = 3
"""Of the things that one program did after its guesses."""


@dataclass(frozen=True)
class Match:
    box: Box
    seed: int
    games: int
    options: list[str]
    """Those that a replay needs, besides the seed and the number of games."""
    say: Language

    def json(self) -> dict[str, object]:
        return json_stamp(self.box) | {"seed": self.seed}

    def replay(self, command: str, games: int) -> str:
        words = [*self.options, "--seed", str(self.seed), "--games", str(games)]
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        return visible(join(["boite-noire", "referee", command, *words]))

    def shown(self, style: Style, evidence: Evidence, replay: str) -> list[list[str]]:
        first, *rest = evidence.transcript
        gap = [style.say("referee.omitted", n=evidence.omitted)] * bool(evidence.omitted)
        blocks = {"transcript": [first, *gap, *rest], "errors": evidence.errors, "replay": [replay]}
        return [
            [*style.paragraph(f"referee.{name}"), *(f"  {visible(line)}" for line in lines)]
            for name, lines in blocks.items()
            if lines
        ]


def evidence_json(evidence: Evidence | None, replay: str) -> dict[str, object]:
    if evidence is None:
        return {}
    return {"transcript": evidence.transcript, "stderr": evidence.errors, "replay": replay}


def tally(entrant: Entrant) -> list[int]:
    verdicts = Counter(game.verdict for game in entrant.games)
    return [entrant.right, *(verdicts[verdict] for verdict in COUNTED)]


def estimate_json(estimate: Estimate | None) -> dict[str, object]:
    return estimate._asdict() if estimate else dict.fromkeys(Estimate._fields)


def estimate_text(say: Language, estimate: Estimate | None) -> str:
    if estimate is None:
        return UNKNOWN
    mean, interval = estimate
    return say.number(mean, 2) + (f" ± {say.number(interval[1] - mean, 2)}" if interval else "")


@dataclass(frozen=True)
class Ranking:
    match: Match
    entrants: list[Entrant]
    """The best first."""
    ladder: Ladder
    notes: list[Message]

    @property
    def pars(self) -> list[int]:
        """For each board; empty if they could not all be worked out."""
        return self.ladder.get("best", [])

    def json(self) -> dict[str, object]:
        ladder = {
            name: estimate_json(estimate_of(rays)) | {"rays": rays}
            for name, rays in self.ladder.items()
        }
        return self.match.json() | {
            "best": ladder.get("best"),
            "ladder": ladder,
            "notes": list(map(self.match.say, self.notes)),
            "programs": list(map(self._program, self.entrants)),
        }

    def _remarks(self, entrant: Entrant) -> list[Message]:
        say = self.match.say
        after = Counter(say(note) for game in entrant.games for note in game.notes)
        return [
            *advice_for(entrant, self.ladder, lambda rays: say.number(rays, 2)),
            *(Message("referee.times", note=s, n=n) for s, n in after.most_common(MOST_NOTES)),
        ]

    def _rank(self, entrant: Entrant) -> int:
        return 1 + [other.merit for other in self.entrants].index(entrant.merit)

    def _program(self, entrant: Entrant) -> dict[str, object]:
        over = entrant.over(self.pars)
        games = [
            {
                "real": sorted(game.real),
                "shots": game.shots,
                "guess": None if game.guess is None else sorted(game.guess),
                "verdict": game.verdict,
                "problems": list(map(self.match.say, game.problems)),
                "odds": game.odds,
                "notes": list(map(self.match.say, game.notes)),
                **evidence_json(game.evidence, self.match.replay(entrant.command, number)),
            }
            for number, game in enumerate(entrant.games, 1)
        ]
        return {
            "command": entrant.command,
            "rank": self._rank(entrant),
            "right": entrant.right,
            **estimate_json(entrant.score),
            "over_best": over and estimate_json(over),
            "losses": losses_of(entrant, self.pars),
            "notes": list(map(self.match.say, self._remarks(entrant))),
            "games": games,
        }

    def sheet(self, say: Language) -> str:
        def row(entrant: Entrant) -> list[Cell]:
            mean, interval = entrant.score or (None, None)
            over = entrant.over(self.pars)
            said = as_text(" ".join(map(say, self._remarks(entrant))))
            figures = mean, *(interval or (None, None)), over and over.mean
            return [as_text(entrant.command), self._rank(entrant), *tally(entrant), *figures, said]

        heads = ["program", "rank", "right", *COUNTED, "mean", "low", "high", "over", "remarks"]
        return spreadsheet(say, heads, map(row, self.entrants))

    def text(self, style: Style) -> str:
        match = self.match
        details = (
            block
            for entrant in self.entrants
            for number, game in enumerate(entrant.games, 1)
            for block in self._game(style, entrant.command, number, game)
        )
        advice = (
            [style.paint(visible(entrant.command), "heading"), *remarks(style, said)]
            for entrant in self.entrants
            if (said := self._remarks(entrant))
        )
        heads = ["rank", "program", "right", *COUNTED, "mean", "over"]
        return page(
            *details,
            style.paragraph(
                "referee.played", n=match.games, box=match.box.description, seed=match.seed
            ),
            columns(style, heads, self._rows(style.say), {"program"}),
            style.paragraph("referee.legend"),
            remarks(style, self.notes),
            *advice,
        )

    def _rows(self, say: Language) -> list[list[str]]:
        """Our strategies stand among the programs, without a rank."""
        rows = []
        for entrant in self.entrants:
            means = (estimate_text(say, e) for e in (entrant.score, entrant.over(self.pars)))
            cells = [self._rank(entrant), visible(entrant.command), *tally(entrant), *means]
            rows.append((entrant.merit, cells))
        for name, rays in self.ladder.items():
            over = estimate_of([n - par for n, par in zip(rays, self.pars, strict=True)], -inf)
            means = (estimate_text(say, e) for e in (estimate_of(rays), over))
            cells = ["", say("referee.ours", name=name), len(rays), 0, 0, 0, *means]
            rows.append(((-len(rays), fmean(rays)), [*cells[:-1], ""] if name == "best" else cells))
        return [[*map(str, cells)] for _, cells in sorted(rows, key=lambda row: row[0])]

    def _game(self, style: Style, command: str, number: int, game: PlayedGame) -> list[list[str]]:
        if game.evidence is None:
            return []
        name = style.say("referee.game", command=visible(command), number=number)
        title = style.say("judge.title", name=name, verdict=Message(f"verdict.{game.verdict}"))
        board = Message("referee.board", cells=style.cells(game.real))
        return [
            [style.paint(title, "heading"), *remarks(style, [*game.problems, board])],
            *self.match.shown(style, game.evidence, self.match.replay(command, number)),
        ]


def verdict_of(judged: JudgedBox) -> str:
    if judged.difference is None:
        return "agrees"
    return Verdict.FAILED if isinstance(judged.difference.got, ProgramError) else "differs"


@dataclass(frozen=True)
class BoxResults:
    match: Match
    boxes: list[JudgedBox]

    def json(self) -> dict[str, object]:
        return self.match.json() | {"programs": list(map(self._program, self.boxes))}

    def _program(self, judged: JudgedBox) -> dict[str, object]:
        data = {"command": judged.command, "verdict": verdict_of(judged), "boards": judged.boards}
        if not (found := judged.difference):
            return {**data, "problems": [], "difference": None}
        difference = {
            "real": sorted(found.real),
            "port": found.port,
            "expected": self.match.box.fire(found.real, found.port),
            # None would read as an absorbed ray.
            "got": Verdict.FAILED if isinstance(found.got, ProgramError) else found.got,
            "fewest": judged.fewest,
            **evidence_json(found.evidence, self.match.replay(judged.command, self.match.games)),
        }
        problems = list(map(self.match.say, self._problems(judged, found)))
        return {**data, "problems": problems, "difference": difference}

    def _problems(self, judged: JudgedBox, found: Difference) -> list[Message]:
        box = self.match.box
        if isinstance(found.got, ProgramError):
            problems = [found.got.message]
            if found.got.message.key in OFF_PROTOCOL and not judged.boards and not found.shots:
                problems.append(Message("advice.protocol"))
        else:
            fit = judged.alone and len(found.shots) == len(box.grid.ports)
            suspects = readings_that_fit(box.grid, found.real, found.shots) if fit else []
            # A program that answers by chance may have been right the first time.
            suspects = suspects if (found.port, found.got) in found.shots else []
            ray, _, rule = wrong_ray(box, found.real, (found.port, found.got), suspects)
            given, true = shot_message((found.port, found.got)), shot_message(ray.shot)
            problems = [
                Message("referee.ray", given=given, true=true, path=path_message(ray), rule=rule),
                *(Message("referee.fits", reading=reading_message(name)) for name in suspects),
            ]
        if not judged.alone:
            return [*problems, Message("referee.not_alone")]
        shrunk = Message("referee.fewest" if judged.fewest else "referee.shrunk")
        return problems + [shrunk] * bool(found.real)

    def sheet(self, say: Language) -> str:
        def row(judged: JudgedBox) -> list[Cell]:
            problems = self._problems(judged, judged.difference) if judged.difference else []
            verdict, said = say(f"verdict.{verdict_of(judged)}"), " ".join(map(say, problems))
            return [as_text(judged.command), verdict, judged.boards, as_text(said)]

        return spreadsheet(say, ["program", "verdict", "boards", "problems"], map(row, self.boxes))

    def text(self, style: Style) -> str:
        say, match = style.say, self.match
        rows = [
            [visible(judged.command), say(f"verdict.{verdict_of(judged)}"), str(judged.boards)]
            for judged in self.boxes
        ]
        return page(
            *(block for judged in self.boxes for block in self._details(style, judged)),
            style.paragraph(
                "referee.tested", n=match.games, box=match.box.description, seed=match.seed
            ),
            columns(style, ["program", "verdict", "boards"], rows, {"program", "verdict"}),
        )

    def _details(self, style: Style, judged: JudgedBox) -> list[list[str]]:
        if not (found := judged.difference):
            return []
        match, verdict = self.match, Message(f"verdict.{verdict_of(judged)}")
        title = style.say("judge.title", name=visible(judged.command), verdict=verdict)
        blocks = [[style.paint(title, "heading"), *remarks(style, self._problems(judged, found))]]
        if found.real or not isinstance(found.got, ProgramError):
            ray = follow(match.box.grid, match.box.rules, found.real, found.port)
            blocks += [
                drawing(style, match.box, found.real, ray),
                style.paragraph("trace.legend"),
            ]
        return blocks + match.shown(
            style, found.evidence, match.replay(judged.command, match.games)
        )
