"""Why no board fits: a smallest set of shots to blame, and settings under which they all fit."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from boite_noire._base.errors import UnfinishedError
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.grid import Board, Shot, Shots
from boite_noire._box.puzzle import Puzzle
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


def diagnose(puzzle: Puzzle, shots: Sequence[Shot], reach: int) -> Diagnosis:
    """Other numbers of balls are tried up to `reach` away from the box's."""
    shots = list(dict.fromkeys(shots))
    culprits, smallest = blame(puzzle, shots)
    return Diagnosis(
        tuple(culprits), smallest, other_rules(puzzle, shots), other_counts(puzzle, shots, reach)
    )


def blame(puzzle: Puzzle, shots: list[Shot]) -> tuple[list[Shot], bool]:
    culprits = shots
    try:
        with time_limit(TimeLimit(SECONDS)):
            prover = Prover(puzzle)

            def find(some: list[Shot]) -> Board | None:
                return prover.find(prover.fits(some))

            # Dropping shots one by one gives an answer to fall back on, if not a smallest.
            for shot in shots:
                if find(rest := [other for other in culprits if other != shot]) is None:
                    culprits = rest
            return smaller_set(puzzle, shots, len(culprits), find) or culprits, True
    except UnfinishedError:
        return culprits, False


def smaller_set(
    puzzle: Puzzle, shots: list[Shot], below: int, find: Callable[[list[Shot]], Board | None]
) -> list[Shot] | None:
    """A smallest contradictory set, if it has fewer than `below` shots.

    Such a set must hold, for every board, a shot that the board gets wrong. So take a smallest
    set that does this for the boards seen so far, until no new board fits it.
    """
    choice = Formula()
    chosen = dict(zip(shots, choice.new(len(shots)), strict=True))
    more_than = choice.counter(list(chosen.values()), below)

    def explained(board: Board) -> list[Shot]:
        return [shot for shot in shots if puzzle.fire(board, shot[0]) == shot[1]]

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


def other_rules(puzzle: Puzzle, shots: list[Shot]) -> list[str]:
    names = []
    for rules in RULE_SETS.values():
        if rules != puzzle.rules:
            with suppress(UnfinishedError), time_limit(TimeLimit(SECONDS)):
                prover = Prover(replace(puzzle, rules=rules))
                if prover.find(prover.fits(shots)) is not None:
                    names.append(rules.name)
    return names


def other_counts(puzzle: Puzzle, shots: list[Shot], reach: int) -> list[int]:
    low, high = puzzle.counts[0] - reach, puzzle.counts[-1] + reach
    every_count = range(max(0, low), min(puzzle.grid.area, high) + 1)
    counts = []
    with suppress(UnfinishedError), time_limit(TimeLimit(SECONDS)):
        prover = Prover(replace(puzzle, counts=every_count))
        given = [prover.gives(shot) for shot in shots]
        # Nearest first: those are the likely slips, should time run out.
        for count in sorted(every_count, key=lambda count: abs(count - puzzle.counts[0])):
            if prover.find(given + prover.counts(range(count, count + 1))) is not None:
                counts.append(count)
    return sorted(counts)
