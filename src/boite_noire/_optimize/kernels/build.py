"""Write down the tree behind a total, keeping within a number of rays if asked to."""

from boite_noire._optimize.kernels.depth import fits
from boite_noire._optimize.kernels.groups import split, survey, take_part, tally_at, weight_of
from boite_noire._optimize.kernels.improve import improve, rank
from boite_noire._optimize.kernels.intrinsics import Ints, compiled, local_ints
from boite_noire._optimize.kernels.total import least_total
from boite_noire._optimize.kernels.vectors import as_int64
from boite_noire._optimize.kernels.work import ANY_PORT, Work
from boite_noire._optimize.tasks import INFINITE


@compiled
def allowed(work: Work, group: Ints, size: int, depth: int, rays: int, port: int) -> bool:
    # No tree fires a port twice, or a ray that sets no class apart.
    return rays >= min(size - 1, work.ports - depth) or fits(work, group, size, depth, rays, port)


@compiled
def best_port(work: Work, group: Ints, size: int, depth: int, rays: int) -> int:
    """The cheapest port after which `rays` rays in all are enough, or ANY_PORT if none is found.

    Ties go to the most promising port, so the tree does not depend on what the cache holds.
    """
    order, others = local_ints(), local_ints()
    if size > work.exact_up_to:
        improve(work, group, size, depth, ANY_PORT)
        port = work.choice
        if allowed(work, group, size, depth, rays, port):
            return port
        for k in range(rank(work, group, size, depth, work.ports, order, others)):
            if allowed(work, group, size, depth, rays, order[k]):
                return order[k]
        return ANY_PORT

    count = survey(work, group, size, tally_at(work, depth), order, others)
    if others[order[0]] == 1:
        return order[0]
    least = least_total(work, group, size, depth, INFINITE, ANY_PORT)
    choice = ANY_PORT
    for best in (least + 1, INFINITE):
        for k in range(count):
            total = least_total(work, group, size, depth, best, order[k])
            if total < best and allowed(work, group, size, depth, rays, order[k]):
                best, choice = total, order[k]
                if total == least:
                    break
        if choice != ANY_PORT:
            break
    return choice


@compiled
def build(
    work: Work, group: Ints, size: int, depth: int, rays: int, only: int, outcome: int
) -> int:
    """Append the tree to `work.tree` in preorder, and return its total, or else INFINITE.

    A node is three bytes: its depth, the outcome that leads to it, and its port from 1.
    """
    if work.stop[0]:
        return INFINITE
    port = best_port(work, group, size, depth, rays) if only == ANY_PORT else only
    if work.stop[0] or port == ANY_PORT:
        return INFINITE
    if only != ANY_PORT and not allowed(work, group, size, depth, rays, port):
        return INFINITE
    at = 3 * work.nodes
    work.tree[at], work.tree[at + 1], work.tree[at + 2] = depth, outcome, port + 1
    work.nodes += 1

    parts, start = local_ints(), local_ints()
    for reached in range(work.ports + 1):
        parts[reached] = 0
    for i in range(size):
        parts[work.rows[group[i] * work.width + port]] += 1
    split(work, group, size, port, parts, start)
    total = weight_of(work, group, size)
    for reached in range(work.ports + 1):
        if parts[reached] > 1:
            part = take_part(work, group, size, start[reached], parts[reached])
            total += build(
                work,
                part,
                as_int64(parts[reached]),
                depth + 1,
                rays - 1,
                as_int64(ANY_PORT),
                reached,
            )
            if total >= INFINITE:
                return INFINITE
    return total
