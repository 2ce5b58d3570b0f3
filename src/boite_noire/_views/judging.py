"""What the results of `check` and `referee` share: other people's text, tables and wrong rays."""

import unicodedata
from collections.abc import Iterable

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._box.grid import Board
from boite_noire._box.tracer import Ray
from boite_noire._views.paths import Paths
from boite_noire._views.style import Style

UNKNOWN = "-"


def visible(text: str) -> str:
    """With escapes for whatever could steer a terminal or break a line."""
    hidden = "Cc", "Cf", "Cs", "Zl", "Zp"
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in hidden else c for c in text)


def remarks(style: Style, messages: Iterable[Message]) -> list[str]:
    """Sentences that may quote other people's text."""
    texts = (visible(style.say(message)) for message in messages)
    return style.sentences(Message("number.plain", value=text) for text in texts)


def columns(style: Style, heads: list[str], rows: list[list[str]], left: set[str]) -> list[str]:
    """`heads` are keys of the catalogues' `column` section. Those in `left` hold words."""
    lines = [[style.say(f"column.{head}") for head in heads], *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    first, *rest = (
        "  ".join(
            cell.ljust(width) if head in left else cell.rjust(width)
            for head, cell, width in zip(heads, line, widths, strict=True)
        ).rstrip()
        for line in lines
    )
    return [style.paint(first, "heading"), *rest]


def drawing(style: Style, box: Box, board: Board, ray: Ray) -> list[str]:
    return Paths(box, board, [ray]).panel(ray, style)
