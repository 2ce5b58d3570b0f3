"""What a guess is worth, given the board and the shots."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto

from boite_noire._base.errors import BoiteNoireError, message_of, missing_library
from boite_noire._base.language import Message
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


def judged(
    box: Box,
    real: Board,
    guess: Board,
    shots: Shots,
    seconds: float,
    end: Deduced | None = None,
) -> tuple[Verdict, list[Message]]:
    """For true shots: the verdict, and why it is not `settled`. `end` is where they lead."""
    if fault := fault_in_guess(box, real, guess, shots):
        return Verdict.WRONG, [fault]
    distinct, notes = tuple(dict.fromkeys(shots)), list[Message]()
    if len(distinct) == len(box.grid.ports):
        return Verdict.SETTLED, []
    with attempt(seconds, "settled", notes):
        if ports := (end or deduce(box, distinct, 0)).open_ports:
            return Verdict.LUCKY, [Message("judge.lucky", port=ports[0])]
        return Verdict.SETTLED, []
    return Verdict.UNDECIDED, notes
