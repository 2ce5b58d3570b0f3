"""Games and boards as the page needs them: places to draw, and sentences ready to show."""

from boite_noire._base.language import Language, count_of
from boite_noire._box.grid import Board, Shot, outcome_message, shot_message
from boite_noire._box.puzzle import Puzzle, span_name
from boite_noire._box.tracer import follow
from boite_noire._formats.codes import write_code
from boite_noire._formats.ports import side_of
from boite_noire._formats.tatham_ids import write_id
from boite_noire._game.state import Game
from boite_noire._solver.results import Analysis
from boite_noire._views.ending import event_message, score, verdict
from boite_noire._views.paths import story
from boite_noire._views.svg import course

Scene = dict[str, object]


def box_scene(puzzle: Puzzle, say: Language) -> Scene:
    return {
        "rules": puzzle.rules.name,
        "size": puzzle.size,
        "balls": span_name(puzzle.counts),
        "description": say(puzzle.description),
        "ports": [puzzle.grid.start(port) for port in puzzle.grid.ports],
    }


def shot_scene(shot: Shot, say: Language) -> Scene:
    return {
        "entry": shot[0],
        "exit": shot[1],
        "text": say(shot_message(shot)),
        "outcome": say(outcome_message(shot)),
    }


def rays_scene(puzzle: Puzzle, board: Board, say: Language) -> list[Scene]:
    """Every port's ray through a board that the page already knows."""
    rays = (follow(puzzle.grid, puzzle.rules, board, port) for port in puzzle.grid.ports)
    return [
        shot_scene(ray.shot, say)
        | {"points": course(ray), "acting": sorted(ray.acting_balls), "story": story(ray, say)}
        for ray in rays
    ]


def board_scene(puzzle: Puzzle, board: Board, say: Language) -> Scene:
    return box_scene(puzzle, say) | {
        "cells": sorted(board),
        "rays": rays_scene(puzzle, board, say),
        "code": write_code(puzzle, board),
        "tatham": write_id(puzzle, board),
    }


def game_scene(game: Game, say: Language) -> Scene:
    """Until the game ends this holds nothing of the hidden board, not even its code."""
    puzzle, guess = game.puzzle, game.guess
    shots = [
        shot_scene(shot, say) | {"explained": puzzle.fire(guess, shot[0]) == shot[1]}
        for shot in game.shots
    ]
    scene = box_scene(puzzle, say) | {
        "id": game.name,
        "assist": game.hidden is None,
        "shots": shots,
        "known": sorted(game.known),
        "marks": sorted(game.marks.items()),
        "tries": rays_scene(puzzle, guess, say),
        "can_undo": bool(game.edits),
        "can_redo": bool(game.undone),
        "help": [say(event_message(event)) for event in game.events],
        "ending": None,
    }
    if game.ending:
        scene["ending"] = board_scene(puzzle, game.board, say) | {
            "kind": game.ending,
            "verdict": say(verdict(game)),
            "points": game.points.total,
            "score": say(score(game)),
        }
    return scene


def analysis_scene(puzzle: Puzzle, analysis: Analysis, say: Language) -> Scene:
    boards = count_of(analysis.candidates, analysis.exact)
    alone = analysis.candidates == 1 and analysis.exact
    return {
        "boards": float(analysis.candidates),
        "all_boards": float(puzzle.boards),
        "exact": analysis.exact,
        "count": say("hint.count", boards=boards, n=analysis.candidates),
        "probabilities": analysis.probabilities,
        "certain_balls": sorted(analysis.certain_balls),
        "certain_empty": sorted(analysis.certain_empty),
        "guess": sorted(analysis.guess),
        "rays": rays_scene(puzzle, analysis.guess, say),
        "next": analysis.next,
        "side": analysis.next and say(side_of(analysis.next, puzzle.grid)),
        "done": None if analysis.next else say("analysis.found" if alone else "analysis.twins"),
    }
