"""The one function that Python calls."""

from boite_noire._optimize.kernels.build import build
from boite_noire._optimize.kernels.depth import fits
from boite_noire._optimize.kernels.improve import improve
from boite_noire._optimize.kernels.intrinsics import entry
from boite_noire._optimize.kernels.total import least_total
from boite_noire._optimize.kernels.work import work_at
from boite_noire._optimize.tasks import FIT, IMPROVE, PROVE


@entry
def perform(address: int, kind: int, size: int, depth: int, port: int, limit: int) -> int:
    """Do a task on `work.group`. See `Task` for the arguments."""
    work = work_at(address)
    if kind == PROVE:
        return least_total(work, work.group, size, depth, limit, port - 1)
    if kind == IMPROVE:
        return improve(work, work.group, size, depth, port - 1)
    if kind == FIT:
        return fits(work, work.group, size, depth, limit, port - 1)
    return build(work, work.group, size, depth, limit, port - 1, 0)
