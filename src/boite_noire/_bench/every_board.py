"""A strategy on every board: one walk down its tree, each position met once."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Amount
from boite_noire._box.box import Box
from boite_noire._deduction.candidates import Candidates
from boite_noire._strategies.player import Player
from boite_noire._strategies.replay import replay, solved
from boite_noire._strategies.strategy import entropy, random
from boite_noire._table.whole import TABLE_BYTES, has_table, table_bytes, whole_table

BOARDS_A_REPORT = 1000


def require_table(box: Box) -> None:
    if len(box.counts) > 1:
        raise bad_input("bench_range")
    if not has_table(box):
        raise bad_input(
            "bench_large",
            box=box.description,
            boards=Amount(box.boards),
            needed=Amount(-(-table_bytes(box) // 10**9)),
            most=TABLE_BYTES // 10**9,
        )


def on_every_board(
    box: Box, player: Player, seed: int, jobs: int, compiling: Callable[[], None]
) -> Generator[Counter[int], None, None]:
    """Yield boards by number of rays, a few at a time. The box must have a table."""
    if player.strategy in (entropy, random):
        from boite_noire._table.jit import workers
        from boite_noire._table.walk import walk_table

        with workers(jobs, compiling) as pool:
            yield from walk_table(box, seed if player.strategy is random else None, pool)
    elif player.plan:
        exits = whole_table(box, jobs, compiling).exits
        yield from (
            solved(level, rays) for rays, level in enumerate(replay(exits, player.plan.tree))
        )
    else:
        yield from walk_in_python(whole_table(box, jobs, compiling), player, seed)


def walk_in_python(start: Candidates, player: Player, seed: int) -> Iterator[Counter[int]]:
    solved, waiting = Counter[int](), [start]
    while waiting:
        candidates = waiting.pop()
        port = player.port(candidates, seed)
        if port is None:
            solved[len(candidates.shots)] += candidates.count
        else:
            for outcome, chance in candidates.chances(port).items():
                if round(chance * candidates.count) == 1:
                    solved[len(candidates.shots) + 1] += 1
                else:
                    waiting.append(candidates.after((port, outcome)))
        if solved.total() >= BOARDS_A_REPORT or not waiting:
            yield solved
            solved = Counter()
