"""The report of `solve --explain`. Its lesson comes first, under a heading that readers skip."""

from dataclasses import dataclass

from boite_noire._base.language import Language, Message, count_of
from boite_noire._box.grid import outcome_message
from boite_noire._game.lesson import Lesson, ToldRay
from boite_noire._reasons.wording import as_text, closing
from boite_noire._views.report import Report
from boite_noire._views.steps import legend, step_blocks, step_json
from boite_noire._views.style import Style, page


@dataclass(frozen=True)
class ExplainedReport:
    report: Report
    lesson: Lesson
    say: Language

    def json(self) -> dict[str, object]:
        def told(ray: ToldRay) -> dict[str, object]:
            return {
                "shot": ray.shot,
                "why": " ".join(map(self.say, ray.why)),
                "costs": [{"port": port, "rays": rays} for port, rays in ray.expected.items()],
                "candidates": ray.boards,
                "exact": ray.exact,
                "steps": [step_json(step, self.say) for step in ray.steps],
            }

        return self.report.json() | {"lesson": list(map(told, self.lesson.rays))}

    def text(self, style: Style) -> str:
        lesson, told = self.lesson, len(self.lesson.opening)
        steps = [step for ray in lesson.rays for step in ray.steps]
        blocks = [[style.heading("review"), *legend(steps, style)]]
        blocks += step_blocks(lesson.opening, style)
        for number, ray in enumerate(lesson.rays, 1):
            name = style.say("why.ray", number=number, port=ray.shot[0])
            boards, outcome = count_of(ray.boards, ray.exact), outcome_message(ray.shot)
            result = [Message("why.result", outcome=outcome, boards=boards, n=ray.boards)]
            result += [] if ray.steps else [Message("why.no_cell")]
            blocks.append([style.paint(name, "turn"), *style.sentences([*ray.why, *result])])
            blocks += step_blocks(ray.steps, style, told + 1)
            told += len(ray.steps)
        if lesson.rest:
            blocks.append(style.sentences([as_text(closing(lesson.rest))]))
        return page(*blocks) + "\n" + self.report.text(style)
