"""Adaptive split-merge for a model with best-link factors, with sparse affinities.

`odds` holds the exponential of an affinity for each pair of the graph, and `new_odds` one for each
item's starting a cluster. All stay within [1 / MAX_ODDS, MAX_ODDS], so no move is ruled out.
"""

cimport cython
from libc.math cimport exp

from corefx._core.base.rng cimport Rng, next_uniform
from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.linear cimport BestLinks
from corefx._core.engine.model.pairs cimport PairGraph
from corefx._core.engine.model.partition cimport NONE, ChangedPairs, Partition
from corefx._core.engine.search.proposers cimport Proposer

import numpy as np

cdef double AFFINITY_LIMIT = 30
cdef double MAX_ODDS = exp(AFFINITY_LIMIT)


cdef inline float clamped(double odds) noexcept nogil:
    return <float>min(max(odds, 1 / MAX_ODDS), MAX_ODDS)


@cython.final
cdef class AdaptiveLinks(Proposer):
    """Takes the items in turn. Each keeps its link or draws another, in proportion to their odds.

    It takes along all that link to it. So a cluster's first item merges it with another, and any
    other item splits its cluster at its link, and may merge the part at once. Affinities start at
    the pair scores over `scale`. Those across a move fall by `rate` if the model dislikes it, and
    else rise by the gain over `scale`, up to `rate`. It has no exact ratio.
    """

    cdef BestLinks links
    cdef PairGraph graph
    cdef ChangedPairs changed
    cdef float[::1] odds, new_odds
    cdef double scale, rate
    cdef i32 item

    def __init__(self, BestLinks links not None, double scale, double rate):
        self.n_items = links.n_items
        self.adapts = True
        self.links = links
        self.graph = links.graph
        self.changed = links.changed
        self.scale = scale
        self.rate = min(rate, AFFINITY_LIMIT)
        self.item = NONE
        affinities = np.nan_to_num(np.asarray(links.pair_scores, dtype=np.float64) / scale)
        self.odds = np.exp(affinities.clip(-AFFINITY_LIMIT, AFFINITY_LIMIT)).astype(np.float32)
        self.new_odds = np.ones(self.n_items, dtype=np.float32)

    def affinity(self):
        matrix = self.graph.as_matrix(np.log(self.odds))
        return np.where(matrix > -np.inf, matrix, np.nan)

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        self.item = self.item + 1 if self.item + 1 < self.n_items else 0
        cdef i32 target = self.draw_target(partition, next_uniform(rng))
        if target == NONE:
            return 0
        if self.links.stage_branch(partition, self.item, target):
            return 1
        # The branch is too large, or it is all of the cluster and has nowhere to go.
        if partition.size[target] == 0:
            self.new_odds[self.item] = clamped(self.new_odds[self.item] * exp(-self.rate))
        elif self.links.link[self.item] == NONE:
            partition.stage_merge(partition.label[self.item], target)
            return 1
        return 0

    cdef inline i32 draw_target(self, Partition partition, double uniform) noexcept nogil:
        # The cluster that the item would go to, or NONE if it stays.
        cdef i32 item = self.item, source = partition.label[item], target = NONE, label
        cdef i64 pair, link = self.links.link[item]
        cdef double staying = 1 if link == NONE else self.odds[link]
        cdef double leaving = self.new_odds[item] if partition.size[source] > 1 else 0
        cdef double joining = 0
        for pair in range(self.graph.starts[item], self.graph.starts[item + 1]):
            if partition.label[self.graph.first_of(pair, item)] != source:
                joining += self.odds[pair]
        cdef double draw = uniform * (leaving + joining + staying)
        if draw < leaving:
            return partition.empty_cluster()
        draw -= leaving
        if draw >= joining:
            return NONE
        for pair in range(self.graph.starts[item], self.graph.starts[item + 1]):
            label = partition.label[self.graph.first_of(pair, item)]
            if label != source and draw >= 0:
                target = label
                draw -= self.odds[pair]
        return target

    cdef int observe(self, Partition partition, double delta) except -1 nogil:
        cdef double factor = exp(min(delta / self.scale, self.rate) if delta >= 0 else -self.rate)
        cdef i64 index, pair
        if partition.opens_target():
            self.new_odds[self.item] = clamped(self.new_odds[self.item] * factor)
            return 0
        self.changed.find(partition)
        for index in range(self.changed.n_joined):
            pair = self.changed.pairs[index].number
            self.odds[pair] = clamped(self.odds[pair] * factor)
        return 0
