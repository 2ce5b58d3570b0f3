"""What a solved puzzle took, and a line to share that tells nothing of its board."""

from datetime import date
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._game.state import Game, Help
from boite_noire._reasons.phrases import listed
from boite_noire._reasons.steps import Level


def clock(seconds: int) -> str:
    """`3:07`, or `1:03:07`."""
    hours, minutes = divmod(seconds // 60, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{seconds % 60:02}"


class Feat(NamedTuple):
    box: Box
    level: Level | None
    """None if the coach's techniques do not solve the puzzle."""
    day: date | None
    seconds: int | None
    """None if the puzzle was begun at another sitting."""
    hints: int
    wrong: int
    rays: int
    """Those fired besides the given ones."""

    @classmethod
    def of(
        cls, game: Game, level: Level | None, seconds: int | None, day: date | None = None
    ) -> "Feat":
        wrong = sum(event.kind is Help.WRONG for event in game.events)
        return cls(game.box, level, day, seconds, len(game.events) - wrong, wrong, len(game.fired))

    @property
    def summary(self) -> Message:
        return self._told("summary")

    @property
    def line(self) -> Message:
        """It has no code, since a code holds the answer."""
        return self._told("line", name=puzzle_name(self.level, self.day), box=self.box.description)

    def _told(self, form: str, **facts: object) -> Message:
        counts = {"hints": self.hints, "wrong": self.wrong}
        costs = [Message(f"feat.{key if n else f'no_{key}'}", n=n) for key, n in counts.items()]
        facts["costs"] = listed(costs + [Message("feat.rays", n=self.rays)] * bool(self.rays))
        if self.seconds is None:
            return Message(f"feat.{form}_untimed", **facts)
        return Message(f"feat.{form}", time=clock(self.seconds), **facts)


def puzzle_name(level: Level | None, day: date | None = None) -> Message:
    name = Message("feat.level", level=level.named) if level else Message("feat.any")
    return Message("feat.daily", name=name, day=day.isoformat()) if day else name
