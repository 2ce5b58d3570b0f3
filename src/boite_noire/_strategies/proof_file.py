"""The record of a proof, kept beside its strategy file. `docs/proofs.md` gives the layout."""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Amount, Message
from boite_noire._box.grid import whole
from boite_noire._box.puzzle import Puzzle
from boite_noire._formats.files import located, read_text
from boite_noire._strategies.tree_file import OBJECTIVES

KIND, FORMAT = "boite-noire proof", 1
MOST_BOUND = 2**31 - 2


class Claim(NamedTuple):
    """On the boards that give `outcome` at `first`, a strategy that goes on with `second` needs at
    least `bound` rays, that one included: in total, or for the objective `worst` on some board.
    """

    first: int
    outcome: int
    """0 for an absorption."""
    second: int
    bound: int

    @property
    def name(self) -> Message:
        key = "proof.claim" if self.outcome else "proof.claim_absorbed"
        return Message(key, first=self.first, outcome=self.outcome, second=self.second)

    def beaten(self, found: int) -> Message:
        figures = {"bound": Amount(self.bound), "found": Amount(found)}
        return Message("check.too_high", claim=self.name, **figures)


@dataclass(frozen=True)
class ProofRecord:
    puzzle: Puzzle
    objective: str
    kernels: int
    """The oldest edition of the search that proved any of it."""
    bounds: dict[tuple[int, int], dict[int, int]]
    """By first ray and outcome, then by second ray."""
    solved: frozenset[tuple[int, int]] = frozenset()
    """Where a tree was seen to meet the least bound. This spares work, and is no claim."""

    @property
    def claims(self) -> list[Claim]:
        return [
            Claim(*shot, second, bound)
            for shot, bounds in sorted(self.bounds.items())
            for second, bound in sorted(bounds.items())
        ]


def record_beside(strategy_file: str | Path) -> Path:
    return Path(f"{strategy_file}.proof")


def encode_record(record: ProofRecord) -> bytes:
    """One line for each first ray and outcome, so that a person or `diff` can read it."""
    puzzle = record.puzzle
    header = {
        "format": KIND,
        "version": FORMAT,
        "rules": puzzle.rules.name,
        "size": puzzle.size,
        "balls": puzzle.balls,
        "objective": record.objective,
        "kernels": record.kernels,
    }
    parts = (
        {"first": first, "outcome": outcome or None}
        | ({"solved": True} if (first, outcome) in record.solved else {})
        | {"bounds": dict(sorted(bounds.items()))}
        for (first, outcome), bounds in sorted(record.bounds.items())
    )
    lines = ",\n".join(map(json.dumps, parts))
    return f'{json.dumps(header)[:-1]}, "parts": [\n{lines}\n]}}\n'.encode()


def read_record(path: Path) -> ProofRecord | None:
    if not os.path.lexists(path):
        return None
    text = read_text(str(path))
    with located(path):
        try:
            return record_from(json.loads(text, object_pairs_hook=without_repeats))
        except InputError:
            raise
        except json.JSONDecodeError as error:
            raise bad_input("record_syntax", line=error.lineno) from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise bad_input("record_invalid") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Another checker might keep the other value of a repeated key."""
    if len(fields := dict(pairs)) < len(pairs):
        raise bad_input("record_twice", key=Counter(k for k, _ in pairs).most_common(1)[0][0])
    return fields


def record_from(data: Any) -> ProofRecord:
    if data["format"] != KIND:
        raise ValueError(data["format"])
    if whole(data["version"]) != FORMAT:
        raise bad_input("format", version=data["version"], known=FORMAT)
    puzzle = Puzzle.of(data["rules"], data["size"], whole(data["balls"]))
    puzzle.require_searchable()
    if data["objective"] not in OBJECTIVES:
        raise ValueError(data["objective"])

    def port(value: object) -> int:
        if whole(value) not in puzzle.grid.ports:
            raise ValueError(value)
        return whole(value)

    bounds: dict[tuple[int, int], dict[int, int]] = {}
    solved = set()
    for part in data["parts"]:
        shot = port(part["first"]), 0 if part["outcome"] is None else port(part["outcome"])
        if shot in bounds:
            raise bad_input("record_twice", key=json.dumps([part["first"], part["outcome"]]))
        bounds[shot] = {}
        for second, bound in part["bounds"].items():
            if not re.fullmatch("[1-9][0-9]*", second) or not 0 <= whole(bound) <= MOST_BOUND:
                raise ValueError(second)
            bounds[shot][port(int(second))] = whole(bound)
        if part.get("solved") is True:
            solved.add(shot)
    return ProofRecord(puzzle, data["objective"], whole(data["kernels"]), bounds, frozenset(solved))
