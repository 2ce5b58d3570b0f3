"""Any strategy, unfolded into the tree that it plays."""

from typing import TYPE_CHECKING, NamedTuple

from boite_noire._box.grid import Board, Outcome
from boite_noire._strategies.strategy import Strategy, choose_port

if TYPE_CHECKING:
    from boite_noire._table.tabled import Tabled


class Leaf(NamedTuple):
    boards: int
    example: Board


class Cut(NamedTuple):
    boards: int


class Branch(NamedTuple):
    boards: int
    port: int
    then: "dict[Outcome, Node]"


Node = Branch | Leaf | Cut


def outline(candidates: "Tabled", strategy: Strategy, seed: int, depth: int) -> Node:
    """Down to the outcomes of `depth` rays."""
    if not candidates.open_ports:
        return Leaf(candidates.count, candidates.example())
    if not depth:
        return Cut(candidates.count)
    port = choose_port(strategy, candidates, seed)
    then = {
        outcome: outline(candidates.after((port, outcome)), strategy, seed, depth - 1)
        for outcome in candidates.chances(port)
    }
    return Branch(candidates.count, port, then)
