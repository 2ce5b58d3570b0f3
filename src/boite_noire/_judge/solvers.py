"""Play solver programs on the same boards, and rank them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from random import Random
from statistics import fmean
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._bench.score import interval_of
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, code_of
from boite_noire._judge.program import Evidence, Program, ProgramError
from boite_noire._judge.protocol import game_line, parse_move
from boite_noire._judge.verdicts import Verdict, judged

MOST_RAYS = 1000
HOPELESS = 3
"""A program that runs into a limit in this many first games does not play the rest."""


class PlayedGame(NamedTuple):
    real: Board
    shots: list[Shot]
    guess: Board | None
    verdict: Verdict
    problems: list[Message]
    evidence: Evidence | None = None
    """Kept for a program's first failure and its first wrong guess."""


class Estimate(NamedTuple):
    mean: float
    confidence_interval: tuple[float, float] | None
    """At 95%, from two games or more."""


def estimate_of(values: list[int], least: float = 0) -> Estimate | None:
    if not values:
        return None
    interval = interval_of(Counter(values))
    return Estimate(fmean(values), interval and (max(least, interval[0]), interval[1]))


@dataclass(frozen=True)
class Entrant:
    command: str
    games: list[PlayedGame]

    @property
    def right(self) -> int:
        return sum(game.verdict.is_right for game in self.games)

    @property
    def score(self) -> Estimate | None:
        """Over the games that ended in a guess."""
        return estimate_of([len(game.shots) for game in self.games if game.guess is not None])

    @property
    def merit(self) -> tuple[int, float]:
        """Less is better."""
        return -self.right, score.mean if (score := self.score) else inf

    def over(self, pars: list[int]) -> Estimate | None:
        """Its rays above par. Pairing the games board by board cancels each board's luck."""
        pairs = zip(self.games, pars, strict=False)
        return estimate_of([len(g.shots) - par for g, par in pairs if g.guess is not None], -inf)


def random_boards(box: Box, seed: int, games: int) -> list[Board]:
    """Those of `bench --games` with this seed. More games only add boards at the end."""
    return [box.deal(Random(f"{seed} {number}"))[0] for number in range(games)]


def first_line(program: Program, box: Box) -> str:
    has_played = program.is_started
    program.begin(game_line(box))
    try:
        return program.receive()
    except ProgramError as error:
        if not (has_played and error.ended):
            raise
    # It left after its last guess, which it may.
    program.stop()
    return first_line(program, box)


def guess_of(program: Program, box: Box, real: Board, shots: list[Shot]) -> Board:
    """Play one game, adding to `shots` as it goes."""
    line = first_line(program, box)
    while isinstance(move := parse_move(line, box.grid), int):
        if len(shots) == MOST_RAYS:
            raise ProgramError("endless", most=MOST_RAYS)
        shots.append((move, outcome := box.fire(real, move)))
        program.send(str(code_of(outcome)))
        line = program.receive()
    return move


def play_solver(
    program: Program,
    box: Box,
    boards: list[Board],
    seconds: float,
    advance: Callable[[int], object],
) -> Entrant:
    """`seconds` limits our own thinking about each game."""
    games, shown, costly = list[PlayedGame](), set[Verdict](), 0
    try:
        for real in boards:
            shots, guess, verdict = list[Shot](), None, Verdict.FAILED
            if costly == HOPELESS:
                problems = [Message("failure.not_played", n=HOPELESS)]
            else:
                try:
                    guess = guess_of(program, box, real, shots)
                except ProgramError as error:
                    program.stop()
                    problems = [error.message]
                    costly += error.is_costly and costly == len(games)
                else:
                    verdict, problems, _ = judged(box, real, guess, tuple(shots), seconds)
            evidence = None if verdict.is_right or verdict in shown else program.evidence()
            shown.add(verdict)
            games.append(PlayedGame(real, shots, guess, verdict, problems, evidence))
            advance(1)
        program.finish()
    finally:
        program.stop()
    return Entrant(program.command, games)
