"""What a guess is worth, given the board and the shots."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from math import isclose
from typing import NamedTuple

from boite_noire._base.errors import BoiteNoireError, message_of, missing_library
from boite_noire._base.language import Message, count_of
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box, span_name
from boite_noire._box.grid import Board, Shots, outcome_message
from boite_noire._deduction.candidates import Deduced
from boite_noire._deduction.deduce import deduce


class Verdict(StrEnum):
    """From the best to the worst."""

    SETTLED = auto()
    UNDECIDED = auto()
    """Right, but deduction gave up before it could tell `settled` from `lucky`."""
    LUCKY = auto()
    WRONG = auto()
    INCONSISTENT = auto()
    UNREADABLE = auto()
    MISSING = auto()
    FAILED = auto()

    @property
    def is_right(self) -> bool:
        return self in (Verdict.SETTLED, Verdict.UNDECIDED, Verdict.LUCKY)


@contextmanager
def attempt(seconds: float, what: str, notes: list[Message]) -> Iterator[None]:
    """Deduce within a time limit. Giving up leaves a note, so that the other work goes on."""
    try:
        try:
            with time_limit(TimeLimit(seconds)):
                yield
        except ModuleNotFoundError as error:
            raise missing_library(error) from None
    except BoiteNoireError as error:
        notes.append(Message(f"unknown.{what}", cause=message_of(error)))
    except MemoryError:
        notes.append(Message(f"unknown.{what}", cause=Message("error.memory")))


def fault_in_guess(box: Box, real: Board, guess: Board, shots: Shots) -> Message | None:
    """None for the board or a twin. A port that was fired makes the best evidence."""
    if len(guess) not in box.counts:
        return Message("judge.guess_count", n=len(guess), balls=span_name(box.counts))
    if guess == real or not (ports := box.telling_ports(real, guess)):
        return None
    fired = dict(shots)
    port = min(ports, key=lambda port: port not in fired)
    on_real, on_guess = (outcome_message((port, box.fire(b, port))) for b in (real, guess))
    key = "judge.guess_fired" if port in fired else "judge.guess_unfired"
    return Message(key, port=port, real=on_real, guess=on_guess)


class Judgement(NamedTuple):
    verdict: Verdict
    problems: list[Message]
    """Why it is not `settled`."""
    odds: float | None = None
    """For a guess that came too soon: the share of the boards left that are a right answer."""


def judged(
    box: Box, real: Board, guess: Board, shots: Shots, seconds: float, end: Deduced | None = None
) -> Judgement:
    """For true shots. `end` is where they lead."""
    if fault := fault_in_guess(box, real, guess, shots):
        return Judgement(Verdict.WRONG, [fault])
    distinct, notes = tuple(dict.fromkeys(shots)), list[Message]()
    if len(distinct) == len(box.grid.ports):
        return Judgement(Verdict.SETTLED, [])
    ports = None
    with attempt(seconds, "settled", notes):
        end = end or deduce(box, distinct, 0)
        ports = end.open_ports
    if not end or not ports:
        return Judgement(Verdict.UNDECIDED if ports is None else Verdict.SETTLED, notes)
    notes.append(Message("judge.lucky", port=ports[0]))
    with attempt(seconds, "odds", notes):
        odds, exact = odds_of(end, real)
        return Judgement(Verdict.LUCKY, [*notes, odds_message(odds, exact)], odds)
    return Judgement(Verdict.LUCKY, notes)


def odds_of(position: Deduced, real: Board) -> tuple[float, bool]:
    """The share of the boards left that are the real one or its twins, and whether it is exact."""
    left = twins = position.counted()
    while ports := twins.evident_ports:
        twins = twins.after((ports[0], position.box.fire(real, ports[0])))
    twins = twins.counted()
    return min(1, twins.count / left.count), left.exact and twins.exact


def odds_message(odds: float, exact: bool) -> Message:
    if odds > 0.1 and not isclose(1 / odds, round(1 / odds)):
        return Message("judge.odds_percent", percent=round(100 * odds))
    return Message("judge.odds", one_in=count_of(round(1 / odds), exact))


def replay(position: Deduced, shots: Shots) -> tuple[Deduced, int | None, list[int]]:
    """The last position, the rays that settled it if any did, and the shots that taught nothing."""
    fired, wasted, useful = set[int](), [], 0
    for number, shot in enumerate(shots, 1):
        if shot[0] in fired or (position.exact and position.count == 1):
            wasted.append(number)
            continue
        fired.add(shot[0])
        before, position = position, position.after(shot)
        # Counts are much cheaper than open ports, and nearly every ray lowers the count.
        narrowed = before.exact and position.exact and position.count < before.count
        if narrowed or shot[0] not in before.closed_ports:
            useful = number
        else:
            wasted.append(number)
    return position, None if position.open_ports else useful, wasted
