"""The record of a proof, kept beside its strategy file. `docs/proofs.md` gives the layout."""

import json
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from boite_noire._base.errors import CheckError, InputError, bad_input
from boite_noire._base.language import Amount, Message
from boite_noire._box.box import Box
from boite_noire._box.grid import code_of, outcome_of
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

    def confirm(self, found: float) -> None:
        """`found` is what some strategy takes, if that is below the claim."""
        if found < self.bound:
            raise CheckError(self.beaten(int(found)))


@dataclass(frozen=True)
class ProofRecord:
    box: Box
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
    box = record.box
    header = {
        "format": KIND,
        "version": FORMAT,
        "rules": box.rules.name,
        "size": box.size,
        "balls": box.balls,
        "objective": record.objective,
        "kernels": record.kernels,
    }
    parts = (
        {"first": first, "outcome": outcome_of(outcome)}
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
        except (ValueError, RecursionError):
            raise bad_input("record_invalid") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Another checker might keep the other value of a repeated key."""
    if len(fields := dict(pairs)) < len(pairs):
        raise bad_input("record_twice", key=Counter(k for k, _ in pairs).most_common(1)[0][0])
    return fields


def field(data: Any, key: str, is_valid: Callable[[Any], object]) -> Any:
    if not isinstance(data, dict) or key not in data:
        raise bad_input("record_lacks", key=key)
    if not is_valid(data[key]):
        raise bad_input("record_value", key=key, value=json.dumps(data[key])[:40])
    return data[key]


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= MOST_BOUND


def record_from(data: Any) -> ProofRecord:
    field(data, "format", lambda kind: kind == KIND)
    if (version := field(data, "version", is_count)) != FORMAT:
        raise bad_input("format", version=version, known=FORMAT)
    rules, size = (field(data, key, bool) for key in ("rules", "size"))
    box = Box.of(rules, size, field(data, "balls", is_count))
    box.require_searchable()
    objective = field(data, "objective", lambda name: name in OBJECTIVES)
    ports = {str(port): port for port in box.grid.ports}

    def is_port(value: object) -> bool:
        return is_count(value) and str(value) in ports

    bounds: dict[tuple[int, int], dict[int, int]] = {}
    solved = set()
    for part in field(data, "parts", lambda parts: isinstance(parts, list)):
        first = field(part, "first", is_port)
        outcome = field(part, "outcome", lambda value: value is None or is_port(value))
        if (shot := (first, code_of(outcome))) in bounds:
            raise bad_input("record_twice", key=json.dumps([first, outcome]))
        lines = field(part, "bounds", lambda lines: isinstance(lines, dict))
        if others := lines.keys() - ports.keys():
            raise bad_input("record_port", key=json.dumps(min(others))[:40])
        bounds[shot] = {ports[second]: field(lines, second, is_count) for second in lines}
        if part.get("solved") is True:
            solved.add(shot)
    kernels = field(data, "kernels", is_count)
    return ProofRecord(box, objective, kernels, bounds, frozenset(solved))
