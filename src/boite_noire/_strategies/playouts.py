"""Playouts: fire a port at every board, and let `entropy` finish each game."""

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._deduction.candidates import Exits, Weights
from boite_noire._strategies.disorder import TWINS, entropy_ports
from boite_noire._strategies.replay import split
from boite_noire._strategies.tree import Indexes

MIXER = np.uint64(0x9E3779B97F4A7C15)


def playouts(exits: Exits, weights: "Weights | None", ports: list[int]) -> tuple[Weights, Indexes]:
    """For each of these open ports, the mean and the most rays of the games that start there."""
    # On a sample, an open port may have only one outcome.
    useful = (exits != exits[0]).any(axis=0)
    useful[np.array(ports) - 1] = True
    # Their sum names a group, so none may be zero.
    keys = fingerprints(exits) + MIXER
    _, one_of, classes = np.unique(keys, return_index=True, return_inverse=True)
    # Weights slow the playouts down, so twins are merged only where they are many.
    if 3 * len(one_of) < 2 * len(exits):
        exits, keys = exits[one_of], keys[one_of]
        weights = np.bincount(classes, weights).astype(float)
    exits = renumbered(exits[:, useful])

    boards, sizes = np.tile(np.arange(len(exits)), len(ports)), np.full(len(ports), len(exits))
    chosen, rounds = useful.cumsum()[np.array(ports) - 1], []
    while len(sizes):
        check_time()
        going = chosen != TWINS
        masses = sizes if weights is None else np.add.reduceat(weights[boards], starts_of(sizes))
        boards, sizes, parents, _ = split(
            exits, boards[going.repeat(sizes)], sizes[going], chosen[going]
        )
        # Games that began at different ports soon fire each other's, and are the same from there.
        names = np.add.reduceat(keys[boards], starts_of(sizes))
        _, firsts, same_as = np.unique(names, return_index=True, return_inverse=True)
        kept = np.zeros(len(sizes), np.bool_)
        kept[firsts] = True
        boards, sizes = boards[kept.repeat(sizes)], sizes[kept]
        parts = (kept.cumsum() - 1)[firsts[same_as]]
        rounds.append((going, masses, np.flatnonzero(going)[parents], parts))
        chosen = entropy_ports(exits, boards, sizes, weights)

    totals, depths = np.zeros(0), np.zeros(0, np.intp)
    for going, masses, parents, parts in reversed(rounds):
        totals = going * masses + np.bincount(parents, totals[parts], len(going))
        depths, below = going.astype(np.intp), depths[parts]
        np.maximum.at(depths, parents, below + 1)
    return totals / rounds[0][1], depths


def starts_of(sizes: Indexes) -> Indexes:
    return np.cumsum(sizes, dtype=np.intp) - sizes


def renumbered(exits: Exits) -> Exits:
    """Each port's outcomes from 0 with no gaps, which makes for shorter tallies."""
    columns = np.ascontiguousarray(exits.T)
    for column in columns:
        column[:] = ((np.bincount(column) > 0).cumsum() - 1).take(column)
    return np.ascontiguousarray(columns.T)


def fingerprints(exits: Exits) -> NDArray[np.uint64]:
    """For each board, well mixed bits that only its twins share."""
    rows = np.zeros((len(exits), -(-exits.shape[1] // 8) * 8), np.uint8)
    rows[:, : exits.shape[1]] = exits
    keys = np.zeros(len(exits), np.uint64)
    for word in rows.view("<u8").T:
        keys += word
        for _ in range(2):
            keys ^= keys >> np.uint64(32)
            keys *= MIXER
    return keys


def sample_of(exits: Exits, weights: "Weights | None", size: int) -> Exits:
    """Each board as often as it is likely, and the same ones in whatever order they come."""
    order = fingerprints(exits).argsort(kind="stable")
    ends = (np.ones(len(order)) if weights is None else weights[order]).cumsum()
    sample: Exits = exits[order[ends.searchsorted((np.arange(size) + 0.5) * (ends[-1] / size))]]
    return sample
