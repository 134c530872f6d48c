"""Single flips on dense pair scores, in one loop."""

cimport cython
from libc.string cimport memset

from corefx._core.base.rng cimport Rng, next_below
from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.partition cimport NONE
from corefx._core.engine.search.proposers cimport SingleFlip
from corefx._core.engine.search.sampler cimport Walk, accepts

import numpy as np


cdef extern from * nogil:
    """
    #include "base/vectorized.h"
    VECTORIZED static void add_row(double *sums, const float *row, int count) {
        for (int index = 0; index < count; index++) sums[index] += row[index];
    }
    """
    void add_row(double* sums, const float* row, int count)

cdef enum:
    # Beyond this the table of pulls would not stay in the cache.
    MOST_TABLED = 1024
    # Filling this many cells of the table costs as much as adding up one pull from its list.
    CELLS_PER_PULL = 128


@cython.final
cdef class FlipWalk(Walk):
    """The very walk that `SingleFlip` takes on a `DensePairSum`.

    Such a step is so cheap that staging the moves that are then rejected would be much of it, and
    going through the two clusters' lists would be most of the rest. So once a cluster has stood
    still for long enough to repay it, its pull on every item goes into a table.
    """

    cdef const float[:, ::1] scores
    cdef double[:, ::1] pulls   # by cluster, then item
    cdef i64[::1] waits         # the pulls until a cluster's row is filled; 0 once it is
    cdef i64 wait

    def __init__(self, factor, seed):
        super().__init__(factor, SingleFlip(), seed)
        cdef i32 n_items = factor.n_items
        self.scores = factor.scores
        self.pulls = np.empty((n_items * (n_items <= MOST_TABLED), n_items))
        self.wait = 1 + n_items // CELLS_PER_PULL if n_items <= MOST_TABLED else 2**62
        self.waits = np.full(n_items, self.wait, dtype=np.int64)

    cdef int run(self, i64 steps) except -1 nogil:
        cdef Rng rng = self.rng
        cdef double delta, temperature = self.temperature, cooling = self.cooling
        cdef i32 item, source, target, choices, kind
        cdef i64 step, first = self.steps, merges = 0, splits = 0
        for step in range(first + 1, first + steps + 1):
            item = next_below(&rng, self.partition.n_items)
            source = self.partition.label[item]
            kind = self.partition.size[source] == 1
            merges += kind
            choices = self.partition.n_clusters - kind
            target = self.partition.clusters[next_below(&rng, choices)]
            if target == source:
                target = self.partition.clusters[choices]
                splits += not kind
                kind = kind or 2
            delta = self.pull(item, target) - self.pull(item, source)
            if accepts(delta, temperature, &rng):
                self.accepted[kind] += 1
                self.steps = step
                self.partition.begin(source, target)
                self.partition.take(item)
                self.commit(delta)
            temperature *= cooling
        self.proposed[0] += steps - merges - splits
        self.proposed[1] += merges
        self.proposed[2] += splits
        self.rng, self.temperature, self.steps = rng, temperature, first + steps
        return 0

    cdef inline double pull(self, i32 item, i32 cluster) noexcept nogil:
        if self.waits[cluster] == 0:
            return self.pulls[cluster, item]
        cdef double total = 0
        cdef i32 other = self.partition.head[cluster]
        while other != NONE:
            total += self.scores[item, other]
            other = self.partition.next[other]
        self.waits[cluster] -= 1
        if self.waits[cluster] == 0:
            self.fill_row(cluster)
        return total

    cdef void fill_row(self, i32 cluster) noexcept nogil:
        # Afresh and in the list's order, so that the table holds the same bits.
        cdef i32 other = self.partition.head[cluster], n_items = self.partition.n_items
        memset(&self.pulls[cluster, 0], 0, n_items * sizeof(double))
        while other != NONE:
            add_row(&self.pulls[cluster, 0], &self.scores[other, 0], n_items)
            other = self.partition.next[other]

    cdef void commit(self, double delta) noexcept nogil:
        self.waits[self.partition.move.source] = self.waits[self.partition.move.target] = self.wait
        Walk.commit(self, delta)
