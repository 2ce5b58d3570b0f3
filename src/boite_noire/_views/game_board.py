"""A game in progress: the player's marks, and the results around the rim."""

from boite_noire._box.box import span_name
from boite_noire._box.grid import Cell
from boite_noire._game.state import Game, Mark
from boite_noire._views.rim import arrows_of, rim_of
from boite_noire._views.style import Style, framed


def draw_table(game: Game, style: Style) -> list[str]:
    grid, marks = game.box.grid, game.marks
    margin = len(str(grid.ports[-1]))
    width = max(2, margin) + 2
    # A wide grid gives up a column a cell rather than wrap.
    narrow = width * (grid.columns + 2) + 2 * margin + 6 > style.width
    width -= narrow
    labels = {
        port: gate.label if gate.fired else f"<{gate.label}" if narrow else f"({gate.label})"
        for port, gate in rim_of(game.shots, style.say).items()
    }
    signs = {Mark.BALL: ("●", "ball"), Mark.EMPTY: ("×", ""), Mark.CLEAR: ("·", "faint")}

    def inside(cell: Cell) -> str:
        sign, pen = signs[marks.get(cell, Mark.CLEAR)]
        return style.paint(f"{sign:>{width - 1}} ", pen)

    def result(square: Cell, align: str) -> str:
        label = labels.get(grid.port_at.get(square, 0), "")
        # Above and below, a number stands over the port's own.
        label += " " * (align == "^" and len(label) < width and not label.endswith(")"))
        return style.paint(
            f"{label:{align.replace('^', '>')}{width}}", "ray" if label.strip() else ""
        )

    def across(row: int) -> str:
        results = (result((row, column), "^") for column in range(1, grid.columns + 1))
        return " " * (width + margin + 3) + "".join(results)

    box = framed(
        grid,
        width,
        inside,
        lambda port, text: style.paint(text, "heading" if port in labels else "faint"),
        arrows_of(grid, game.shots, style),
    )
    numbers = "".join(f"{column:>{width - 1}} " for column in range(1, grid.columns + 1))
    return [
        style.paint(f"{style.say('rim.column'):{width + margin + 3}}{numbers}", "faint"),
        across(0),
        *(
            f"{result((row, 0), '>')} {line} {result((row, grid.columns + 1), '<')}"
            for row, line in enumerate(box, -1)
        ),
        across(grid.rows + 1),
    ]


def tally(game: Game, style: Style) -> list[str]:
    balls = span_name(game.box.counts)
    return [style.say("play.tally", rays=len(game.fired), placed=len(game.guess), balls=balls)]
