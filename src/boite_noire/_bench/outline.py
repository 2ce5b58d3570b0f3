"""Any strategy, unfolded into the tree that it plays."""

from typing import TYPE_CHECKING, NamedTuple

from boite_noire._box.grid import Board, Outcome, outcome_of
from boite_noire._strategies.disorder import TWINS
from boite_noire._strategies.player import Player
from boite_noire._strategies.replay import replay
from boite_noire._strategies.strategy import entropy
from boite_noire._strategies.tree import Tree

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


def outline(candidates: "Tabled", player: Player, seed: int, depth: int) -> Node:
    """Down to the outcomes of `depth` rays."""
    if not candidates.open_ports:
        return Leaf(candidates.count, candidates.boards(1)[0])
    if not depth:
        return Cut(candidates.count)
    port = player.port(candidates, seed) or TWINS
    then = {
        outcome: outline(candidates.after((port, outcome)), player, seed, depth - 1)
        for outcome in candidates.chances(port)
    }
    return Branch(candidates.count, port, then)


def branches(table: "Tabled", player: Player, depth: int) -> Node | None:
    """The outline without its leaves, a whole level at a time. None if that cannot be done."""
    if not (player.plan or player.strategy is entropy):
        return None
    tree = player.plan.tree if player.plan else Tree.from_preorder(b"")
    top = Branch(table.count + 1, TWINS, {})
    above = {0: top}
    for rays, level in enumerate(replay(table.exits, tree)):
        columns = level.sizes, level.ports, level.parents, level.outcomes
        groups = zip(*(column.tolist() for column in columns), strict=True)
        here = {}
        for group, (boards, port, parent, outcome) in enumerate(groups):
            if boards == above[parent].boards:
                # A wasted ray, which `outline` reports.
                return None
            if port != TWINS:
                here[group] = branch = Branch(boards, port, {})
                above[parent].then[outcome_of(outcome)] = branch if rays < depth else Cut(boards)
        if rays == depth:
            break
        above = here
    return top.then.get(None)
