"""What the page can ask for that takes thought.

Each question works on a copy of the game, and may leave a change for the stored one. So the
player goes on marking meanwhile, and a question that is stopped changes nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Language
from boite_noire._box.box import span_name
from boite_noire._box.grid import outcome_message
from boite_noire._game.hints import (
    Hint,
    event_of,
    hint_for,
    next_step,
    reason_for,
    told_in,
    why_hint,
)
from boite_noire._game.puzzles import level_of
from boite_noire._game.slips import caution, confirming_shots, conflict_in
from boite_noire._game.state import Ending, Event, Game, Help, Mark
from boite_noire._reasons.chain import explain
from boite_noire._solver.results import solution_of
from boite_noire._views.ending import GameReport, SolverReport, summary
from boite_noire._views.style import Style
from boite_noire._web.coaches import turn_with
from boite_noire._web.notes import Notes, position_of, version_of
from boite_noire._web.reasoning import chain_scene, hint_scene
from boite_noire._web.requests import Body, Scene, in_each_language
from boite_noire._web.scenes import analysis_scene, review_scene


class Reply(NamedTuple):
    scene: Scene
    change: Callable[[Game, Notes], object] | None = None
    lasting: bool = False
    """The change holds whatever has been played since."""


def file_style(say: Language) -> Style:
    """A report is the same text as the terminal's."""
    return Style(Language(say.code))


def hint(game: Game, say: Language) -> Reply:
    game.require_playing()
    with turn_with(game.coach):
        given = hint_for(game, next_step(game))
    return noted(game, told_in(game, given))


def why(game: Game, say: Language, port: int | None = None) -> Reply:
    """The best ray, beside the next best and this `port`."""
    game.require_playing()
    other = None if port is None else game.box.grid.check_port(port)
    with turn_with(game.coach):
        given = why_hint(game.coach, game.shots, other)
    return noted(game, given)


def noted(game: Game, given: Hint) -> Reply:
    """The hint is left in the notes, and reaches the page with the game."""
    scenes = in_each_language(lambda say: hint_scene(given, say.counting(game.box.boards)))

    def change(stored: Game, notes: Notes) -> None:
        stored.note(event_of(given, len(stored.shots)))
        # That a mark is wrong, or that every proven cell is marked, holds until the next mark.
        about_marks = given.mistake or (given.kind is Help.CELL and not given.steps)
        basis = version_of(game) if about_marks else position_of(game)
        notes.hint, notes.wrong = {basis: scenes}, 0

    return Reply({}, change)


def chances(game: Game, say: Language) -> Reply:
    with turn_with(game.coach):
        analysis = game.coach.analysis(game.shots)

    def change(stored: Game, notes: Notes) -> None:
        notes.keep_count(game.shots, (analysis.candidates, analysis.exact))
        if not game.ending:
            stored.note(Event(Help.MAP, len(stored.shots)))

    return Reply(analysis_scene(game.box, analysis, say), change)


def advice(game: Game, say: Language) -> Reply:
    """For a box elsewhere: where to fire, or the result and how to confirm it, or a conflict."""
    if game.hidden is not None:
        raise bad_input("box_here")
    with turn_with(coach := game.coach):
        if not coach.fits(game.shots):
            return Reply({"conflict": conflict_scene(game, say)})
        analysis = coach.analysis(game.shots)
        scene = analysis_scene(game.box, analysis, say)
        if analysis.next:
            return Reply(scene | {"why": say(reason_for(coach, game.shots, analysis.next))})
        confirming = confirming_shots(game)
        why = "\n".join(map(say, caution(game, confirming)))

    def change(stored: Game, notes: Notes) -> None:
        notes.settled = position_of(stored)

    scene |= {"why": why, "next": None}
    if confirming:
        port, outcome = confirming[0][0], outcome_message(confirming[0])
        scene |= {"next": port, "confirm": say("slip.confirm_first", port=port, outcome=outcome)}
    return Reply(scene, change)


def conflict_scene(game: Game, say: Language) -> Scene:
    culprits, boxes = conflict_in(game.box, game.shots)
    numbers = ", ".join(str(i) for i, shot in enumerate(game.shots, 1) if shot in culprits)
    return {
        "text": say("slip.conflict", numbers=numbers, n=len(culprits)),
        "shots": culprits,
        "boxes": [
            {"rules": box.rules.name, "balls": span_name(box.counts), "text": say(box.description)}
            for box in boxes
        ],
    }


def step(game: Game, say: Language) -> Reply:
    """The solver fires one ray, and answers as soon as it can."""
    game.require_playing()
    with turn_with(coach := game.coach):
        counts = {game.shots: coach.count(game.shots)}
        if port := coach.advice(game.shots):
            game.fire(port)
        analysis = coach.analysis(game.shots)
    counts[game.shots] = analysis.candidates, analysis.exact

    def change(stored: Game, notes: Notes) -> None:
        notes.watched = True
        for shots, count in counts.items():
            if not notes.count(shots):
                notes.keep_count(shots, count)
        if port:
            stored.note(Event(Help.RAY, len(stored.shots), port=port))
            stored.fire(port)
        if analysis.next is None:
            stored.mark(Mark.CLEAR, stored.marks)
            stored.mark(Mark.BALL, analysis.guess)
            stored.check()

    return Reply(analysis_scene(game.box, analysis, say), change)


def level(game: Game, say: Language) -> Reply:
    """Of a puzzle that was opened from its code."""
    if not game.given:
        raise bad_input("body_key", key="ask")
    found = level_of(game.box, game.board, game.given_shots)

    def change(stored: Game, notes: Notes) -> None:
        notes.graded, notes.level = True, str(found or "")

    return Reply({}, change, lasting=True)


def review(game: Game, say: Language) -> Reply:
    with turn_with(game.coach):
        made = game.review()
    return Reply(
        review_scene(made, game.box, say)
        | {
            "par": made.par,
            "par_points": made.par_points,
            "summary": list(map(say, summary(game, made))),
            "report": GameReport(game, made, game.twins()).text(file_style(say)),
        }
    )


def reasoning(game: Game, say: Language) -> Reply:
    """What the shots of a finished game proved, step by step."""
    game.require_over()
    with turn_with(game.coach):
        explanation = explain(game.coach.counted(game.shots))
    return Reply(chain_scene(explanation, say))


def report(game: Game, say: Language) -> Reply:
    """A person's game, without the review. It needs no coach, whom the review may be keeping."""
    game.require_over()
    return Reply({"report": GameReport(game, None, game.twins()).text(file_style(say))})


def solution(game: Game, say: Language) -> Reply:
    """The solver's report. Of several twins, it gives the one that the page has shown."""
    if game.hidden is not None and game.ending is not Ending.WON:
        return report(game, say)
    if not (found := game.twins()):
        with turn_with(coach := game.coach):
            if coach.advice(game.shots) is not None:
                return report(game, say)
            found = solution_of(coach.position(game.shots))
            found = replace(found, guess=coach.counted(game.shots).guess())
    if game.ending:
        found = replace(found, shots=list(game.shots), guess=game.guess)
    return Reply({"report": SolverReport(game.box, found, game.hidden).text(file_style(say))})


Question = Callable[[Game, Language], Reply]
QUESTIONS: dict[str, Question] = {
    ask.__name__: ask
    for ask in (hint, why, chances, advice, step, level, review, reasoning, report, solution)
}


def question_in(body: Body) -> Question:
    question = QUESTIONS[body.choice("ask", QUESTIONS)]
    if "port" not in body:
        return question
    if question is not why:
        raise bad_input("body_key", key="port")
    return partial(why, port=body.get("port", int))
