"""A box with its shots round the rim, as SVG: a puzzle, its answer, or a step of reasoning."""

from collections.abc import Iterable, Sequence
from html import escape

from boite_noire._base.language import Language
from boite_noire._box.grid import Board, Cell, Grid, Shots
from boite_noire._box.tracer import Ray
from boite_noire._reasons.sketch import Role, Sign, Sketch
from boite_noire._reasons.steps import Step
from boite_noire._reasons.wording import lines_of
from boite_noire._views.rim import rim_of
from boite_noire._views.sketches import drawn_in
from boite_noire._views.svg import (
    ACTING,
    CAPTION,
    CELL,
    FAINT,
    INK,
    PAPER,
    RAY,
    TURNED,
    Point,
    centre,
    course,
    disc,
    lattice,
    port_label,
    square,
)

RIM = 1.9
"""The cells' worth of room on each side, for the ports and their results."""
ACROSS = 3
PENS = {
    Role.EARLIER: (RAY, "none", 1),
    Role.DETOUR: (ACTING, "2 3", 1),
    Role.WAY: (RAY, "none", 2),
    Role.FAILING: (ACTING, "5 4", 2),
}


def text(point: Point, words: object, paint: str) -> str:
    place = f'x="{point[0]:g}" y="{point[1] + 4.5:g}" text-anchor="middle"'
    return f"<text {place} {paint}>{escape(str(words))}</text>"


def arrowhead(tip: Point, heading: Point, colour: str) -> str:
    (x, y), (down, right) = tip, heading
    wings = (f"{x - 8 * right + side * down:g} {y - 8 * down + side * right:g}" for side in (4, -4))
    return f'<path d="M{x:g} {y:g}L{"L".join(wings)}Z" fill="{colour}"/>'


def results(grid: Grid, shots: Shots, say: Language) -> list[str]:
    parts = []
    for port, gate in rim_of(shots, say).items():
        (row, column), (down, right) = grid.start(port)
        x, y = centre((row - 0.85 * down, column - 0.85 * right))
        if gate.fired:
            shape = f'x="{x - 13:g}" y="{y - 11:g}" width="26" height="22" rx="5"'
            parts.append(f'<rect {shape} fill="none" stroke="{INK}" stroke-width="1.5"/>')
            parts.append(
                text((x, y), gate.label, f'fill="{INK}" font-size="14" font-weight="bold"')
            )
        else:
            parts.append(text((x, y), f"({gate.label})", f'fill="{INK}" font-size="13"'))
        aside = 0.17 if gate.fired and gate.arrival else 0
        for way in (*[1] * gate.fired, *[-1] * gate.arrival):
            depth, shift = 0.5 + 0.16 * way, aside * way
            tip = centre(
                (row + depth * down + shift * right, column + depth * right + shift * down)
            )
            parts.append(arrowhead(tip, (way * down, way * right), INK))
    return parts


def path(ray: Ray, colour: str = RAY, dashes: str = "none", width: int = 2) -> str:
    points = list(map(centre, course(ray)))
    (x, y), (u, v) = points[-2:]
    line = " ".join(f"{a:g},{b:g}" for a, b in points)
    paint = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    head = arrowhead((u, v), ((v > y) - (v < y), (u > x) - (u < x)), colour)
    return f'<polyline points="{line}" fill="none" {paint}/>{head}'


def balls(cells: Iterable[Cell]) -> list[str]:
    return [disc(centre(cell), 9, f'fill="{INK}"') for cell in sorted(cells)]


def crosses(cells: Iterable[Cell], colour: str) -> str:
    strokes = (f"M{x - 4:g} {y - 4:g}l8 8m0-8l-8 8" for x, y in map(centre, sorted(cells)))
    return f'<path d="M0 0{"".join(strokes)}" stroke="{colour}" stroke-width="1.5"/>'


def rimmed(grid: Grid, shots: Shots, say: Language) -> list[str]:
    labels = (port_label(grid, port, f'fill="{FAINT}"') for port in grid.ports)
    return [*lattice(grid), *labels, *results(grid, shots, say)]


def size_of(grid: Grid) -> Point:
    return (grid.columns + 2 * RIM) * CELL, (grid.rows + 2 * RIM) * CELL


def drawing(size: Point, name: str, parts: Iterable[str]) -> str:
    width, height, corner = *size, (1 - RIM) * CELL
    area = f'x="{corner:g}" y="{corner:g}" width="{width:g}" height="{height:g}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="{corner:g} {corner:g} {width:g} {height:g}" role="img" '
        f'font-family="sans-serif" font-size="12"><title>{escape(name)}</title>'
    )
    return "\n".join([opening, f'<rect {area} fill="{PAPER}"/>', *parts, "</svg>\n"])


def board_picture(
    grid: Grid,
    shots: Shots,
    name: str,
    say: Language,
    board: Board = frozenset(),
    rays: Iterable[Ray] = (),
) -> str:
    parts = [*rimmed(grid, shots, say), *balls(board), *map(path, rays)]
    return drawing(size_of(grid), name, parts)


def sketch_parts(name: str, sketch: Sketch, say: Language) -> list[str]:
    grid, signs = sketch.grid, sketch.signs

    def cells(*kinds: Sign) -> list[Cell]:
        return sorted(cell for cell, sign in signs.items() if sign in kinds)

    def discs(kind: Sign, radius: float, paint: str) -> list[str]:
        return [disc(centre(cell), radius, paint) for cell in cells(kind)]

    middle, faint = (grid.columns + 1) / 2, f'fill="{FAINT}"'
    return [
        text(centre((-2.3, middle)), name, f'fill="{INK}" font-size="14" font-weight="bold"'),
        text(centre((-1.55, -0.45)), say("rim.column"), faint),
        *(text(centre((-1.55, column)), column, faint) for column in range(1, grid.columns + 1)),
        *(square(cell, TURNED) for cell in cells(Sign.NEW_BALL, Sign.NEW_EMPTY)),
        *rimmed(grid, sketch.shots, say),
        *discs(Sign.MAYBE, 9, f'fill="{PAPER}" stroke="{INK}" stroke-dasharray="3 2.5"'),
        *discs(Sign.SUPPOSED_BALL, 9, f'fill="{RAY}"'),
        *discs(Sign.KEPT_CLEAR, 2, f'fill="{RAY}"'),
        crosses(cells(Sign.EMPTY), FAINT),
        crosses(cells(Sign.NEW_EMPTY), INK),
        crosses(cells(Sign.SUPPOSED_EMPTY), RAY),
        *balls(cells(Sign.BALL, Sign.NEW_BALL)),
        *(path(ray, *PENS[role]) for ray, role in sketch.paths),
    ]


def named_sketches(number: int, step: Step, say: Language) -> list[tuple[str, Sketch]]:
    name = say("explain.step", number=number, title=step.technique.named)
    drawn = drawn_in(lines_of(step))
    return [(f"{name}, {label[:-1]}" if label else name, sketch) for label, sketch in drawn]


def draw_steps(steps: Sequence[Step], first: int, grid: Grid, say: Language) -> str:
    """Each case, and then the result. `first` is the number of the first step."""
    (width, height), top = size_of(grid), 1.6 * CAPTION
    drawn = [each for i, step in enumerate(steps, first) for each in named_sketches(i, step, say)]
    parts, rows = [], max(1, -(-len(drawn) // ACROSS))
    for i, (name, sketch) in enumerate(drawn):
        x, y = i % ACROSS * width, i // ACROSS * (height + top) + top
        parts += [
            f'<g transform="translate({x:g} {y:g})">',
            *sketch_parts(name, sketch, say),
            "</g>",
        ]
    size = max(1, min(ACROSS, len(drawn))) * width, rows * (height + top)
    return drawing(size, say("explain.title"), parts)
