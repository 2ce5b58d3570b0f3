"""One run of `optimize`. The search has its own thread, so the caller can watch it and stop it."""

import threading
from dataclasses import replace

from boite_noire._optimize.checkpoint import Checkpoint
from boite_noire._optimize.classes import classes_of
from boite_noire._optimize.cluster import cluster
from boite_noire._optimize.dispatch import Dispatcher, Job, threads
from boite_noire._optimize.earlier import Earlier
from boite_noire._optimize.mean import MeanSearch
from boite_noire._optimize.options import SearchOptions
from boite_noire._optimize.search import FalseRecordError, Search
from boite_noire._optimize.tasks import StoppedError
from boite_noire._optimize.worst import WorstSearch
from boite_noire._proof.record import ProofRecord
from boite_noire._strategies.replay import compacted
from boite_noire._strategies.tree import RatedTree, Tree


class Run(threading.Thread):
    def __init__(self, order: SearchOptions, earlier: Earlier) -> None:
        super().__init__(daemon=True)
        self.order, self.earlier = order, earlier
        self.checkpoint = Checkpoint(order.checkpoint, order.box, order.objective)
        self.search: Search | None = None
        self.error: BaseException | None = None
        self.stopping, self.over = threading.Event(), threading.Event()

    def run(self) -> None:
        order = self.order
        job = Job.of(order.box, order.cache_cap)
        workers = cluster(job, order.scheduler) if order.scheduler else threads(job, order.jobs)
        try:
            with workers as pool:
                dispatcher = Dispatcher(job, pool, self.checkpoint, self.stopping)
                kind = MeanSearch if order.objective == "mean" else WorstSearch
                self.search = kind(order.box, classes_of(order.box), dispatcher)
                try:
                    self.search.run(self.earlier, order.stages, prove=order.prove)
                    if order.polish:
                        self.search.polish(order.polish)
                finally:
                    self.checkpoint.save(now=True)
        except StoppedError:
            pass
        except BaseException as error:
            self.error = error
        finally:
            self.over.set()

    def outcome(self) -> tuple[RatedTree, ProofRecord] | None:
        """The best strategy so far, and the record of its lower bound."""
        if self.search is None or (held := self.search.held) is None:
            return None
        (bound, record), order, earlier = self.search.proof, self.order, self.earlier.plan
        tree, figures = Tree.from_preorder(held.preorder), (held.total_rays, held.worst, bound)
        plan = RatedTree(order.box, order.objective, tree, False, *figures)
        if earlier and earlier.compact and held is self.search.earlier_tree:
            plan = replace(plan, tree=earlier.tree, compact=True)
        false = bound > plan.reached or isinstance(self.error, FalseRecordError)
        return None if false else (plan, record)

    def trusted_claims(self) -> int:
        """A claim that this run has raised was proven here."""
        search = self.search
        return len(search.taken_up.intersection(search.proof.record.claims)) if search else 0

    def compacted(self, plan: RatedTree) -> RatedTree:
        exits = classes_of(plan.box).exits(plan.box)
        return replace(plan, tree=compacted(exits, plan.tree), compact=True)
