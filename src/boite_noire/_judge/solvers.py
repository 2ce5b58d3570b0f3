"""Play solver programs on the same boards, and rank them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from statistics import fmean
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._bench.score import interval_of
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, code_of
from boite_noire._judge.par import par_for
from boite_noire._judge.program import Evidence, Guest, ProgramError, signal_name
from boite_noire._judge.protocol import game_line, parse_move, quoted
from boite_noire._judge.verdicts import Verdict, attempt, judged, replay

MOST_RAYS = 1000
HOPELESS = 3
"""A program that runs into a limit in this many first games does not play the rest."""


@dataclass
class PlayedGame:
    real: Board
    shots: list[Shot]
    guess: Board | None
    verdict: Verdict
    problems: list[Message]
    odds: float | None = None
    """Of a lucky guess."""
    settled: int | None = None
    """The number of rays after which no other could teach anything, if it came to that."""
    wasted: list[int] | None = None
    """The numbers of the shots whose outcome followed from those before, if they are known."""
    evidence: Evidence | None = None
    """Kept for a program's first failure and its first wrong guess."""
    notes: list[Message] = field(default_factory=list)
    """What it did after its guess."""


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


class Seat:
    """A solver from game to game. What it does after a guess is never held against the next."""

    def __init__(self, program: Guest, box: Box, seconds: float) -> None:
        """`seconds` limits our own thinking about each game."""
        self.program, self.box, self.seconds = program, box, seconds
        self.games: list[PlayedGame] = []
        self._lingers = False
        """It stays after its guess and plays no more, so it is not waited for again."""
        self._counts_waste, self._limits_met = True, 0

    def play(self, real: Board) -> None:
        shots = list[Shot]()
        try:
            if self._limits_met == HOPELESS:
                raise ProgramError("not_played", n=HOPELESS)
            game = self._judged(real, shots, self._guess(real, shots))
        except ProgramError as error:
            self.program.stop()
            game = PlayedGame(real, shots, None, Verdict.FAILED, [error.message])
            self._limits_met += error.is_costly and self._limits_met == len(self.games)
        if not game.verdict.is_right and all(g.verdict != game.verdict for g in self.games):
            game.evidence = self.program.evidence()
        self.games.append(game)
        if self._lingers:
            self.program.stop()

    def leave(self, error: ProgramError | None = None) -> None:
        """Let it end after a guess, and note what it did meanwhile, which `error` may tell."""
        if not self.program.is_started:
            return
        notes, (status, lines) = self.games[-1].notes, self.program.finish()
        if error and error.cause in ("move", "range"):
            notes.append(Message("after.wrote", text=error.message.values["text"]))
            if any(line.startswith("fire") for line in lines):
                return  # It had begun the next game, so however it ended was our doing.
        elif lines and not error:
            notes.append(Message("after.wrote", text=quoted(lines[0])))
        if status is None or (error and error.is_costly):
            notes.append(Message("after.stayed"))
            self._lingers = True
        elif status < 0:
            notes.append(Message("after.crashed", name=signal_name(-status)))
        elif status:
            notes.append(Message("after.status", status=status))

    def _opening(self) -> int | Board:
        has_guessed = self.program.is_started
        self.program.begin(game_line(self.box))
        try:
            move = parse_move(line := self.program.receive(), self.box.grid)
            if has_guessed and self.games[-1].shots and move == self.games[-1].guess:
                raise ProgramError("move", text=quoted(line))  # It said its guess twice.
        except ProgramError as error:
            if not has_guessed:
                raise
            self.leave(error)
            return self._opening()
        return move

    def _guess(self, real: Board, shots: list[Shot]) -> Board:
        """Play one game, adding to `shots` as it goes."""
        move = self._opening()
        while isinstance(move, int):
            if len(shots) == MOST_RAYS:
                raise ProgramError("endless", most=MOST_RAYS)
            shots.append((move, outcome := self.box.fire(real, move)))
            self.program.send(str(code_of(outcome)))
            move = parse_move(self.program.receive(), self.box.grid)
        return move

    def _judged(self, real: Board, shots: list[Shot], guess: Board) -> PlayedGame:
        end, settled, wasted = None, None, None
        if self._counts_waste:
            with attempt(self.seconds, "wasted", []):
                end, settled, wasted = replay(par_for(self.box).opening, tuple(shots))
            # One wait for a figure that is out of reach is enough.
            self._counts_waste = wasted is not None
        verdict, problems, odds = judged(self.box, real, guess, tuple(shots), self.seconds, end)
        return PlayedGame(real, shots, guess, verdict, problems, odds, settled, wasted)


def play_solver(
    program: Guest,
    box: Box,
    boards: list[Board],
    seconds: float,
    advance: Callable[[int], object],
) -> Entrant:
    seat = Seat(program, box, seconds)
    try:
        for real in boards:
            seat.play(real)
            advance(1)
        seat.leave()
    finally:
        program.stop()
    return Entrant(program.command, seat.games)
