"""What an earlier run left at the output: a tree to beat, and the record of its bounds.

The header of a strategy file is never believed. Its tree is played again, and a bound counts only
if a record has the claims behind it.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._deduction.candidates import Exits
from boite_noire._optimize.tasks import SOUND_SINCE, Result
from boite_noire._proof.record import ProofRecord, read_record, record_beside
from boite_noire._strategies.replay import TWINS, replay
from boite_noire._strategies.tree import RatedTree, Tree
from boite_noire._strategies.tree_file import read_plan


class Earlier(NamedTuple):
    plan: RatedTree | None
    record: ProofRecord | None


def earlier_at(output: str, box: Box, objective: str) -> Earlier:
    path, beside = Path(output), record_beside(output)
    plan = read_plan(output) if path.exists() and path.stat().st_size else None
    record = read_record(beside)
    for file, found in ((output, plan), (beside, record)):
        if found and (found.box, found.objective) != (box, objective):
            facts = {"box": found.box.description, "objective": found.objective}
            raise bad_input("plan_in_the_way", file=file, **facts)
    return Earlier(plan, record if record and record.kernels >= SOUND_SINCE else None)


def branches(exits: Exits, tree: Tree) -> dict[int, Result]:
    """For each outcome of the first ray, the total and the whole tree that follow, in preorder."""
    first = exits[:, tree.port[0] - 1]
    totals = np.zeros(256, np.int64)
    # A node's outcomes so far, from 1 and padded with zeros, sort it into preorder.
    answers = [first + 1]
    paths, nodes = list[list[Exits]](), []
    for depth, level in enumerate(replay(exits, tree)):
        going = level.ports != TWINS
        if depth and going.any():
            boards, ports = level.boards[going.repeat(level.sizes)], level.ports[going]
            totals += np.bincount(first[boards], minlength=len(totals))
            one_each = level.boards[(level.sizes.cumsum() - level.sizes)[going]]
            paths.append([column[one_each] for column in answers])
            nodes.append(np.stack([np.full(len(ports), depth), paths[-1][-1] - 1, ports], axis=1))
            answers.append(np.zeros_like(first))
            answers[-1][boards] = exits[boards, ports.repeat(level.sizes[going]) - 1] + 1
    if not nodes:
        return {}
    padded = [np.pad(path, ((0, len(paths) - len(path)), (0, 0))) for path in paths]
    keys = np.concatenate(padded, axis=1)
    order = np.lexsort(keys[::-1])
    preorder, under = np.concatenate(nodes).astype(np.uint8)[order], keys[0, order] - 1
    return {
        outcome: Result(int(totals[outcome]), 0, preorder[under == outcome].tobytes())
        for outcome in np.unique(under).tolist()
    }
