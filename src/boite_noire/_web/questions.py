"""What the page can ask for that takes thought.

Each question works on a copy of the game, and may leave a change for the stored one. So the
player goes on marking meanwhile, and a question that is stopped changes nothing.
"""

from collections.abc import Callable
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Language, Message
from boite_noire._box.grid import Shot
from boite_noire._formats.files import tidy
from boite_noire._formats.settings import UNSAID
from boite_noire._formats.shots import answered_shots, parse_shots
from boite_noire._game.dealing import hide
from boite_noire._game.hints import event_of, hint_for, next_step, reason_for
from boite_noire._game.state import Event, Game, Help, Mark
from boite_noire._solver.results import solution_of
from boite_noire._views.ending import GameReport, SolverReport, review_rows, summary
from boite_noire._views.style import Style
from boite_noire._web.moves import BOARD_KEYS, board_in
from boite_noire._web.requests import Body, on_page
from boite_noire._web.scenes import Scene, analysis_scene
from boite_noire._web.store import Store

NEW_GAME_KEYS = *BOARD_KEYS, "balls", "unique", "assist", "file", "like"
QUESTION_KEYS = "ask", "shot", "text", "port"
LONGEST_TEXT = 5000


class Reply(NamedTuple):
    scene: Scene
    change: Callable[[Game], object] | None = None


def new_game(store: Store, body: Body, notes: list[Message]) -> Game:
    if "like" in body:
        other = store.load(body.get("like", str))
        return Game(other.puzzle, other.board)
    if "name" in body or "cells" in body:
        return Game(*board_in(body))
    if body.flag("assist"):
        text = body.file_text if "file" in body else ""
        shots, settings = parse_shots(
            text, UNSAID, lambda line: notes.append(line.skipped), body.settings
        )
        if "file" in body and not shots:
            notes.append(Message("note.no_shots", file=Message("place.file")))
        game = Game(on_page(settings.puzzle()), None)
        if shots:
            game.record(shots)
        return game
    puzzle = on_page(body.settings.puzzle())
    return Game(puzzle, hide(puzzle, None, unique=body.flag("unique")))


def hint(game: Game, body: Body, say: Language) -> Reply:
    game.require_playing()
    given = hint_for(game, next_step(game))
    scene: Scene = {
        "text": say(given.numbered),
        "cell": given.cell,
        "port": given.port,
        "shots": [entry for entry, _ in given.shots],
    }
    return Reply(scene, lambda stored: stored.note(event_of(given, len(stored.shots))))


def chances(game: Game, body: Body, say: Language) -> Reply:
    scene = analysis_scene(game.puzzle, game.coach.analysis(game.shots), say)
    if game.hidden is None:
        port = game.coach.advice(game.shots)
        return Reply(scene | {"why": port and say(reason_for(game.coach, game.shots, port))})
    if game.ending:
        return Reply(scene)
    return Reply(scene, lambda stored: stored.note(Event(Help.MAP, len(stored.shots))))


def step(game: Game, body: Body, say: Language) -> Reply:
    """The solver fires one ray, and answers as soon as it can."""
    game.require_playing()
    if port := game.coach.advice(game.shots):
        game.fire(port)
    analysis = game.coach.analysis(game.shots)

    def change(stored: Game) -> None:
        if port:
            stored.note(Event(Help.RAY, len(stored.shots), port=port))
            stored.fire(port)
        if analysis.next is None:
            stored.mark(Mark.CLEAR, stored.marks)
            stored.mark(Mark.BALL, analysis.guess)
            stored.check()

    return Reply(analysis_scene(game.puzzle, analysis, say), change)


def record(game: Game, body: Body, say: Language) -> Reply:
    grid = game.puzzle.grid
    shots: list[Shot]
    if "shot" in body:
        shots = [grid.check_shot(body.get("shot", list))]
    elif len(text := body.get("text", str)) <= LONGEST_TEXT:
        port = grid.check_port(body.get("port", int)) if "port" in body else None
        shots = answered_shots(tidy(text), port, grid)
    else:
        raise bad_input("body_key", key="text")
    game.record(shots)
    return Reply({}, lambda stored: setattr(stored, "shots", game.shots))


def review(game: Game, body: Body, say: Language) -> Reply:
    made = game.review()
    return Reply(
        {
            "rows": review_rows(made, say),
            "par": made.par,
            "summary": list(map(say, summary(made))),
            "legend": say("review.legend"),
            "report": GameReport(game, made, game.twins()).text(Style(say)),
        }
    )


def report(game: Game, body: Body, say: Language) -> Reply:
    """A person's game, without the review, which may be slow or out of reach."""
    game.require_over()
    return Reply({"report": GameReport(game, None, game.twins()).text(Style(say))})


def solution(game: Game, body: Body, say: Language) -> Reply:
    if game.hidden is not None:
        game.require_over()
    if game.coach.advice(game.shots) is not None:
        raise bad_input("game_on")
    found = solution_of(game.coach.position(game.shots))
    return Reply({"report": SolverReport(game.puzzle, found, game.hidden).text(Style(say))})


QUESTIONS = {ask.__name__: ask for ask in (hint, chances, step, record, review, report, solution)}
