"""Measure how the solver's games are explained, and how long hints and puzzles take.

Times are of one core's work, so other programs on the machine disturb them little.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random
from statistics import median

from boite_noire import solve
from boite_noire._base.errors import InputError
from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._box.grid import Cell
from boite_noire._deduction.deduce import deduce
from boite_noire._game.dealing import hide
from boite_noire._game.drills import DRILLS
from boite_noire._game.hints import Hint, give_hint
from boite_noire._game.puzzles import Choice, Puzzle, chosen_puzzles, puzzles_of, solution
from boite_noire._game.state import Game, Help, Mark
from boite_noire._reasons.chain import steps_of
from boite_noire._reasons.steps import Level, Technique, has_long_list

RULES = "left-turn", "classic"
SIZE = 8, 8


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def finished(box: Box, seed: int) -> Game:
    """The game of `solve --seed`."""
    game = Game(box, hide(box, seed, unique=False))
    fire = partial(box.fire, game.board)
    game.shots = tuple(solve(fire, rules=box.rules.name, balls=box.balls, seed=seed).shots)
    return game


def with_a_mistake(game: Game) -> Game:
    """No hint has been given, so the coach has all the way to go."""
    other = Game(game.box, game.board)
    other.shots = game.shots
    other.mark(Mark.EMPTY, [min(game.board)])
    return other


def chains(games: int) -> None:
    row("Rules", "Balls", "Explained whole", "Steps", "0 or 1 shot", "Two", "Three", "Long")
    for rules, balls in (("left-turn", 4), ("classic", 4), ("classic", 5)):
        box, sizes, whole = Box.of(rules, SIZE, balls), Counter[int](), 0
        long = 0
        for seed in range(games):
            steps = list(steps_of(deduce(box, finished(box, seed).shots, 0)))
            short = [step for step in steps if step.technique is not Technique.BOARDS_LEFT]
            whole += short == steps
            sizes.update(max(1, len(step.shots)) for step in short)
            long += sum(has_long_list(step.cases, step.before) for step in short)
        shares = (f"{n / sizes.total():.1%}" for n in (sizes[1], sizes[2], sizes[3], long))
        row(f"`{rules}`", balls, f"{whole} of {games}", f"{sizes.total() / games:.1f}", *shares)


def hints(games: int) -> None:
    """Every step that a player could ask for, after each ray: the solver's, or random ones."""

    def ask(game: Game) -> None:
        Language("en")((hint := give_hint(game, Help.CELL)).message)
        told.append(hint)

    row("Rules", "Hints", "Median, s", "99th percentile, s", "Slowest, s")
    for rules in RULES:
        box, times, told = Box.of(rules, SIZE, 4), list[float](), []
        for seed in range(games):
            solved = finished(box, seed)
            game, ports = Game(box, solved.board), [port for port, _ in solved.shots]
            for port in Random(seed).sample(box.grid.ports, 8) if seed % 2 else ports:
                if port not in game.known:
                    game.fire(port)
                    times.append(seconds(ask, game))
                    while told[-1].steps:
                        times.append(seconds(ask, game))
                    times.append(seconds(ask, with_a_mistake(game)))
        figures = median(times), sorted(times)[len(times) * 99 // 100], max(times)
        row(f"`{rules}`", len(times), *(f"{figure:.3f}" for figure in figures))


def hints_up_to(game: Game, cell: Cell) -> list[Hint]:
    """The explanations that a player reads until one settles this cell."""
    told = []
    while cell not in game.told:
        if (hint := give_hint(game)).kind is Help.CELL:
            assert hint.steps
            told.append(hint)
    return told


def routes(games: int) -> None:
    """How far the hints are from a puzzle's last ball, and from a wrong ball that is placed."""

    def begun(box: Box, puzzle: Puzzle, balls: Iterable[Cell]) -> Game:
        game = Game(box, puzzle.board)
        game.shots, game.given = puzzle.shots, len(puzzle.shots)
        game.mark(Mark.BALL, balls)
        return game

    row("Rules", "Level", "Hints to the last ball", "Their steps", "Hints to a wrong ball")
    for rules, level in product(RULES, Level):
        box, counts = Box.of(rules, SIZE, 4), []
        for seed, puzzle in enumerate(puzzles_of(box, level, games, 0)):
            steps = solution(box, puzzle.board, puzzle.shots, level) or []
            last = [ball for step in steps for ball in sorted(step.balls)][-1]
            wrong = Random(seed).choice(sorted(set(box.grid.cells) - puzzle.board))
            near = hints_up_to(begun(box, puzzle, puzzle.board - {last}), last)
            back = hints_up_to(begun(box, puzzle, [wrong]), wrong)
            counts.append((len(near), sum(len(hint.steps) for hint in near), len(back)))
        row(f"`{rules}`", level, *(f"{median(n):g} / {max(n)}" for n in zip(*counts, strict=True)))


def timed(rows: dict[str, tuple[int, Callable[[Box, int], object]]], games: int) -> None:
    """Each row has a number of balls, and the work to do with a box and a seed."""
    row("Work", *(f"`{rules}`: median / slowest, s" for rules in RULES))
    for name, (balls, work) in rows.items():
        boxes = (Box.of(rules, SIZE, balls) for rules in RULES)
        times = ([seconds(work, box, seed) for seed in range(games)] for box in boxes)
        row(name, *(f"{median(each):.1f} / {max(each):.1f}" for each in times))


def make(choice: Choice, box: Box, seed: int) -> None:
    next(chosen_puzzles(box, choice, seed))


def puzzles(games: int) -> None:
    timed({f"One {level} puzzle": (4, partial(make, Choice(level))) for level in Level}, games)


def drills(games: int) -> None:
    timed({each: (4, partial(make, Choice(technique=each))) for each in DRILLS}, games)


def refusals(games: int) -> None:
    def refuse(technique: Technique, box: Box, seed: int) -> None:
        with suppress(InputError):
            make(Choice(technique=technique), box, seed)
            raise AssertionError(f"a puzzle on {technique} was found")

    cases = product((1, 40), (Technique.WRONG_TURN, Technique.SUPPOSE))
    timed({f"{each}, --balls {n}": (n, partial(refuse, each)) for n, each in cases}, games)


def unique(games: int) -> None:
    timed({f"{balls} balls": (balls, partial(hide, unique=True)) for balls in (16, 20)}, games)


def main() -> None:
    parts = {
        part.__name__: part for part in (chains, hints, routes, puzzles, drills, refusals, unique)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("games", type=int, help="each uses a new seed, from 0")
    options = parser.parse_args()
    parts[options.part](options.games)


if __name__ == "__main__":
    main()
