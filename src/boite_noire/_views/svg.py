"""Rays through a known board, drawn as SVG: one small picture a ray."""

from html import escape
from math import ceil, sqrt

from boite_noire._base.language import Language
from boite_noire._box.grid import Grid, shot_message
from boite_noire._box.rules import Action
from boite_noire._box.tracer import Ray
from boite_noire._views.paths import Paths

CELL = 32
CAPTION = 28
LEGEND_LINE = 20
LEAST_WIDTH = 10 * CELL
INK, FAINT, LINES, PAPER = "#1f2933", "#616e7c", "#cbd2d9", "#ffffff"
RAY, TURNING, TURNED, ACTING = "#0b69a3", "#fff6dd", "#f9cf6a", "#c2410c"

Point = tuple[float, float]


def centre(cell: Point) -> Point:
    """Row 0 and column 0 are the margin where the ports stand."""
    return (cell[1] + 0.5) * CELL, (cell[0] + 0.5) * CELL


def square(cell: Point, fill: str) -> str:
    x, y, side = cell[1] * CELL + 1, cell[0] * CELL + 1, CELL - 2
    return f'<rect x="{x:g}" y="{y:g}" width="{side}" height="{side}" fill="{fill}"/>'


def disc(point: Point, radius: float, paint: str) -> str:
    return f'<circle cx="{point[0]:g}" cy="{point[1]:g}" r="{radius:g}" {paint}/>'


def ring(point: Point) -> str:
    return disc(point, 13, f'fill="none" stroke="{ACTING}" stroke-width="2.5"')


def port_label(grid: Grid, port: int, paint: str) -> str:
    x, y = centre(grid.start(port)[0])
    return f'<text x="{x:g}" y="{y + 4:g}" text-anchor="middle" {paint}>{port}</text>'


def lattice(grid: Grid) -> list[str]:
    right, bottom = (grid.columns + 1) * CELL, (grid.rows + 1) * CELL
    frame = f"M{CELL} {CELL}H{right}V{bottom}H{CELL}Z"
    rules = [f"M{CELL} {row * CELL}H{right}" for row in range(2, grid.rows + 1)]
    rules += [f"M{column * CELL} {CELL}V{bottom}" for column in range(2, grid.columns + 1)]
    return [
        f'<path d="M0 0{"".join(rules)}" stroke="{LINES}"/>',
        f'<path d="{frame}" fill="none" stroke="{INK}" stroke-width="1.5"/>',
    ]


def box(paths: Paths) -> list[str]:
    grid = paths.box.grid
    return [
        *(square(cell, TURNING) for cell in sorted(paths.turning_cells)),
        *lattice(grid),
        *(disc(centre(cell), 9, f'fill="{INK}"') for cell in sorted(paths.board)),
        *(port_label(grid, port, f'fill="{FAINT}"') for port in grid.ports),
    ]


def course(ray: Ray) -> list[Point]:
    """The corners of the line that stands for a ray, in rows and columns."""

    def moved(cell: Point, heading: Point, distance: float) -> Point:
        return cell[0] + heading[0] * distance, cell[1] + heading[1] * distance

    first, last = ray.steps[0], ray.steps[-1]
    points = [moved(first.cell, first.heading, 0.35), *(step.cell for step in ray.turns)]
    if last.action is Action.ABSORB:
        return [*points, moved(last.balls[0], last.heading, -0.42)]
    if last.action is Action.REFLECT:
        # A hook that points back: no path home is traced.
        tip = moved(last.cell, last.heading, 0.95 if last is first else 0.25)
        beside = moved(tip, Action.LEFT.steer(last.heading), 0.3)
        return [*points, tip, beside, moved(beside, last.heading, -0.55)]
    return [*points, moved(last.cell, last.action.steer(last.heading), 0.62)]


def picture(grid: Grid, ray: Ray, say: Language) -> list[str]:
    points = " ".join(f"{x:g},{y:g}" for x, y in map(centre, course(ray)))
    caption = escape(say(shot_message(ray.shot)))
    parts = [
        f'<text x="{CELL}" y="-6" font-size="14" font-weight="bold" fill="{INK}">{caption}</text>',
        '<use href="#box" xlink:href="#box"/>',
        *(square(step.cell, TURNED) for step in ray.turns),
        *(ring(centre(cell)) for cell in sorted(ray.acting_balls)),
    ]
    for port in sorted({ray.entry, ray.outcome or ray.entry}):
        fill, ink = (RAY, PAPER) if port == ray.entry else (PAPER, RAY)
        parts.append(disc(centre(grid.start(port)[0]), 11, f'fill="{fill}" stroke="{RAY}"'))
        parts.append(port_label(grid, port, f'fill="{ink}" font-weight="bold"'))
    parts.append(
        f'<polyline points="{points}" fill="none" stroke="{RAY}" stroke-width="2.5" '
        'stroke-linejoin="round" marker-end="url(#head)"/>'
    )
    return parts


def legend(top: int, say: Language) -> list[str]:
    def swatch(fill: str) -> str:
        return f'<rect x="-7" y="-7" width="14" height="14" fill="{fill}" stroke="{LINES}"/>'

    acting = disc((0, 0), 4, f'fill="{INK}"') + disc(
        (0, 0), 7, f'fill="none" stroke="{ACTING}" stroke-width="1.5"'
    )
    keys = {"turned": swatch(TURNED), "turning": swatch(TURNING), "acting": acting}
    return [
        f'<g transform="translate({CELL + 7} {top + i * LEGEND_LINE})">{sample}'
        f'<text x="14" y="4" fill="{FAINT}">{escape(say(f"trace.{key}"))}</text></g>'
        for i, (key, sample) in enumerate(keys.items())
    ]


def draw(paths: Paths, say: Language) -> str:
    grid, rays = paths.box.grid, paths.rays
    across = len(rays) if len(rays) <= 3 else min(4, ceil(sqrt(2 * len(rays))))
    step_x, step_y = max((grid.columns + 2) * CELL, LEAST_WIDTH), (grid.rows + 2) * CELL + CAPTION
    bottom = ceil(len(rays) / across) * step_y
    width, height = across * step_x, bottom + 4 * LEGEND_LINE
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" '
        'font-family="sans-serif" font-size="12">',
        f"<title>{escape(say(paths.box.description))}</title>",
        '<defs><marker id="head" markerWidth="4" markerHeight="4" refX="3" refY="2" orient="auto">'
        f'<path d="M0 0L4 2L0 4Z" fill="{RAY}"/></marker><g id="box">',
        *box(paths),
        f'</g></defs><rect width="{width}" height="{height}" fill="{PAPER}"/>',
    ]
    for i, ray in enumerate(rays):
        x, y = i % across * step_x, i // across * step_y + CAPTION
        parts += [f'<g transform="translate({x} {y})">', *picture(grid, ray, say), "</g>"]
    return "\n".join([*parts, *legend(bottom + LEGEND_LINE, say), "</svg>\n"])
