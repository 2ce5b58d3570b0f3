"""A strategy on every board: one walk down its tree, each position met once."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING

import numpy as np

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Amount
from boite_noire._box.puzzle import MOST_CELLS, Puzzle
from boite_noire._deduction.candidates import Candidates
from boite_noire._strategies.follow_tree import Planned
from boite_noire._strategies.replay import replay, solved
from boite_noire._strategies.strategy import Strategy, entropy, next_port, random

if TYPE_CHECKING:
    from boite_noire._search.tabled import Tabled

TABLE_BYTES = 10**9
"""The most memory that the two copies of the outcome table may take."""
BOARDS_A_REPORT = 1000


def table_bytes(puzzle: Puzzle) -> int:
    return 2 * puzzle.boards * puzzle.row_bytes


def has_table(puzzle: Puzzle) -> bool:
    small = puzzle.grid.area <= MOST_CELLS
    return small and len(puzzle.counts) == 1 and table_bytes(puzzle) <= TABLE_BYTES


def require_table(puzzle: Puzzle) -> None:
    if len(puzzle.counts) > 1:
        raise bad_input("bench_range")
    if not has_table(puzzle):
        raise bad_input(
            "bench_large",
            puzzle=puzzle.description,
            boards=Amount(puzzle.boards),
            needed=Amount(-(-table_bytes(puzzle) // 10**9)),
            most=TABLE_BYTES // 10**9,
        )


def whole_table(puzzle: Puzzle, jobs: int, compiling: Callable[[], None]) -> "Tabled":
    from boite_noire._search.kernel import workers
    from boite_noire._search.table import fill_table
    from boite_noire._search.tabled import Tabled

    table = np.zeros((puzzle.boards, puzzle.row_bytes), np.uint8)
    with workers(jobs, compiling) as pool:
        fill_table(table, puzzle, pool)
    return Tabled(puzzle, (), table, np.arange(len(table)))


def on_every_board(
    puzzle: Puzzle, strategy: Strategy, seed: int, jobs: int, compiling: Callable[[], None]
) -> Generator[Counter[int], None, None]:
    """Yield boards by number of rays, a few at a time. The puzzle must have a table."""
    if strategy in (entropy, random):
        from boite_noire._search.kernel import workers
        from boite_noire._search.walk import walk_table

        with workers(jobs, compiling) as pool:
            yield from walk_table(puzzle, seed if strategy is random else None, pool)
    elif isinstance(strategy, Planned):
        exits = whole_table(puzzle, jobs, compiling).exits(puzzle.boards)
        yield from (
            solved(level, rays) for rays, level in enumerate(replay(exits, strategy.plan.tree))
        )
    else:
        yield from walk_in_python(whole_table(puzzle, jobs, compiling), strategy, seed)


def walk_in_python(start: Candidates, strategy: Strategy, seed: int) -> Iterator[Counter[int]]:
    solved, waiting = Counter[int](), [start]
    while waiting:
        candidates = waiting.pop()
        port = next_port(strategy, candidates, seed)
        if port is None:
            solved[len(candidates.shots)] += candidates.count
        else:
            for outcome, chance in candidates.chances(port).items():
                if round(chance * candidates.count) == 1:
                    solved[len(candidates.shots) + 1] += 1
                else:
                    waiting.append(candidates.after((port, outcome or None)))
        if solved.total() >= BOARDS_A_REPORT or not waiting:
            yield solved
            solved = Counter()
