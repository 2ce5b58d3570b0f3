"""Why no board fits: a smallest set of shots to blame, and settings under which they all fit."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box
from boite_noire._box.grid import Board, Shot, Shots
from boite_noire._box.rules import RULE_SETS
from boite_noire._deduction.prover import Prover
from boite_noire._deduction.sat import Formula

SECONDS = 5.0
"""Seconds given to each part of a diagnosis; what is not proven by then is not claimed."""


class Diagnosis(NamedTuple):
    culprits: Shots
    smallest: bool
    """Proven: no set of fewer shots is contradictory."""
    other_rules: list[str]
    other_counts: list[int]


def diagnose(box: Box, shots: Sequence[Shot], reach: int) -> Diagnosis:
    """Other numbers of balls are tried up to `reach` away from the box's."""
    shots = list(dict.fromkeys(shots))
    culprits, smallest = blame(box, shots)
    return Diagnosis(
        tuple(culprits), smallest, other_rules(box, shots), other_counts(box, shots, reach)
    )


def blame(box: Box, shots: list[Shot]) -> tuple[list[Shot], bool]:
    culprits = shots
    try:
        with time_limit(TimeLimit(SECONDS)):
            prover = Prover(box)

            def find(some: list[Shot]) -> Board | None:
                return prover.find(prover.fits(some))

            # Dropping shots one by one gives an answer to fall back on, if not a smallest.
            for shot in shots:
                if find(rest := [other for other in culprits if other != shot]) is None:
                    culprits = rest
            return smaller_set(box, shots, len(culprits), find) or culprits, True
    except UnfinishedError:
        return culprits, False


def smaller_set(
    box: Box, shots: list[Shot], below: int, find: Callable[[list[Shot]], Board | None]
) -> list[Shot] | None:
    """A smallest contradictory set, if it has fewer than `below` shots.

    Such a set must hold, for every board, a shot that the board gets wrong. So take a smallest
    set that does this for the boards seen so far, until no new board fits it.
    """
    choice = Formula()
    chosen = dict(zip(shots, choice.new(len(shots)), strict=True))
    more_than = choice.counter(list(chosen.values()), below)

    def explained(board: Board) -> list[Shot]:
        return [shot for shot in shots if box.fire(board, shot[0]) == shot[1]]

    for size in range(1, below):
        while (model := choice.model([-more_than[size]])) is not None:
            suspects = [shot for shot, variable in chosen.items() if model[variable - 1] > 0]
            if (board := find(suspects)) is None:
                return suspects
            # The more shots a board explains, the more sets it rules out.
            right = explained(board)
            for shot in shots:
                if shot not in right and (board := find([*right, shot])) is not None:
                    right = explained(board)
            choice.add(*(variable for shot, variable in chosen.items() if shot not in right))
    return None


def other_rules(box: Box, shots: list[Shot]) -> list[str]:
    names = []
    for rules in RULE_SETS.values():
        if rules != box.rules:
            with suppress(UnfinishedError), time_limit(TimeLimit(SECONDS)):
                prover = Prover(replace(box, rules=rules))
                if prover.find(prover.fits(shots)) is not None:
                    names.append(rules.name)
    return names


def other_counts(box: Box, shots: list[Shot], reach: int) -> list[int]:
    low, high = box.counts[0] - reach, box.counts[-1] + reach
    every_count = range(max(0, low), min(box.grid.area, high) + 1)
    counts = []
    with suppress(UnfinishedError), time_limit(TimeLimit(SECONDS)):
        prover = Prover(replace(box, counts=every_count))
        given = [prover.gives(shot) for shot in shots]
        # Nearest first: those are the likely slips, should time run out.
        for count in sorted(every_count, key=lambda count: abs(count - box.counts[0])):
            if prover.find(given + prover.counts(range(count, count + 1))) is not None:
                counts.append(count)
    return sorted(counts)
