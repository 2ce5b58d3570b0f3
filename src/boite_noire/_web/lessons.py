"""Each lesson's worked example: a step of a small puzzle, as the coach tells and draws it."""

from boite_noire._base.language import Language
from boite_noire._deduction.deduce import deduce
from boite_noire._formats.shared_puzzles import read_name
from boite_noire._reasons.chain import steps_of
from boite_noire._reasons.steps import Technique
from boite_noire._reasons.wording import lines_of
from boite_noire._web.reasoning import frames_of
from boite_noire._web.requests import Scene
from boite_noire._web.scenes import box_scene, shot_scene

EXAMPLES = {
    Technique.ALL_PLACED: "P1-L6x6-3-30FYJS-0R881FC9",
    Technique.LAST_CELLS: "P1-L6x6-3-15TQCK-0840J5NY",
    Technique.WAY_IN: "P1-L6x6-3-15TQCK-0840J5NY",
    Technique.ONE_WAY: "P1-L6x6-3-15TQCK-0840J5NY",
    Technique.FEW_BALLS: "P1-L6x6-3-45QDFJ-04R20PZ7",
    Technique.EVERY_WAY: "P1-L6x6-3-3E6ABJ-2G0M4JJ2",
    Technique.WRONG_TURN: "P1-L6x6-3-278GPD-20M00MM1",
    Technique.MANY_WAYS: "P1-L6x6-4-01GMAMY-0403GKA9",
    Technique.DEAD_END: "P1-L6x6-5-AQNTJNE-404409K8",
    Technique.CROSS_CHECK: "P1-L6x6-3-3E6ABJ-2G0M4JJ2",
    Technique.TOGETHER: "P1-L6x6-4-1JK3G3X-0H8G191C",
    Technique.SUPPOSE: "P1-L6x6-4-1GWPJF7-0AG22D5V",
}
"""Puzzles whose solution uses the technique."""


def example_scene(technique: Technique, say: Language) -> Scene:
    puzzle = read_name(EXAMPLES[technique])
    steps = steps_of(deduce(puzzle.box, puzzle.shots, 0).refined())
    step = next(step for step in steps if step.technique is technique)
    return box_scene(puzzle.box, say) | {
        "shots": [shot_scene(shot, say) for shot in puzzle.shots],
        "frames": frames_of(lines_of(step), say),
    }
