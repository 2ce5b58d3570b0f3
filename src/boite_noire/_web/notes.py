"""What the page keeps about a game besides its moves, so that any window can take it up.

Notes have a file of their own. The saved game then stays as the terminal reads and writes it, and
a tick on the page is not taken there for a move made elsewhere.
"""

import json
from dataclasses import asdict, dataclass, field
from datetime import date
from hashlib import sha256
from typing import Any

from boite_noire._box.grid import Shots
from boite_noire._formats.settings import stamp
from boite_noire._game.puzzles import Choice
from boite_noire._game.state import Game
from boite_noire._reasons.steps import Level, Technique

FORMAT = 2
"""Each format only adds keys to the one before."""


def digest(*facts: object) -> str:
    return sha256(json.dumps(facts).encode()).hexdigest()[:12]


def position_of(game: Game) -> str:
    """Changes whenever the answer to a question might."""
    return digest(stamp(game.box), game.shots, game.ending)


def version_of(game: Game) -> str:
    """Changes with every move."""
    return digest(position_of(game), sorted(game.marks.items()), len(game.edits), len(game.undone))


@dataclass
class Notes:
    """A note that moves can outdate is filed under a digest of what it depends on."""

    watched: bool = False
    """The solver is the player."""
    shown: bool = False
    """The balls were placed in the sandbox, so they are no secret."""
    ticks: list[str] = field(default_factory=list)
    """The switches that are on."""
    counts: dict[str, Any] = field(default_factory=dict)
    """The boards that fitted some shots, and whether that figure is exact."""
    hint: dict[str, Any] = field(default_factory=dict)
    """The current one, in each language."""
    wrong: int = 0
    """The port whose ray disproved the last answer."""
    file: dict[str, Any] = field(default_factory=dict)
    """How a dropped file was read, in each language."""
    settled: str = ""
    """The position in which Assist found the board."""
    graded: bool = False
    """A puzzle's level was worked out. It has none if the techniques do not solve it."""
    level: str = ""
    technique: str = ""
    """The one that a drill was chosen for."""
    day: str = ""
    """That of a day's puzzle."""
    seconds: int = 0
    """Spent on a puzzle up to its last move."""

    @classmethod
    def parse(cls, text: str) -> "Notes":
        """Notes that are damaged, or of a later format, are dropped: they hold no move."""
        try:
            values = json.loads(text)
            version, notes = values.pop("format"), cls(**values)
            kinds = [list(map(type, vars(some).values())) for some in (notes, cls())]
            notes.counts = {key: (int(n), bool(exact)) for key, (n, exact) in notes.counts.items()}
            _ = notes.choice
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ):
            return cls()
        return notes if version in (1, FORMAT) and kinds[0] == kinds[1] else cls()

    @property
    def choice(self) -> Choice:
        return Choice(
            Level(self.level) if self.level else None,
            Technique(self.technique) if self.technique else None,
            date.fromisoformat(self.day) if self.day else None,
        )

    def times(self, game: Game) -> bool:
        """A puzzle that was begun elsewhere is not timed, since its first minutes are unknown."""
        return bool(game.given and (self.seconds or not (game.edits or game.undone)))

    def encode(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self)) + "\n"

    def count(self, shots: Shots) -> tuple[int, bool] | None:
        return self.counts.get(digest(shots))

    def keep_count(self, shots: Shots, count: tuple[int, bool]) -> None:
        self.counts[digest(shots)] = count
