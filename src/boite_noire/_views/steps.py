"""The steps of an explanation, as text with small grids, or as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

from boite_noire._base.language import Language, Message
from boite_noire._box.grid import Cell
from boite_noire._formats.settings import json_stamp
from boite_noire._reasons.chain import Explanation
from boite_noire._reasons.phrases import listed
from boite_noire._reasons.sketch import sketch_of
from boite_noire._reasons.steps import Step
from boite_noire._reasons.wording import as_text, closing, lines_of, title
from boite_noire._views.rim import arrows_of
from boite_noire._views.strokes import strokes
from boite_noire._views.style import Style, framed, page


def step_json(step: Step, say: Language) -> dict[str, object]:
    return {
        "technique": step.technique,
        "shots": step.shots,
        "balls": sorted(step.balls),
        "empty": sorted(step.empty),
        "text": say(as_text(lines_of(step))),
    }


def step_grid(step: Step, style: Style) -> list[str]:
    """Lines cannot overlap here, so a path is drawn only if it is the one that is left."""
    grid, sketch = step.box.grid, sketch_of(step)
    width = 3 if grid.ports[-1] < 100 else 4
    line = strokes(sketch.possible[0], width, style) if len(sketch.possible) == 1 else {}

    def inside(cell: Cell) -> str:
        ball = cell in sketch.balls or cell in sketch.old_balls
        if cell in line and not ball and cell not in sketch.maybe:
            return line[cell]
        if ball or cell in sketch.empty:
            sign, pen = ("●", "ball") if ball else ("×", "heading")
        elif cell in sketch.old_empty:
            sign, pen = "×", "faint"
        else:
            sign, pen = ("?", "turn") if cell in sketch.maybe else ("·", "faint")
        new = cell in sketch.balls or cell in sketch.empty
        return style.paint((f"[{sign}]" if new else f" {sign} ").rjust(width), pen)

    def label(port: int, text: str) -> str:
        return style.paint(text, "heading" if port in sketch.ports else "faint")

    box = framed(grid, width, inside, label, arrows_of(grid, tuple(sketch.shots), style))
    name, margin = style.say("rim.column"), len(str(grid.ports[-1])) + 2
    numbers = "".join(f"{column:>{width - 1}} " for column in range(1, grid.columns + 1))
    indent = " " * (len(name) - margin)
    return [style.paint(f"{name:{margin}}{numbers}", "faint"), *(indent + row for row in box)]


def step_blocks(steps: Sequence[Step], style: Style, first: int = 1) -> list[list[str]]:
    """A step with no cases needs no grid."""
    blocks = []
    for number, step in enumerate(steps, first):
        name = style.say("explain.step", number=number, title=title(step))
        blocks.append([style.paint(name, "heading"), *style.sentences([as_text(lines_of(step))])])
        blocks.append(step_grid(step, style) if step.cases else [])
    return blocks


def grid_key(steps: Sequence[Step]) -> Message:
    names = ["old", "new", *["maybe"] * any(sketch_of(step).maybe for step in steps)]
    return Message("explain.in_grid", keys=listed([Message(f"explain.{n}") for n in names], "also"))


def legend(steps: Sequence[Step], style: Style) -> list[str]:
    drawn = [step for step in steps if step.cases]
    return style.sentences([Message("explain.legend"), grid_key(drawn)] if drawn else [])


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
