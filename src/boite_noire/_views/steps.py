"""The steps of an explanation, as text with small grids, or as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

from boite_noire._base.language import Language, Message
from boite_noire._formats.settings import json_stamp
from boite_noire._reasons.chain import Explanation
from boite_noire._reasons.steps import Step
from boite_noire._reasons.wording import as_text, closing, is_drawn, lines_of
from boite_noire._views.sketches import grid_key, sketch_bands
from boite_noire._views.style import Style, page


def step_json(step: Step, say: Language) -> dict[str, object]:
    return {
        "technique": step.technique,
        "shots": step.shots,
        "balls": sorted(step.balls),
        "empty": sorted(step.empty),
        "text": say(as_text(lines_of(step))),
    }


def step_blocks(steps: Sequence[Step], style: Style, first: int = 1) -> list[list[str]]:
    blocks = []
    for number, step in enumerate(steps, first):
        name = style.say("explain.step", number=number, title=step.technique.named)
        lines = lines_of(step)
        blocks.append([style.paint(name, "heading"), *style.sentences([as_text(lines)])])
        blocks += sketch_bands(lines, style) if is_drawn(step) else []
    return blocks


def legend(steps: Sequence[Step], style: Style) -> list[str]:
    key = grid_key([line for step in steps if is_drawn(step) for line in lines_of(step)])
    return style.sentences([Message("explain.legend"), *key] if key else [])


def explanation_blocks(explanation: Explanation, style: Style) -> list[list[str]]:
    return [
        [style.paint(style.say("explain.title"), "heading"), *legend(explanation.steps, style)],
        *step_blocks(explanation.steps, style),
        style.sentences([as_text(closing(explanation.rest))]),
    ]


@dataclass(frozen=True)
class OneStep:
    """For someone who is stuck on paper, so it gives away nothing else."""

    step: Step
    number: int
    say: Language

    def json(self) -> dict[str, object]:
        return json_stamp(self.step.box) | {"steps": [step_json(self.step, self.say)]}

    def text(self, style: Style) -> str:
        return page(*step_blocks([self.step], style, self.number), legend([self.step], style))
