"""`entropy` for many groups of boards at once, with NumPy alone.

A ray splits a group into parts, one an outcome. Its disorder is the sum of w log w over the weights
of those parts, and is least where the entropy is highest.
"""

from itertools import pairwise

import numpy as np

from boite_noire._deduction.candidates import TIE, Exits, Weights
from boite_noire._strategies.tree import Indexes

TWINS = 0
"""In place of a port: none splits the group."""
PAIRED_UP_TO = 20
"""Boards in a group. Comparing each with each then costs less than a tally of every outcome."""
OUTCOMES_A_CHUNK = 1 << 17
"""So that the work stays in the processor's cache."""
TINY = np.finfo(np.float64).tiny


def entropy_ports(
    exits: Exits, boards: Indexes, sizes: Indexes, weights: "Weights | None" = None
) -> Indexes:
    """For each group, the port that `entropy` chooses, or TWINS. Groups lie side by side."""
    width = int(exits.max()) + 1
    chosen, starts = np.empty(len(sizes), np.intp), sizes.cumsum() - sizes
    masses = sizes if weights is None else np.add.reduceat(weights[boards], starts)
    kinds = np.minimum(sizes, PAIRED_UP_TO + 1).astype(np.uint8)
    by_kind, chunk = kinds.argsort(kind="stable"), OUTCOMES_A_CHUNK // exits.shape[1]
    for kind, (low, high) in enumerate(pairwise([0, *np.bincount(kinds).cumsum().tolist()])):
        if low == high:
            continue
        alike = by_kind[low:high]
        cuts = np.flatnonzero(np.diff(sizes[alike].cumsum() // chunk)) + 1
        for groups in np.split(alike, cuts):
            some, mass = sizes[groups], masses[groups, None]
            if kind <= PAIRED_UP_TO:
                members = boards[starts[groups] + np.arange(kind)[:, None]]
                disorder = paired(exits, members, weights)
            else:
                shifts = (starts[groups] - some.cumsum() + some).repeat(some)
                disorder = tallied(
                    exits, boards[shifts + np.arange(len(shifts))], some, weights, width
                )
            least = disorder.min(axis=1, keepdims=True) + TIE * mass
            ports = (disorder <= least).argmax(axis=1) + 1
            chosen[groups] = np.where((least < mass * np.log2(mass))[:, 0], ports, TWINS)
    return chosen


def paired(exits: Exits, members: Indexes, weights: "Weights | None") -> Weights:
    """`[group, port - 1]`: the disorder of groups of one size, given as `members[i, group]`."""
    rows = exits.take(members, axis=0)
    same = (rows[:, None] == rows).view(np.uint8)
    if weights is None:
        # Each board brings the logarithm of its part's size, so one product does for them all.
        product = same.sum(axis=0, dtype=np.uint8).prod(axis=0, dtype=np.float64)
        return np.asarray(np.log2(product))
    own = weights[members]
    parts = np.einsum("jigp,jg->igp", same, own)
    disorder: Weights = np.einsum("igp,ig->gp", np.log2(parts), own)
    return disorder


def tallied(
    exits: Exits, boards: Indexes, sizes: Indexes, weights: "Weights | None", width: int
) -> Weights:
    """As `paired`, for groups of any size that lie side by side. Outcomes are below `width`."""
    ports, chunk = exits.shape[1], OUTCOMES_A_CHUNK // exits.shape[1]
    bases = (np.arange(len(sizes)) * ports * width).repeat(sizes)
    parts = np.zeros(len(sizes) * ports * width)
    for first in range(0, len(boards), chunk):
        some = boards[first : first + chunk]
        keys = bases[first : first + chunk, None] + np.arange(ports) * width
        keys += exits.take(some, axis=0)
        each = None if weights is None else weights[some].repeat(ports)
        parts += np.bincount(keys.ravel(), each, len(parts))
    parts = parts.reshape(len(sizes), ports, width)
    disorder: Weights = np.einsum("gpo,gpo->gp", parts, np.log2(np.maximum(parts, TINY)))
    return disorder
