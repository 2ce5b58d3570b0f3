"""A strategy as a crib that a person can follow."""

from collections.abc import Iterator
from dataclasses import dataclass

from boite_noire._bench.outline import Branch, Cut, Leaf, Node
from boite_noire._box.box import Box
from boite_noire._views.style import Style, page


def as_json(node: Node) -> dict[str, object]:
    if not isinstance(node, Branch):
        return {"fire": None, "then": {}}
    if any(isinstance(child, Cut) for child in node.then.values()):
        return {"fire": node.port, "then": {}, "more": True}
    going_on = {o: child for o, child in node.then.items() if isinstance(child, Branch)}
    return {
        "fire": node.port,
        "then": {str(o or "absorbed"): as_json(c) for o, c in going_on.items()},
    }


@dataclass(frozen=True)
class Crib:
    box: Box
    strategy: str
    root: Node

    def json(self) -> dict[str, object]:
        return as_json(self.root)

    def text(self, style: Style) -> str:
        lines = [self._step(self.root, style), *self._below(self.root, "", style)]
        title = style.paragraph("tree.title", strategy=self.strategy, box=self.box.description)
        cut = any("…" in line for line in lines)
        return page(title, lines, style.paragraph("tree.cut") if cut else [])

    def _step(self, node: Node, style: Style) -> str:
        if isinstance(node, Leaf):
            key = "tree.found" if node.boards == 1 else "tree.twins"
            return style.say(key, cells=style.cells(node.example), n=node.boards - 1)
        boards = style.say("tree.boards", boards=style.say.number(node.boards), n=node.boards)
        step = "…" if isinstance(node, Cut) else style.say("tree.fire", port=node.port)
        return f"{style.paint(step, 'heading')} {style.paint(f'({boards})', 'faint')}"

    def _below(self, node: Node, margin: str, style: Style) -> Iterator[str]:
        if isinstance(node, Branch):
            for i, (outcome, child) in enumerate(node.then.items(), 1):
                kind = (
                    "absorbed" if not outcome else "reflected" if outcome == node.port else "exit"
                )
                joint, rail = ("└ ", "  ") if i == len(node.then) else ("├ ", "│ ")
                step = self._step(child, style)
                yield margin + joint + style.say(f"tree.{kind}", port=outcome, step=step)
                yield from self._below(child, margin + rail, style)
