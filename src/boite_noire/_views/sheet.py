"""Puzzles as one HTML file to print on A4: the rules in brief, the grids, and an answer key."""

from html import escape

from boite_noire._base.language import Language
from boite_noire._box.box import span_name
from boite_noire._box.grid import cell_name
from boite_noire._box.rules import RuleSet
from boite_noire._game.puzzles import Puzzle
from boite_noire._reasons.phrases import listed
from boite_noire._views.ending import short_shot
from boite_noire._views.pictures import board_picture
from boite_noire._views.puzzles import PuzzleList, name_of
from boite_noire._views.rules import example_of, rule_sentences

LONGEST_SIDE = 20
"""Beyond it, a cell is too small for a pencil."""
SIDE_BY_SIDE = 10
"""The most columns of a grid that shares the page's width with another."""
STYLE = """
@page { size: A4; margin: 11mm 12mm; }
body { max-width: 186mm; margin: auto; font: 9.5pt/1.3 sans-serif; color: #000; background: #fff; }
h1 { margin: 0 0 1.5mm; font-size: 15pt; }
h2 { margin: 0; font-size: 11pt; }
p, ul { margin: 0 0 1mm; }
ul { padding-left: 4.5mm; }
svg { display: block; width: 100%; height: auto; }
header { display: grid; grid-template-columns: 1fr 46mm; gap: 3mm; align-items: center; }
.title { display: flex; gap: 6mm; align-items: baseline; white-space: nowrap; }
.name { display: flex; flex: 1; gap: 2mm; }
.name::after { content: ""; flex: 1; border-bottom: 0.2mm solid; }
article { display: inline-block; vertical-align: top; break-inside: avoid; text-align: center; }
main, section { orphans: 1; widows: 1; }
.grids { text-align: center; }
.grids article { width: 90mm; margin: 2mm 1mm 0; }
.grids svg { max-height: 84mm; }
.large article { width: 180mm; }
.large svg { max-height: 175mm; }
.key { break-before: page; }
.key article { width: 44mm; margin: 2mm 0.5mm; }
.key h2 { font-size: 9.5pt; }
.key svg { max-height: 46mm; }
.large + .key article { width: 88mm; }
.large + .key svg { max-height: 88mm; }
.key p, .small { font-size: 8pt; overflow-wrap: anywhere; }
@media screen { body { padding: 10mm; } .key { margin-top: 100vh; } }
"""


def tag(name: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"


def example(rules: RuleSet, say: Language) -> str:
    paths = example_of(rules)
    shots = tuple(ray.shot for ray in paths.rays)
    return board_picture(paths.box.grid, shots, say("sheet.example"), say, paths.board, paths.rays)


def header(puzzles: PuzzleList, say: Language) -> list[str]:
    box = puzzles.box
    return [
        "<header><div>",
        '<div class="title">',
        tag("h1", say("sheet.title")),
        tag("p", say("sheet.name"), "name"),
        "</div>",
        tag("p", say("sheet.aim", balls=span_name(box.counts), n=box.counts[-1])),
        "<ul>",
        *(tag("li", say(sentence)) for sentence in rule_sentences(box.rules)),
        "</ul>",
        tag("p", say("sheet.legend")),
        f"</div>{example(box.rules, say)}</header>",
    ]


def sheet(puzzles: PuzzleList, say: Language) -> str:
    grid = puzzles.box.grid

    def code(puzzle: Puzzle) -> str:
        return tag("p", say("puzzles.code", code=puzzles.code(puzzle)), "small")

    def question(name: str, puzzle: Puzzle) -> str:
        shots = ", ".join(short_shot(shot, say).replace(" ", "\xa0") for shot in puzzle.shots)
        picture = board_picture(grid, puzzle.shots, name, say)
        return picture + tag("p", shots, "small") + code(puzzle) * puzzles.with_codes

    def answer(name: str, puzzle: Puzzle) -> str:
        cells = " ".join(map(cell_name, sorted(puzzle.board))) or say("word.none")
        names = listed([technique.named for technique in puzzle.techniques])
        picture = board_picture(grid, puzzle.shots, name, say, puzzle.board)
        return picture + tag("p", cells) + tag("p", say("sheet.techniques", names=names))

    named = [(say(name_of(i, puzzle)), puzzle) for i, puzzle in enumerate(puzzles.made, 1)]
    questions, answers = (
        [f"<article>{tag('h2', name)}{part(name, puzzle)}</article>" for name, puzzle in named]
        for part in (question, answer)
    )
    parts = [
        f'<!doctype html>\n<html lang="{say.code}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{tag('title', say('sheet.title'))}<style>{STYLE}</style></head><body>",
        *header(puzzles, say),
        f'<main class="grids{" large" * (max(grid.rows, grid.columns) > SIDE_BY_SIDE)}">',
        *questions,
        '</main><section class="key">',
        tag("h1", say("sheet.key")),
        tag("p", say(puzzles.about(with_seed=True))),
        tag("p", say("puzzles.solution")) * puzzles.with_codes,
        *answers,
        "</section></body></html>\n",
    ]
    return "\n".join(parts)
