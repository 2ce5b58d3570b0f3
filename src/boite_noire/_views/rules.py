"""The rules in brief, with an example: for the terminal and for the printed sheet."""

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Grid
from boite_noire._box.rules import RuleSet
from boite_noire._box.tracer import follow
from boite_noire._views.paths import Paths
from boite_noire._views.style import Style, side_by_side

GRID, BOARD = Grid(5, 5), frozenset({(3, 3), (5, 5)})
PORTS = 3, 7, 9, 19
"""Their rays are absorbed, turned from either side, and reflected."""


def rule_sentences(rules: RuleSet) -> list[Message]:
    return [Message(f"sheet.{rule}") for rule in ("absorbed", "edge", "between", rules.name)]


def example_of(rules: RuleSet) -> Paths:
    box = Box(rules, GRID, range(len(BOARD), len(BOARD) + 1))
    return Paths(box, BOARD, [follow(GRID, rules, BOARD, port) for port in PORTS])


def rules_blocks(rules: RuleSet, style: Style) -> list[list[str]]:
    example, name = example_of(rules), Message(f"rules_in_words.{rules.name}")
    points = [Message("list.text", text=["- ", sentence]) for sentence in rule_sentences(rules)]
    return [
        style.sentences([Message("play.rules", rules=name), *points]),
        *side_by_side([example.panel(ray, style) for ray in example.rays], style.width),
        style.paragraph("trace.legend"),
    ]
