"""One bench from start to end, for the command and for the library."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf

from boite_noire._bench.every_board import on_every_board, require_table
from boite_noire._bench.score import Comparison, Score, comparison_of, gathered
from boite_noire._box.box import Box
from boite_noire._strategies.by_name import Entrant, NamedStrategy, load_strategy, name_of


@dataclass(frozen=True)
class Trial:
    box: Box
    entrants: Sequence[Entrant]
    """The strategy to measure, and then perhaps the one to compare it with."""
    seed: int
    games: int | None
    """None for every board."""
    jobs: int
    seconds: float = inf

    def __post_init__(self) -> None:
        if self.games is None:
            self.box.require_searchable()
            require_table(self.box)
        # A misspelt name must not wait until the other strategy has been measured.
        for entrant in self.entrants:
            load_strategy(entrant, self.box)

    @property
    def steps(self) -> int:
        return self.games or self.box.boards * len(self.entrants)

    def score(self, advance: Callable[[int], object], compiling: Callable[[], None]) -> Score:
        if self.games is not None:
            return replace(self._on_random_boards(self.games, advance, compiling), seed=self.seed)
        strategies = (load_strategy(entrant, self.box) for entrant in self.entrants)
        walks = (
            on_every_board(self.box, strategy, self.seed, self.jobs, compiling)
            for strategy in strategies
        )
        score, *others = (Score(gathered(walk, advance), exhaustive=True) for walk in walks)
        for other in others:
            saved = (other.total_rays - score.total_rays) / score.boards
            against = Comparison(name_of(self.entrants[1]), other.mean, saved, None)
            score = replace(score, against=against)
        fixed = all(isinstance(e, NamedStrategy) and e.is_repeatable for e in self.entrants)
        return replace(score, seed=None if fixed else self.seed)

    def _on_random_boards(
        self, games: int, advance: Callable[[int], object], compiling: Callable[[], None]
    ) -> Score:
        # Loaded here because processes take a while to import.
        from boite_noire._bench.random_games import on_random_boards

        parts = on_random_boards(
            self.box, self.entrants, self.seed, games, self.jobs, compiling, self.seconds
        )
        results, histogram = gathered(parts, advance), Counter[int]()
        for rays, boards in results.items():
            histogram[rays[0]] += boards
        compared = len(self.entrants) > 1
        against = comparison_of(name_of(self.entrants[1]), results) if compared else None
        return Score(dict(histogram), exhaustive=False, against=against)
