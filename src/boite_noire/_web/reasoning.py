"""Hints and steps of reasoning as the page needs them: words, and what to draw beside them."""

from boite_noire._base.language import Language, Message
from boite_noire._box.tracer import Ray
from boite_noire._game.hints import Hint
from boite_noire._reasons.chain import Explanation
from boite_noire._reasons.sketch import sketch_of
from boite_noire._reasons.steps import Step
from boite_noire._reasons.wording import as_text, closing, lines_of, title
from boite_noire._views.svg import course
from boite_noire._web.requests import Scene


def path_scene(ray: Ray) -> Scene:
    return {"entry": ray.entry, "exit": ray.outcome, "points": course(ray), "acting": []}


def step_scene(step: Step) -> Scene:
    sketch = sketch_of(step)
    return {
        "shots": [entry for entry, _ in sketch.shots],
        "sketch": {
            "balls": sorted(sketch.old_balls | sketch.balls),
            "empty": sorted(sketch.old_empty | sketch.empty),
            "settled": sorted(sketch.balls | sketch.empty),
            "maybe": sorted(sketch.maybe),
            "ports": sorted(sketch.ports),
            "possible": list(map(path_scene, sketch.possible)),
            "ruled_out": list(map(path_scene, sketch.ruled_out)),
            "listed": sketch.listed,
        },
    }


def hint_scene(hint: Hint, words: Message, say: Language) -> Scene:
    picture = {"advised": hint.port, "mistake": hint.mistake}
    return {"text": say(words), "picture": picture} | (step_scene(hint.step) if hint.step else {})


def chain_scene(explanation: Explanation, say: Language) -> Scene:
    steps = [
        step_scene(step)
        | {
            "title": say("explain.step", number=number, title=title(step)),
            "text": say(as_text(lines_of(step))),
        }
        for number, step in enumerate(explanation.steps, 1)
    ]
    return {"steps": steps, "rest": say(as_text(closing(explanation.rest)))}
