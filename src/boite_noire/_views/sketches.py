"""The pictures of an argument as small grids of characters, side by side where they fit."""

from collections.abc import Sequence

from boite_noire._base.language import Message
from boite_noire._box.grid import Cell
from boite_noire._reasons.phrases import listed
from boite_noire._reasons.sketch import Role, Sign, Sketch
from boite_noire._reasons.wording import Paragraph, labels_of
from boite_noire._views.rim import arrows_of
from boite_noire._views.strokes import strokes
from boite_noire._views.style import Style, framed, side_by_side

SIGNS = {
    Sign.BALL: (" ● ", "ball", "ball"),
    Sign.EMPTY: (" × ", "faint", "empty"),
    Sign.NEW_BALL: ("[●]", "ball", "new"),
    Sign.NEW_EMPTY: ("[×]", "heading", "new"),
    Sign.SUPPOSED_BALL: ("(●)", "turn", "supposed"),
    Sign.SUPPOSED_EMPTY: ("(×)", "turn", "supposed"),
    Sign.KEPT_CLEAR: (" - ", "turn", "kept_clear"),
    Sign.MAYBE: (" ? ", "turn", "maybe"),
}
"""Its characters, its pen, and its entry in the key."""
UNDER_LINES = None, Sign.EMPTY, Sign.KEPT_CLEAR
LINES = {
    Role.DETOUR: str.maketrans("─│", "┄┆"),
    Role.FAILING: str.maketrans("─│└┘┌┐├┤┴┬┼", "═║╚╝╔╗╠╣╩╦╬"),
}


def sketch_grid(sketch: Sketch, style: Style, name: str = "") -> list[str]:
    grid, signs = sketch.grid, sketch.signs
    width = 3 if grid.ports[-1] < 100 else 4
    lines = {
        cell: stroke.translate(LINES.get(role, {}))
        for role in Role
        for cell, stroke in strokes(sketch.rays(role), width, style).items()
    }
    joints = strokes(sketch.rays(Role.WAY), 2, Style(style.say))

    def inside(cell: Cell) -> str:
        sign = signs.get(cell)
        if cell in lines and sign in UNDER_LINES:
            return lines[cell]
        text, pen, _ = SIGNS[sign] if sign else (" · ", "faint", "")
        if cell in joints and sign is Sign.NEW_EMPTY:
            text = f"[{joints[cell][0]}]"
        return style.paint(text.rjust(width), pen)

    def label(port: int, text: str) -> str:
        return style.paint(text, "heading" if port in sketch.ports else "faint")

    box = framed(grid, width, inside, label, arrows_of(grid, sketch.shots, style))
    word, margin = style.say("rim.column"), len(str(grid.ports[-1])) + 2
    numbers = "".join(f"{column:>{width - 1}} " for column in range(1, grid.columns + 1))
    indent = " " * (len(word) - margin)
    ruler = style.paint(f"{word:{margin}}{numbers}", "faint")
    return [*([style.paint(name, "heading")] if name else []), ruler, *(indent + r for r in box)]


def drawn_in(lines: Sequence[Paragraph]) -> list[tuple[str, Sketch]]:
    """Each case under its letter, and each conclusion. An overview would be a tangle here."""
    labelled = zip(labels_of(lines), lines, strict=True)
    sketches = [(label, line.sketch) for label, line in labelled if line.sketch]
    return [each for each in sketches if each[0] or each[1].settled.cells] or sketches


def sketch_bands(lines: Sequence[Paragraph], style: Style) -> list[list[str]]:
    drawn = drawn_in(lines)
    last = style.say("explain.result") if any(label for label, _ in drawn) else ""
    return side_by_side([sketch_grid(s, style, label or last) for label, s in drawn], style.width)


def grid_key(lines: Sequence[Paragraph]) -> list[Message]:
    """Of the signs and lines that are drawn, if any are."""
    sketches = [sketch for _, sketch in drawn_in(lines)]
    signs = {sign for sketch in sketches for sign in sketch.signs.values()}
    roles = {role for sketch in sketches for _, role in sketch.paths}
    names = ["ball", "empty", *(SIGNS[sign][2] for sign in Sign if sign in signs)]
    names += [role for role in (Role.FAILING, Role.DETOUR) if role in roles]
    keys = [Message(f"grid_key.{name}") for name in dict.fromkeys(names)]
    return [Message("explain.in_grid", keys=listed(keys, "also"))] if sketches else []
