"""One bench from start to end, for the command and for the library."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from math import inf

from boite_noire._bench.every_board import on_every_board, require_table
from boite_noire._bench.score import Comparison, Row, Score, comparison_of, gathered
from boite_noire._box.box import Box
from boite_noire._strategies.by_name import Entrant, NamedStrategy, load_strategy, name_of
from boite_noire._table.whole import whole_table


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
            games = self._random_games(self.games, advance, compiling)
            return self.score_of(Counter(rays for _, rays in games))
        strategies = (load_strategy(entrant, self.box) for entrant in self.entrants)
        walks = (
            on_every_board(self.box, strategy, self.seed, self.jobs, compiling)
            for strategy in strategies
        )
        return self._exact_score([gathered(walk, advance) for walk in walks])

    def rows(self, advance: Callable[[int], object], compiling: Callable[[], None]) -> list[Row]:
        """The same games, one by one."""
        from boite_noire._bench.each_board import every_board, rays_by_board
        from boite_noire._bench.random_games import dealt

        if self.games is not None:
            games = sorted(self._random_games(self.games, advance, compiling))
            return [(tuple(sorted(dealt(self.box, self.seed, n)[0])), rays) for n, rays in games]
        table = whole_table(self.box, self.jobs, compiling)
        players = (load_strategy(entrant, self.box) for entrant in self.entrants)
        rays = (rays_by_board(table, player, self.seed, advance) for player in players)
        return sorted(zip(every_board(table), zip(*rays, strict=True), strict=True))

    def score_of(self, results: Counter[tuple[int, ...]]) -> Score:
        """From the boards by the rays that each strategy fired at them."""
        counts = [Counter[int]() for _ in self.entrants]
        for rays, boards in sorted(results.items()):
            for histogram, fired in zip(counts, rays, strict=True):
                histogram[fired] += boards
        if self.games is None:
            return self._exact_score([dict(histogram) for histogram in counts])
        against = comparison_of(name_of(self.entrants[1]), results) if counts[1:] else None
        return Score(dict(counts[0]), exhaustive=False, seed=self.seed, against=against)

    def _exact_score(self, histograms: list[dict[int, int]]) -> Score:
        score, *others = (Score(histogram, exhaustive=True) for histogram in histograms)
        for other in others:
            saved = (other.total_rays - score.total_rays) / score.boards
            against = Comparison(name_of(self.entrants[1]), other.mean, saved, None)
            score = replace(score, against=against)
        fixed = all(isinstance(e, NamedStrategy) and e.is_repeatable for e in self.entrants)
        return replace(score, seed=None if fixed else self.seed)

    def _random_games(
        self, games: int, advance: Callable[[int], object], compiling: Callable[[], None]
    ) -> Iterator[tuple[int, tuple[int, ...]]]:
        # Loaded here because processes take a while to import.
        from boite_noire._bench.random_games import on_random_boards

        played = on_random_boards(
            self.box, self.entrants, self.seed, games, self.jobs, compiling, self.seconds
        )
        with closing(played):
            for game in played:
                advance(1)
                yield game
