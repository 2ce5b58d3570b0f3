"""Rules, size and ball count: as typed in options, and as recorded in what we write."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from boite_noire._base.errors import bad_input
from boite_noire._box.box import (
    DEFAULT_BALLS,
    DEFAULT_RULES,
    DEFAULT_SIZE,
    Box,
    ball_counts,
    span_name,
)
from boite_noire._box.grid import Grid, whole
from boite_noire._box.rules import RuleSet, rule_set

FORMAT = 1
"""The version of the text and JSON that `solve`, `trace` and `analyze` write."""
STAMP = re.compile(r"^[^\w\n]*# boite-noire (format=.*)", re.MULTILINE)


def parse_size(text: str) -> Grid:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise bad_input("size_text", value=repr(text))
    return Grid.of(map(int, match.groups()))


def parse_balls(text: str) -> range:
    match = re.fullmatch(r"\s*(-?\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", text)
    if not match:
        raise bad_input("balls_text", value=repr(text))
    return ball_counts((int(match[1]), int(match[2] or match[1])))


@dataclass(frozen=True)
class Settings:
    """None stands for "not said"."""

    rules: RuleSet | None = None
    grid: Grid | None = None
    counts: range | None = None

    @classmethod
    def parse(cls, texts: Mapping[str, str | None]) -> "Settings":
        rules, size, balls = texts.get("rules"), texts.get("size"), texts.get("balls")
        return cls(
            None if rules is None else rule_set(rules),
            None if size is None else parse_size(size),
            None if balls is None else parse_balls(balls),
        )

    @classmethod
    def from_stamp(cls, text: str) -> "Settings":
        stamps = STAMP.findall(text)
        if len(stamps) > 1:
            raise bad_input("several_reports", n=len(stamps))
        if not stamps:
            return cls()
        fields = dict(re.findall(r"(\w+)=([\w-]*)", stamps[0]))
        check_format(int(fields["format"]) if re.fullmatch(r"\d{1,9}", fields["format"]) else None)
        return cls.parse(fields)

    @classmethod
    def from_json(cls, data: object) -> "Settings":
        if not isinstance(data, dict):
            return cls()
        check_format(data.get("format", FORMAT))
        return cls(
            rule_set(data["rules"]) if "rules" in data else None,
            Grid.of(data["size"]) if "size" in data else None,
            ball_counts(data["balls"]) if "balls" in data else None,
        )

    def over(self, recorded: "Settings | Box") -> "Settings":
        """These options, with a file's settings for those not given.

        Other rules or ball counts are a fair "what if", but another size would renumber the ports.
        """
        if self.grid and recorded.grid and self.grid != recorded.grid:
            raise bad_input("size_differs", found=recorded.grid, asked=self.grid)
        return self.filled_from(recorded)

    def filled_from(self, other: "Settings | Box") -> "Settings":
        return Settings(
            self.rules or other.rules, self.grid or other.grid, self.counts or other.counts
        )

    @property
    def rules_or_default(self) -> RuleSet:
        return self.rules or rule_set(DEFAULT_RULES)

    @property
    def grid_or_default(self) -> Grid:
        return self.grid or Grid(*DEFAULT_SIZE)

    def box(self) -> Box:
        counts = self.counts or ball_counts(DEFAULT_BALLS)
        return Box(self.rules_or_default, self.grid_or_default, counts)


UNSAID = Settings()


def check_format(version: object) -> None:
    try:
        known = 1 <= whole(version) <= FORMAT
    except TypeError:
        known = False
    if not known:
        raise bad_input("format", version=repr(version), known=FORMAT)


def stamp(box: Box, **more: object) -> str:
    """The last line of a text that can be read back."""
    fields = {"rules": box.rules.name, "size": box.grid, "balls": span_name(box.counts)}
    return f"# boite-noire format={FORMAT} " + " ".join(
        f"{k}={v}" for k, v in (fields | more).items()
    )


def json_stamp(box: Box) -> dict[str, object]:
    return {
        "format": FORMAT,
        "rules": box.rules.name,
        "size": box.size,
        "balls": box.balls,
    }
