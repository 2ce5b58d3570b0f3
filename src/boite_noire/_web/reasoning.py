"""Hints and steps of reasoning as the page needs them: a few words beside each picture."""

from collections.abc import Sequence

from boite_noire._base.language import Language
from boite_noire._box.tracer import Ray
from boite_noire._game.hints import Hint
from boite_noire._reasons.chain import Explanation
from boite_noire._reasons.known import cells_of
from boite_noire._reasons.sketch import Role, Sketch
from boite_noire._reasons.wording import Paragraph, as_text, closing, labels_of, lines_of
from boite_noire._views.svg import course
from boite_noire._web.requests import Scene


def path_scene(ray: Ray, role: Role) -> Scene:
    return {"entry": ray.entry, "exit": ray.outcome, "points": course(ray), "role": role}


def sketch_scene(sketch: Sketch) -> Scene:
    return {
        "signs": sorted(sketch.signs.items()),
        "framed": cells_of(sketch.grid, sketch.settled.cells | sketch.watched),
        "shots": [entry for entry, _ in sketch.shots],
        "ports": sorted(sketch.ports),
        "paths": [path_scene(ray, role) for ray, role in sketch.paths],
    }


def frames_of(lines: Sequence[Paragraph], say: Language) -> list[Scene]:
    """One for each picture. Words that have none go with the next, or else with the last."""
    texts, frames = [list[str]()], []
    for label, line in zip(labels_of(lines), lines, strict=True):
        texts[-1].append(f"{label} {say(line.message)}".lstrip())
        if line.sketch:
            frames.append(sketch_scene(line.sketch) | {"depth": line.depth})
            texts.append([])
    if frames:
        texts[-2] += texts[-1]
    return [frame | {"text": "\n".join(text)} for frame, text in zip(frames, texts, strict=False)]


def hint_scene(hint: Hint, say: Language) -> Scene:
    return {
        "kind": hint.kind,
        "text": say(hint.message),
        "picture": {"advised": hint.port, "mistake": hint.mistake},
        "frames": frames_of(hint.lines, say),
    }


def chain_scene(explanation: Explanation, say: Language) -> Scene:
    *earlier, last = [lines_of(step) for step in explanation.steps] or [[]]
    told = [*earlier, last + closing(explanation.rest)]
    titles = [
        say("explain.step", number=number, title=step.technique.named)
        for number, step in enumerate(explanation.steps, 1)
    ]
    steps = [
        {"title": name, "text": say(as_text(lines)), "frames": frames_of(lines, say)}
        for name, lines in zip(titles or [say("page.reasoning")], told, strict=True)
    ]
    return {"steps": steps}
