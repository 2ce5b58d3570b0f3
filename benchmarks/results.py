"""Print the manual's table of rays, and draw its chart. Takes a few minutes."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import mean

ROOT = Path(__file__).parent.parent
RULES, BALLS = ("left-turn", "classic"), range(1, 6)
RANDOM_TREES = 5
SERIES = {
    "random": ("#8a94a0", "2 4"),
    "entropy": ("#c2410c", "7 4"),
    "best": ("#0b69a3", "none"),
    "lower bound": ("#1f2933", "1 3"),
}
PANEL, HEIGHT, MOST_RAYS = 400, 330, 14


def bench(rules: str, balls: int, strategy: str, seed: int = 0) -> dict:
    options = f"--json --rules {rules} --balls {balls} --strategy {strategy} --seed {seed}"
    command = [sys.executable, "-m", "boite_noire", "bench", *options.split()]
    return json.loads(subprocess.check_output(command))


def header(rules: str, balls: int, objective: str) -> dict:
    path = ROOT / "src/boite_noire/_strategies/shipped" / f"{rules}-8x8-{balls}-{objective}.tree"
    return json.loads(path.read_bytes().split(b"\n")[1])


def status(plan: dict) -> str:
    return "proven" if plan["proven"] else "best found"


def row(rules: str, balls: int) -> dict[str, float]:
    """Print one row of the table, and return its means."""
    greedy = bench(rules, balls, "entropy")
    best, safest = header(rules, balls, "mean"), header(rules, balls, "worst")
    boards = greedy["boards"]
    means = {
        "random": mean(bench(rules, balls, "random", seed)["mean"] for seed in range(RANDOM_TREES)),
        "entropy": greedy["mean"],
        "best": best["total_rays"] / boards,
        "lower bound": best["lower_bound"] / boards,
    }
    depth = status(safest) + ("" if safest["proven"] else f", at least {safest['lower_bound']}")
    print(
        f"| `{rules}` | {balls} | {means['random']:.1f} | {means['entropy']:.4f} "
        f"| **{means['best']:.4f}** ({best['total_rays']:,}), {status(best)} "
        f"| {means['lower bound']:.4f} ({best['lower_bound']:,}) "
        f"| {greedy['worst']} / {best['worst']} / **{safest['worst']}**, {depth} "
        f"| {safest['total_rays'] / boards:.4f} |"
    )
    return means


def panel(rules: str, rows: list[dict[str, float]]) -> list[str]:
    def x(balls: float) -> float:
        return 50 + 65 * (balls - 1)

    def y(rays: float) -> float:
        return 280 - 240 * rays / MOST_RAYS

    parts = [f'<text x="50" y="22" font-weight="bold" font-size="14">{rules}: mean rays</text>']
    for rays in range(0, MOST_RAYS + 1, 2):
        parts.append(f'<path d="M44 {y(rays):.0f}H{x(5)}" stroke="#e4e7eb"/>')
        parts.append(f'<text x="38" y="{y(rays) + 4:.0f}" text-anchor="end">{rays}</text>')
    parts += [f'<text x="{x(n)}" y="298" text-anchor="middle">{n}</text>' for n in BALLS]
    parts.append(f'<text x="{x(3)}" y="316" text-anchor="middle">balls (filled dot: proven)</text>')
    label_y = 0.0
    for name, (colour, dashes) in SERIES.items():
        points = " ".join(f"{x(n)},{y(means[name]):.1f}" for n, means in enumerate(rows, 1))
        paint = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        label_y = max(y(rows[-1][name]), label_y + 14)
        parts.append(f'<polyline points="{points}" {paint}/>')
        parts.append(f'<text x="{x(5) + 8}" y="{label_y:.0f}" fill="{colour}">{name}</text>')
    colour = SERIES["best"][0]
    for n, means in enumerate(rows, 1):
        fill = colour if means["best"] == means["lower bound"] else "white"
        place = f'cx="{x(n)}" cy="{y(means["best"]):.1f}"'
        parts.append(f'<circle {place} r="3.5" fill="{fill}" stroke="{colour}"/>')
    return parts


def main() -> None:
    print(
        "| Rules | Balls | `random` | `entropy` | `best` (total) | Lower bound (total) "
        "| Worst case of `entropy` / `best` / `safest` | Mean of `safest` |"
    )
    print("|---|--:|--:|--:|---|---|---|--:|")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * PANEL}" height="{HEIGHT}" '
        'role="img" font-family="sans-serif" font-size="12" fill="#1f2933">',
        "<title>Mean rays by number of balls, for each strategy</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for i, rules in enumerate(RULES):
        rows = [row(rules, balls) for balls in BALLS]
        parts += [f'<g transform="translate({i * PANEL})">', *panel(rules, rows), "</g>"]
    (ROOT / "docs/pictures/results.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
