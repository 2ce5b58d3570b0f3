"""How a person's game ended: the four-part report, then the score, the help and the review."""

from collections import Counter
from dataclasses import dataclass

from boite_noire._base.language import Amount, Language, Message, rounded
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, cell_name, outcome_message, shot_message
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.settings import json_stamp, stamp
from boite_noire._game.feats import Feat
from boite_noire._game.review import RayReview, Review
from boite_noire._game.saves import event_json
from boite_noire._game.state import WRONG_BALL, Disproof, Ending, Event, Game, Help
from boite_noire._reasons.phrases import listed
from boite_noire._solver.results import Solution
from boite_noire._views.report import findings_json, four_parts, twins_note
from boite_noire._views.rim import result_of
from boite_noire._views.style import Style, page


def verdict(game: Game) -> Message:
    if game.ending is Ending.GAVE_UP:
        return Message("ending.gave_up")
    return Message("ending.won" if game.guess == game.hidden else "ending.won_twin")


def disproof_messages(disproof: Disproof) -> list[Message]:
    real, guessed = shot_message(disproof.real), outcome_message(disproof.guessed)
    key = "play.wrong_new" if disproof.fired else "play.wrong_old"
    return [Message(key), real, Message("play.wrong_yours", outcome=guessed)]


def score(game: Game) -> Message:
    points = game.points
    return Message(
        "ending.score",
        total=points.total,
        rays=points.rays,
        n=points.wrong_balls,
        penalty=WRONG_BALL * points.wrong_balls,
    )


def help_messages(game: Game) -> list[Message]:
    """One line for all the hints, if there were any, and one for each wrong answer."""

    def wrong(event: Event) -> Message:
        cells = " ".join(map(cell_name, sorted(event.cells))) or Message("word.none")
        return Message("help.wrong", n=event.rays - game.given, cells=cells, port=event.port)

    used = Counter[Help](event.kind for event in game.events if event.kind is not Help.WRONG)
    kinds = [Message(f"help.{kind}", n=used[kind]) for kind in Help if used[kind]]
    hints = [Message("help.hints", kinds=listed(kinds))] if kinds else []
    return hints + [wrong(event) for event in game.events if event.kind is Help.WRONG]


def summary(game: Game, review: Review) -> list[Message]:
    fired, settled = len(review.rays), review.settled
    points = Message("review.par_points", par=review.par_points, score=game.points.total)
    if game.given and settled == 0:
        return [Message("review.given"), points]
    if settled is None:
        moment = Message("review.unsettled")
    else:
        key = "review.settled_early" if settled < fired else "review.settled"
        moment = Message(key, n=settled, fired=fired)
    return [moment, Message("review.par", n=review.par, fired=fired), points]


def figure(count: tuple[int, bool], say: Language) -> str:
    """Short enough for a table, where ~ marks an estimate."""
    number, exact = count
    value = Amount(number) if exact else rounded(number, 3)
    return say("number.plain" if exact else "number.estimate", value=value)


def short_shot(shot: Shot, say: Language) -> str:
    entry, outcome = shot
    return f"{entry}{' ' if outcome in (None, entry) else '→'}{result_of(shot, say)}"


def review_rows(review: Review, say: Language) -> list[list[str]]:
    """Under a row of headings."""

    def row(number: int, ray: RayReview) -> list[str]:
        saving = say.number(ray.saving, 2 if ray.exact else 1)
        return [
            str(number),
            short_shot(ray.shot, say),
            figure(ray.before, say),
            figure(ray.after, say),
            str(ray.best or say("review.stop")),
            saving if ray.exact else say("number.estimate", value=saving),
        ]

    names = "ray", "shot", "before", "after", "best", "saving"
    return [
        [say(f"review.{name}") for name in names],
        *(row(number, ray) for number, ray in enumerate(review.rays, 1)),
    ]


def review_table(style: Style, review: Review) -> list[str]:
    rows = review_rows(review, style.say)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    return [*lines, *style.paragraph("review.legend")]


def review_json(review: Review) -> dict[str, object]:
    rays = [
        {
            "shot": ray.shot,
            "before": ray.before[0],
            "after": ray.after[0],
            "counts_exact": ray.before[1] and ray.after[1],
            "best": ray.best,
            "saving": ray.saving,
            "saving_exact": ray.exact,
        }
        for ray in review.rays
    ]
    return {
        "rays": rays,
        "settled": review.settled,
        "par": review.par,
        "par_points": review.par_points,
    }


def offer_of_reasons(game: Game, style: Style) -> list[str]:
    """A puzzle's code can stand for the shots of any game, so no file is needed."""
    command = f"boite-noire analyze {write_any_code(game.box, game.board, game.shots)} --explain"
    return [*style.paragraph("explain.offer"), command] if game.shots else []


def puzzle_ending(game: Game, feat: Feat, style: Style) -> list[list[str]]:
    """In place of the report, whose rays were mostly not the player's."""
    if game.ending is Ending.GAVE_UP:
        balls = Message("feat.balls", cells=style.cells(game.board))
        return [style.sentences([verdict(game), balls]), offer_of_reasons(game, style)]
    share = [*style.paragraph("feat.share"), style.say(feat.line)]
    return [style.sentences([verdict(game), feat.summary]), share]


@dataclass(frozen=True)
class GameReport:
    game: Game
    review: Review | None
    twins: Solution | None = None
    """What all the ports together tell of the board."""
    rest_only: bool = False
    """The text leaves out the `opening`, which was shown while the review was worked out."""
    feat: Feat | None = None
    """Of a puzzle."""

    def json(self) -> dict[str, object]:
        game, feat = self.game, self.feat
        return json_stamp(game.box) | {
            "code": game.code,
            "real": sorted(game.board),
            "guess": sorted(game.guess),
            "rays": len(game.shots),
            "shots": game.shots,
            "given": game.given,
            "ending": game.ending,
            "score": game.points.total,
            "help": list(map(event_json, game.events)),
            "review": self.review and review_json(self.review),
            "level": feat and feat.level,
            "day": feat and feat.day and str(feat.day),
            "seconds": feat and feat.seconds,
        }

    def text(self, style: Style) -> str:
        game = self.game
        last = stamp(game.box, code=game.code)
        rest = page(self._review(style), [style.paint(last, "faint")])
        return ("" if self.rest_only else self.opening(style)) + "\n" + rest

    def opening(self, style: Style) -> str:
        game = self.game
        by_check = {e.rays for e in game.events if e.kind is Help.WRONG and self._fired(e)}
        remarks = [style.say("ending.by_check") * (i in by_check) for i in range(len(game.shots))]
        remarks[: game.given] = [style.say("ending.given")] * game.given
        result = [verdict(game), score(game), *help_messages(game)]
        result += [] if game.events else [Message("help.none")]
        note = twins_note(style, self.twins) if self.twins else []
        if not note and game.ending is Ending.WON and game.guess != game.board:
            note = style.paragraph("report.twins_uncounted")
        return page(
            *four_parts(style, game.box.grid, game.board, game.guess, game.shots, remarks, note),
            [style.heading("ending"), *style.sentences(result)],
        )

    def _fired(self, event: Event) -> bool:
        return [port for port, _ in self.game.shots[event.rays :][:1]] == [event.port]

    def _review(self, style: Style) -> list[str]:
        if self.review is None:
            return []
        return [
            style.heading("review"),
            *(review_table(style, self.review) if self.review.rays else []),
            *style.sentences(summary(self.game, self.review)),
            *offer_of_reasons(self.game, style),
        ]


@dataclass(frozen=True)
class SolverReport:
    """What the solver found. A box that is elsewhere has no real grid to show."""

    box: Box
    solution: Solution
    real: Board | None = None

    def json(self) -> dict[str, object]:
        return json_stamp(self.box) | {"rays": self.solution.rays} | findings_json(self.solution)

    def text(self, style: Style) -> str:
        solution, note = self.solution, twins_note(style, self.solution)
        return page(
            *four_parts(style, self.box.grid, self.real, solution.guess, solution.shots, note=note),
            [style.paint(stamp(self.box), "faint")],
        )
