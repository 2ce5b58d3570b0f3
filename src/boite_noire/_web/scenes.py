"""Games and boards as the page needs them: places to draw, and sentences ready to show."""

from math import log

from boite_noire._base.language import Language, count_of
from boite_noire._box.box import MOST_CELLS, Box, span_name
from boite_noire._box.grid import Board, Shot, Shots, outcome_message, shot_message
from boite_noire._box.tracer import follow
from boite_noire._formats.ports import side_of
from boite_noire._formats.puzzle_codes import write_any_code
from boite_noire._formats.tatham_ids import write_id
from boite_noire._game.review import Review
from boite_noire._game.state import Disproof, Ending, Event, Game, Help
from boite_noire._solver.results import Analysis
from boite_noire._views.ending import (
    disproof_messages,
    figure,
    help_messages,
    review_rows,
    score,
    verdict,
)
from boite_noire._views.paths import story
from boite_noire._views.rim import result_of
from boite_noire._views.svg import course
from boite_noire._web.notes import Notes, position_of, version_of
from boite_noire._web.puzzle_scenes import puzzle_scene, title_of
from boite_noire._web.requests import PageLanguage, Scene


def box_scene(box: Box, say: Language) -> Scene:
    return {
        "rules": box.rules.name,
        "size": box.size,
        "balls": span_name(box.counts),
        "description": say(box.description),
        "ports": [box.grid.start(port) for port in box.grid.ports],
    }


def shot_scene(shot: Shot, say: Language) -> Scene:
    return {
        "entry": shot[0],
        "exit": shot[1],
        "text": say(shot_message(shot)),
        "outcome": say(outcome_message(shot)),
        "result": result_of(shot, say),
    }


def rays_scene(box: Box, board: Board, say: Language) -> list[Scene]:
    """Every port's ray through a board that the page already knows."""
    rays = (follow(box.grid, box.rules, board, port) for port in box.grid.ports)
    return [
        shot_scene(ray.shot, say)
        | {"points": course(ray), "acting": sorted(ray.acting_balls), "story": story(ray, say)}
        for ray in rays
    ]


def codes_scene(box: Box, board: Board, given: Shots = ()) -> Scene:
    return {"code": write_any_code(box, board, given), "tatham": write_id(box, board)}


def board_scene(box: Box, board: Board, say: Language) -> Scene:
    seen: Scene = {"cells": sorted(board), "rays": rays_scene(box, board, say)}
    return box_scene(box, say) | codes_scene(box, board) | seen


def game_scene(game: Game, notes: Notes, say: PageLanguage) -> Scene:
    """Until the game ends this holds nothing of a hidden board, not even its code."""
    box, guess = game.box, game.guess
    shots = [
        shot_scene(shot, say) | {"explained": box.fire(guess, shot[0]) == shot[1]}
        for shot in game.shots
    ]
    scene = box_scene(box, say) | {
        "id": game.name,
        "position": position_of(game),
        "version": version_of(game),
        "assist": game.hidden is None,
        "shots": shots,
        "given": game.given,
        "puzzle": puzzle_scene(game, notes, say) if game.given else None,
        "known": sorted(game.known),
        "marks": sorted(game.marks.items()),
        "tries": rays_scene(box, guess, say),
        "can_undo": bool(game.edits),
        "can_redo": bool(game.undone),
        "help": list(map(say, help_messages(game))),
        "ticks": notes.ticks,
        "said": said_scene(game, notes, say),
        "counts": counts_scene(game, notes, say.counting(box.boards)),
        "file": notes.file.get(say.code),
        "shown": board_scene(box, game.board, say)
        if notes.shown and game.hidden is not None
        else None,
        "ending": None,
    }
    if game.ending:
        reviewed = box.grid.area <= MOST_CELLS
        scene["ending"] = board_scene(box, game.board, say) | {
            "kind": game.ending,
            "verdict": say(verdict(game)),
            "points": game.points.total,
            "score": say(score(game)),
            "no_review": None if reviewed else say("review.too_large", most=MOST_CELLS),
        }
    return scene


def disproof_of(game: Game, port: int) -> Disproof | None:
    """What a port's shot has against the player's balls as they now stand."""
    real = next((shot for shot in game.shots if shot[0] == port), None)
    if game.ending or not real or real == (guessed := (port, game.box.fire(game.guess, port))):
        return None
    just_fired = Event(Help.WRONG, len(game.shots) - 1, game.guess, port)
    return Disproof(real, guessed, real == game.shots[-1] and game.events[-1:] == [just_fired])


def said_scene(game: Game, notes: Notes, say: Language) -> object:
    """The last disproof or hint, for as long as it holds."""
    if disproof := disproof_of(game, notes.wrong):
        text = "\n".join(map(say, disproof_messages(disproof)))
        return {"text": text, "shots": [notes.wrong], "picture": {"chosen": notes.wrong}}
    hint = notes.hint.get(position_of(game)) or notes.hint.get(version_of(game))
    return hint.get(say.code) if isinstance(hint, dict) else None


def counts_scene(game: Game, notes: Notes, say: Language) -> list[Scene]:
    """The boards that fitted after each ray, as far as they were noted."""
    rays = range(len(game.shots) + 1) if notes.counts else ()
    return [
        count_scene(count, say, settled=game.ending is Ending.WON and fired == len(game.shots))
        | {"rays": fired, "share": log(max(1, count[0])) / log(max(2, game.box.boards))}
        for fired in rays
        if (count := notes.count(game.shots[:fired]))
    ]


def count_scene(count: tuple[int, bool], say: Language, settled: bool) -> Scene:
    done = "analysis.found" if count == (1, True) else "analysis.twins"
    return {
        "figure": figure(count, say),
        "count": say("hint.count", boards=count_of(*count), n=count[0]),
        "done": say(done) if settled else None,
    }


def review_scene(review: Review, box: Box, say: Language) -> Scene:
    # The boards before a ray are those after the last one, and a phone has no room for both.
    rows = review_rows(review, say)
    start = review.rays[0].before if review.rays else (box.boards, True)
    repeated = rows[0].index(say("review.before"))
    return {
        "rows": [row[:repeated] + row[repeated + 1 :] for row in rows],
        "start": say("review.start", boards=figure(start, say)),
        "legend": say("review.legend"),
    }


def view_of(game: Game, notes: Notes) -> str:
    return "assist" if game.hidden is None else "watch" if notes.watched else "play"


def recent_scene(game: Game, notes: Notes, changed: float, say: Language) -> Scene:
    return {
        "id": game.name,
        "view": view_of(game, notes),
        "title": title_of(notes.choice.level, notes.choice.day, say) if game.given else None,
        "description": say(game.box.description),
        "rays": len(game.fired),
        "over": game.ending is not None or notes.settled == position_of(game),
        "changed": changed,
    }


def analysis_scene(box: Box, analysis: Analysis, say: Language) -> Scene:
    count = analysis.candidates, analysis.exact
    return count_scene(count, say, settled=analysis.next is None) | {
        "exact": analysis.exact,
        "alone": count == (1, True),
        "probabilities": analysis.probabilities,
        "certain_balls": sorted(analysis.certain_balls),
        "certain_empty": sorted(analysis.certain_empty),
        "guess": sorted(analysis.guess),
        "rays": rays_scene(box, analysis.guess, say),
        "next": analysis.next,
        "side": analysis.next and say(side_of(analysis.next, box.grid)),
    }
