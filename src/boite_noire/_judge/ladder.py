"""Where a solver stands among our own strategies, and what would take it higher."""

from collections.abc import Callable, Iterator
from math import comb, log
from statistics import fmean
from typing import TypeAlias

from boite_noire._base.language import Message
from boite_noire._bench.random_games import play_by_deduction
from boite_noire._box.box import Box
from boite_noire._judge.solvers import Entrant
from boite_noire._judge.verdicts import Verdict, attempt
from boite_noire._strategies.by_name import load_strategy

RUNGS = "best", "entropy", "random"
SLIGHT = 0.25
"""Rays a game. A smaller loss is not worth naming."""
BEYOND_LUCK = 1e-4
"""Guesses that are less likely than this, all together, get a warning."""
OFF_PROTOCOL = {f"failure.{c}" for c in ("move", "answer", "timeout", "exit", "closed", "flood")}
"""The failures of a program that was written for a person at a keyboard."""

Ladder: TypeAlias = dict[str, list[int]]
"""The rays of each of our strategies on each board, the best first."""


def ladder_for(
    box: Box,
    seed: int,
    games: int,
    seconds: float,
    notes: list[Message],
    advance: Callable[[int], object],
) -> Ladder:
    """It ends with a note at the first strategy that takes too long."""
    ladder: Ladder = {}
    for name in RUNGS:
        rays = {}
        with attempt(seconds * games, "par" if name == "best" else "ladder", notes):
            player = load_strategy(name, box)
            for number, (fired,) in play_by_deduction(box, [player], seed, range(games), seconds):
                rays[number] = fired
                advance(1)
        if len(rays) < games:
            break
        ladder[name] = [rays[number] for number in range(games)]
    return ladder


def losses_of(entrant: Entrant, pars: list[int]) -> dict[str, float] | None:
    """Its rays over par in a settled game, split by cause. None if they are not known."""
    losses = []
    for game, par in zip(entrant.games, pars, strict=False):
        if game.verdict is Verdict.SETTLED and game.settled is not None:
            late = len(game.shots) - game.settled
            certain = len(game.wasted or ()) - late
            losses.append((late, certain, game.settled - certain - par))
    means = map(fmean, zip(*losses, strict=True))
    return dict(zip(("late", "certain", "choice"), means, strict=False)) or None


def advice_for(entrant: Entrant, ladder: Ladder, written: Callable[[float], str]) -> list[Message]:
    """Its place, its main loss and its luck. `written` spells a number of rays."""
    games, advice = entrant.games, list[Message]()
    unsettled = [game for game in games if game.verdict in (Verdict.LUCKY, Verdict.WRONG)]
    if not any(game.shots or game.guess is not None for game in games):
        advice += [Message("advice.protocol")] * (games[0].problems[0].key in OFF_PROTOCOL)
    elif failed := sum(game.verdict is Verdict.FAILED for game in games):
        advice.append(Message("advice.failed", n=failed))
    elif unsettled:
        advice.append(Message("advice.guesses", n=len(unsettled), total=len(games)))
    elif ladder:
        advice.append(place_of(fmean(len(game.shots) for game in games), ladder))
    if losses := losses_of(entrant, ladder.get("best", [])):
        cause = max(losses, key=losses.__getitem__)
        if losses[cause] >= SLIGHT:
            advice.append(Message(f"advice.{cause}", rays=written(losses[cause])))
    return [*advice, *luck_of(entrant)]


def place_of(mean: float, ladder: Ladder) -> Message:
    above = [name for name, rays in ladder.items() if fmean(rays) < mean]
    below = [name for name in ladder if name not in above]
    if not above:
        return Message("advice.top")
    if not below:
        return Message("advice.bottom", above=above[-1])
    return Message("advice.between", above=above[-1], below=below[0])


def luck_of(entrant: Entrant) -> Iterator[Message]:
    odds = {number: game.odds for number, game in enumerate(entrant.games, 1) if game.odds}
    if not odds:
        return
    number = min(odds, key=odds.__getitem__)
    said = entrant.games[number - 1].problems[-1]
    yield Message("advice.lucky", n=len(odds), number=number, odds=said)
    # Any of the games might have been the lucky ones.
    chance = log(comb(len(entrant.games), len(odds))) + sum(map(log, odds.values()))
    if min(chance, log(odds[number] * len(entrant.games))) < log(BEYOND_LUCK):
        yield Message("advice.beyond_luck")
