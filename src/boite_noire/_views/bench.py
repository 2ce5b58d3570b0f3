"""The result of a bench."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from boite_noire._base.language import Language
from boite_noire._bench.score import Comparison, Row, Score
from boite_noire._box.box import Box
from boite_noire._formats.settings import json_stamp
from boite_noire._views.spreadsheet import Cell, spreadsheet
from boite_noire._views.style import Style, page, table

LONGEST_BAR = 40


@dataclass(frozen=True)
class ScoreView:
    box: Box
    strategy: str
    seed: int | None
    """None where chance played no part."""
    score: Score
    rows: Sequence[Row] = ()
    """Only for a spreadsheet."""

    def sheet(self, say: Language) -> str:
        heads = ["board", "rays", *["against"] * bool(self.score.against)]
        # A spreadsheet would take "5,3" or "(5,3)" by itself for a number.
        rows: Iterator[list[Cell]] = (
            [str([*map(list, cells)]), *rays] for cells, rays in self.rows
        )
        return spreadsheet(say, heads, rows)

    def json(self) -> dict[str, object]:
        score = self.score
        return (
            json_stamp(self.box)
            | {
                "strategy": self.strategy,
                "seed": self.seed,
                "boards": score.boards,
                "total_rays": score.total_rays,
                "mean": score.mean,
                "worst": score.worst,
                "histogram": score.histogram,
                "exhaustive": score.exhaustive,
                "confidence_interval": score.confidence_interval,
            }
            | ({"against": asdict(score.against)} if score.against else {})
        )

    def text(self, style: Style) -> str:
        say, score = style.say, self.score
        mean = say.number(score.mean, 4 if score.exhaustive else 2)
        if score.confidence_interval:
            low, high = (say.number(end, 2) for end in score.confidence_interval)
            mean = say("bench.interval", mean=mean, low=low, high=high)
        elif not score.exhaustive:
            mean = say("bench.estimate", mean=mean)
        kind = "every" if score.exhaustive else "random"
        facts = {
            "strategy": self.strategy,
            "box": say(self.box.description),
            "boards": say(f"bench.{kind}", boards=say.number(score.boards)),
            **({} if self.seed is None else {"seed": str(self.seed)}),
            "total": say.number(score.total_rays),
            "mean": mean,
            "worst" if score.exhaustive else "worst_seen": str(score.worst),
        }
        if score.against:
            facts |= self._comparison(score.against, style)
        return page(
            table({say(f"bench.{name}"): fact for name, fact in facts.items()}), self._bars(style)
        )

    def _comparison(self, against: Comparison, style: Style) -> dict[str, str]:
        say, exhaustive = style.say, self.score.exhaustive
        mean, saved = (say.number(x, 4 if exhaustive else 2) for x in (against.mean, against.saved))
        if exhaustive:
            percent = say.number(100 * against.saved / (against.mean or 1), 2)
            saved = say("bench.saved_share", saved=saved, percent=percent)
        elif against.confidence_interval:
            low, high = (say.number(end, 2) for end in against.confidence_interval)
            saved = say("bench.saved_interval", saved=saved, low=low, high=high)
        else:
            saved = say("bench.saved_estimate", saved=saved)
        mean = mean if exhaustive else say("bench.estimate", mean=mean)
        return {"against": against.strategy, "against_mean": mean, "saved": saved}

    def _bars(self, style: Style) -> list[str]:
        say, histogram = style.say, self.score.histogram
        tallest = max(histogram.values())
        left, right = say("bench.rays"), say("bench.boards")
        width = max(len(right), len(say.number(tallest)))
        lines = [style.paint(f"{left}  {right:>{width}}", "heading")]
        for rays in range(min(histogram), max(histogram) + 1):
            boards = histogram.get(rays, 0)
            bar = "█" * round(LONGEST_BAR * boards / tallest) or "▏" * bool(boards)
            lines.append(
                f"{rays:>{len(left)}}  {say.number(boards):>{width}}  {style.paint(bar, 'ray')}"
            )
        return lines
