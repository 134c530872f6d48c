"""Plain pair scores and constraints as something for a walk to go over."""

from functools import reduce
from operator import add

import numpy as np

from corefx._core.clustering.connected import Connected
from corefx._core.engine.model.factors import (
    AbsentPairs,
    DensePairSum,
    Factor,
    Mass,
    OnePerSource,
    Priced,
    SparsePairSum,
)
from corefx._core.engine.model.linear import greedy_labels
from corefx._core.engine.model.pairs import PairGraph
from corefx._core.engine.search.affinity import graph_guide, matrix_guide
from corefx._core.engine.search.guided import Guided
from corefx.base.arrays import Floats, Ints, as_ints
from corefx.clustering.inputs import Csr
from corefx.clustering.instance import Instance
from corefx.engine.search import BLIND_SHARE, Search, dwell

NO_LIMIT = 2**62


def pair_graph(pairs: Csr) -> PairGraph:
    return PairGraph(pairs.shape[0], pairs.indptr.astype(np.int64), as_ints(pairs.indices))


class ScoreLandscape:
    """The sum of pair scores within clusters, under constraints. Walks can share it."""

    links = None

    def __init__(self, instance: Instance) -> None:
        self.instance, self.n_items = instance, instance.n_items
        if not instance.dense:
            self.graph = pair_graph(instance.scores)
            self.by_slot = self.graph.by_slot(instance.scores.data)

    def factor(self) -> Factor:
        # Constraints come first, as a forbidden move then needs no score.
        terms = [*self._constraints(), *self._scores()]
        if self.instance.connected:
            terms.append(Connected(self.instance.graph()))
        return reduce(add, terms)

    def _constraints(self) -> list[Factor]:
        instance = self.instance
        terms: list[Factor] = []
        if instance.max_size is not None:
            terms.append(Mass(instance.masses, 0, instance.max_size))
        if (sources := instance.sources) is not None:
            starts = sources.indptr.astype(np.int64)
            terms.append(OnePerSource(starts, as_ints(sources.indices), sources.shape[1]))
        if instance.forbidden is not None:
            ones = np.ones(2 * instance.forbidden.nnz, dtype=np.float32)
            terms.append(Priced(SparsePairSum(pair_graph(instance.forbidden), ones), -np.inf))
        return terms

    def _scores(self) -> list[Factor]:
        instance = self.instance
        if instance.dense:
            return [DensePairSum(instance.scores)]
        present = SparsePairSum(self.graph, self.by_slot)
        if instance.absent == 0:
            return [present]
        # Absent pairs are counted, as all pairs less those present, so that even an enormous
        # price takes no precision from the scores.
        if instance.counts is None:
            return [Priced(AbsentPairs(self.graph), instance.absent), present]
        less = self.graph.by_slot(-instance.counts.data.astype(np.float32))
        absent = Mass(instance.masses, 1, NO_LIMIT) + SparsePairSum(self.graph, less)
        return [Priced(absent, instance.absent), present]

    def guided(self, search: Search) -> Guided:
        absent = self.instance.absent
        if self.instance.dense:
            return Guided(matrix_guide(self.instance.scores, search.guide_scale), None, BLIND_SHARE)
        may_leave = absent > -np.inf and not self.instance.connected
        leaves_edges = may_leave if search.exact else absent > 0
        guide = graph_guide(self.graph, self.by_slot, search.guide_scale)
        return Guided(guide, None, BLIND_SHARE if leaves_edges else 0, dwell(self.n_items))

    def pair_scores(self) -> Floats | Csr:
        """The symmetric scores: read-only if dense, and else a copy. Forbidden pairs score -inf."""
        instance = self.instance
        if instance.dense:
            view: Floats = instance.scores.view()
            view.flags.writeable = False
            return view
        from scipy.sparse import coo_array

        halves = [instance.scores.tocoo()]
        if instance.forbidden is not None:
            halves.append(instance.forbidden.astype(np.float32).tocoo() * -np.inf)
        rows = np.concatenate([ends for half in halves for ends in (half.row, half.col)])
        columns = np.concatenate([ends for half in halves for ends in (half.col, half.row)])
        values = np.concatenate([np.tile(half.data, 2) for half in halves])
        return coo_array((values, (rows, columns)), shape=instance.scores.shape).tocsr()

    def greedy_labels(self) -> Ints:
        scores, alone = self.instance.scores, np.zeros(self.n_items, dtype=np.float32)
        if self.instance.dense:
            below = scores[np.tril_indices(self.n_items, -1)]
            return greedy_labels(PairGraph(self.n_items), below, alone)
        return greedy_labels(self.graph, scores.data, alone)
