"""The referee's results: a ranking of solvers, or what each box got wrong."""

import shlex
from collections import Counter
from dataclasses import dataclass

from boite_noire._base.language import Language, Message
from boite_noire._box.box import Box
from boite_noire._box.grid import shot_message
from boite_noire._box.tracer import follow
from boite_noire._formats.settings import json_stamp
from boite_noire._judge.boxes import Difference, JudgedBox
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
from boite_noire._views.style import Style, page

COUNTED = Verdict.LUCKY, Verdict.WRONG, Verdict.FAILED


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
        return visible(shlex.join(["boite-noire", "referee", command, *words]))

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
    pars: list[int]
    """For each board; empty if they could not all be worked out."""
    notes: list[Message]

    def json(self) -> dict[str, object]:
        best = estimate_of(self.pars)
        return self.match.json() | {
            "best": best and estimate_json(best) | {"rays": self.pars},
            "notes": list(map(self.match.say, self.notes)),
            "programs": list(map(self._program, self.entrants)),
        }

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
            "games": games,
        }

    def text(self, style: Style) -> str:
        say, match = style.say, self.match
        rows = [self._row(say, entrant) for entrant in self.entrants]
        if best := estimate_of(self.pars):
            mean = estimate_text(say, best)
            rows.append(["", say("referee.best"), str(match.games), "0", "0", "0", mean, ""])
        heads = ["rank", "program", "right", *COUNTED, "mean", "over"]
        details = (
            block
            for entrant in self.entrants
            for number, game in enumerate(entrant.games, 1)
            for block in self._game(style, entrant.command, number, game)
        )
        return page(
            *details,
            style.paragraph(
                "referee.played", n=match.games, box=match.box.description, seed=match.seed
            ),
            columns(style, heads, rows, {"program"}),
            style.paragraph("referee.legend"),
            remarks(style, self.notes),
        )

    def _row(self, say: Language, entrant: Entrant) -> list[str]:
        verdicts = Counter(game.verdict for game in entrant.games)
        return [
            str(self._rank(entrant)),
            visible(entrant.command),
            str(entrant.right),
            *(str(verdicts[verdict]) for verdict in COUNTED),
            estimate_text(say, entrant.score),
            estimate_text(say, entrant.over(self.pars)),
        ]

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
