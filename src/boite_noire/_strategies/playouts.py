"""Playouts: fire a port at every board, and let `entropy` finish each game."""

import numpy as np
from numpy.typing import NDArray

from boite_noire._base.time_limit import check_time
from boite_noire._deduction.candidates import Exits, Weights
from boite_noire._strategies.disorder import TWINS, entropy_ports
from boite_noire._strategies.replay import split


def playouts(exits: Exits, ports: list[int], weights: "Weights | None") -> NDArray[np.int16]:
    """`[i, board]`: the rays of the game that starts at `ports[i]`. All are played together."""
    rays = np.zeros((len(ports), len(exits)), np.int16)
    boards, sizes = np.tile(np.arange(len(exits)), len(ports)), np.full(len(ports), len(exits))
    firsts, chosen = np.arange(len(ports)), np.array(ports)
    while len(sizes):
        check_time()
        going = chosen != TWINS
        boards, sizes, firsts = boards[going.repeat(sizes)], sizes[going], firsts[going]
        rays.ravel()[(firsts * len(exits)).repeat(sizes) + boards] += 1
        boards, sizes, parents, _ = split(exits, boards, sizes, chosen[going])
        firsts, chosen = firsts[parents], entropy_ports(exits, boards, sizes, weights)
    return rays


def uneven(weights: Weights) -> "Weights | None":
    """None if every board is as likely, which makes for faster playouts."""
    return weights if weights.max() > 1 else None


def sample_of(exits: Exits, weights: Weights, size: int) -> Exits:
    """Each board as often as it is likely, and the same ones in whatever order they come."""
    scrambled = np.zeros(len(exits), np.uint64)
    for column in np.ascontiguousarray(exits.T):
        scrambled += column
        scrambled *= np.uint64(0x9E3779B97F4A7C15)
    order = scrambled.argsort()
    ends = weights[order].cumsum()
    sample: Exits = exits[order[ends.searchsorted((np.arange(size) + 0.5) * (ends[-1] / size))]]
    return sample
