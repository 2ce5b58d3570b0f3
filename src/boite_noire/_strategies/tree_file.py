"""Strategy files. `docs/proofs.md` gives the layout."""

import hashlib
import json
import lzma
import re
from pathlib import Path
from typing import Any

import numpy as np

from boite_noire._base.errors import InputError, bad_input
from boite_noire._box.box import Box
from boite_noire._box.grid import whole
from boite_noire._formats.files import located, read_up_to, reason
from boite_noire._strategies.tree import RatedTree, Tree

FORMAT = 1
MAGIC = re.compile(rb"boite-noire strategy (\d{1,9})\n")
OBJECTIVES = "mean", "worst"
MOST_NODES = 100_000_000
DIGEST_BYTES = 32


def file_name_for(box: Box, objective: str) -> str:
    """What `optimize` writes by default, and so the name that a tree ships under."""
    return f"{box.rules.name}-{box.grid}-{box.balls}-{objective}.tree"


def header_of(plan: RatedTree) -> dict[str, object]:
    return {
        "rules": plan.box.rules.name,
        "size": plan.box.size,
        "balls": plan.box.balls,
        "objective": plan.objective,
        "total_rays": plan.total_rays,
        "worst": plan.worst,
        "lower_bound": plan.lower_bound,
        "proven": plan.proven,
        "compact": plan.compact,
        "nodes": len(plan.tree),
    }


def encode_plan(plan: RatedTree) -> bytes:
    tree = plan.tree
    nodes = tree.port.tobytes() + tree.outcome.tobytes() + tree.children.tobytes()
    data = f"boite-noire strategy {FORMAT}\n{json.dumps(header_of(plan))}\n".encode()
    # A high preset would delay a large tree for seconds after Ctrl-C.
    data += lzma.compress(nodes, preset=6 if len(tree) < 1_500_000 else 0)
    return data + hashlib.sha256(data).digest()


def read_plan(path: str | Path) -> RatedTree:
    try:
        with Path(path).open("rb") as file:
            data = file.read(64)
            if MAGIC.match(data):
                data += read_up_to(file, 3 * MOST_NODES)
    except OSError as error:
        raise bad_input("unreadable", file=path, reason=reason(error)) from None
    with located(path):
        return decode_plan(data)


def decode_plan(data: bytes) -> RatedTree:
    if not (magic := MAGIC.match(data)):
        raise bad_input("plan_kind")
    if int(magic[1]) != FORMAT:
        raise bad_input("format", version=int(magic[1]), known=FORMAT)
    if hashlib.sha256(data[:-DIGEST_BYTES]).digest() != data[-DIGEST_BYTES:]:
        raise bad_input("plan_damaged")
    header, _, packed = data[magic.end() : -DIGEST_BYTES].partition(b"\n")
    try:
        return plan_from(json.loads(header), packed)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError, lzma.LZMAError):
        raise bad_input("plan_invalid") from None


def plan_from(header: Any, packed: bytes) -> RatedTree:
    box = Box.of(header["rules"], header["size"], whole(header["balls"]))
    box.require_searchable()
    count = whole(header["nodes"])
    if not 0 <= count < min(box.boards, MOST_NODES):
        raise ValueError(count)
    nodes = lzma.LZMADecompressor(memlimit=10**9).decompress(packed, max_length=3 * count + 1)
    tree = Tree(*np.frombuffer(nodes, np.uint8).reshape(3, count))
    figures = (whole(header[name]) for name in ("total_rays", "worst", "lower_bound"))
    plan = RatedTree(box, header["objective"], tree, header["compact"] is True, *figures)
    if plan.objective not in OBJECTIVES or header["proven"] != plan.proven:
        raise ValueError(header)
    if plan.lower_bound > plan.reached or not is_well_formed(tree, box):
        raise ValueError(header)
    return plan


def is_well_formed(tree: Tree, box: Box) -> bool:
    if not len(tree):
        return True
    if tree.children.sum() != len(tree) - 1:
        return False
    # The outcomes must rise, except where one node's children end and the next one's begin.
    in_order = np.ones(len(tree) + 1, np.bool_)
    in_order[1:-1] = tree.outcome[1:] > tree.outcome[:-1]
    in_order[1] = in_order[tree.ends] = True
    # Each node must be the child of one that comes before it.
    reached = tree.ends[:-1] > np.arange(1, len(tree), dtype=np.int32)
    last = box.grid.ports[-1]
    return bool(
        in_order.all()
        and reached.all()
        and 1 <= tree.port.min() <= tree.port.max() <= last
        and tree.outcome.max() <= last
    )
