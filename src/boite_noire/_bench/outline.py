"""Any strategy, unfolded into the tree that it plays."""

from typing import TYPE_CHECKING, NamedTuple

from boite_noire._grid import Board
from boite_noire._strategy import Strategy, next_port

if TYPE_CHECKING:
    from boite_noire._search.tabled import Tabled


class Ending(NamedTuple):
    boards: int
    example: Board


class Branch(NamedTuple):
    boards: int
    port: int
    then: "dict[int, Branch | Ending]"
    """By outcome, with 0 for absorbed. Empty where the outline was cut."""


def outline(candidates: "Tabled", strategy: Strategy, seed: int, depth: int) -> Branch | Ending:
    """Down to `depth` rays."""
    port = next_port(strategy, candidates, seed)
    if port is None:
        return Ending(candidates.count, candidates.example())
    outcomes = candidates.chances(port) if depth > 1 else {}
    then = {
        o: outline(candidates.after((port, o or None)), strategy, seed, depth - 1) for o in outcomes
    }
    return Branch(candidates.count, port, then)
