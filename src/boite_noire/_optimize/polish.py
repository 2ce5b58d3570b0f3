"""Keep the top of a tree, and solve the small groups below it exactly."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boite_noire._optimize.classes import Classes
from boite_noire._optimize.dispatch import Dispatcher
from boite_noire._optimize.tasks import BUILD, CodedShots, Result, Task, below


def polished(preorder: bytes, classes: Classes, most_boards: int, dispatcher: Dispatcher) -> Result:
    nodes = np.frombuffer(preorder, np.uint8).reshape(-1, 3)

    def pieces(subtree: NDArray[np.uint8], path: CodedShots) -> Iterator[Result | Task]:
        """In preorder: each ray that stays, with its boards, and a task for each small group."""
        boards = int(classes.weight[classes.fitting(path)].sum())
        if boards <= most_boards:
            yield Task(BUILD, path, 0)
            return
        yield Result(boards, 0, subtree[0].tobytes())
        starts = np.flatnonzero(subtree[:, 0] == len(path) + 1)
        for child in np.split(subtree, starts)[1:]:
            yield from pieces(child, (*path, (int(subtree[0, 2]), int(child[0, 1]))))

    found = list(pieces(nodes, ()))
    tasks = [piece for piece in found if isinstance(piece, Task)]
    built = dict(zip(tasks, dispatcher.results(tasks), strict=True))
    parts = [below(p.path, built[p]) if isinstance(p, Task) else p for p in found]
    return Result(sum(part.value for part in parts), 0, b"".join(part.tree for part in parts))
