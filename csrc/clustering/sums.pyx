"""Each item's sum of scores with each cluster, which local search and Gibbs sampling both read.

On dense scores the sums are a table, and a move updates two of its rows. Otherwise they are added
up from an item's edges when they are asked for, which is exact at any range of scores.
"""

cimport cython
from libc.string cimport memcpy, memset

from corefx._core.base.prefetch cimport prefetch
from corefx._core.clustering.graph cimport (
    AHEAD, MIN_PREFETCHED, Row, count_at, empty_slots, place_in_list
)
from corefx._core.engine.model.partition cimport NONE

import numpy as np


cdef extern from "clustering/table.h" nogil:
    void add_capped(double* sums, const float* scores, float floor, int count)
    void transfer_row(double* source_sums, double* target_sums, const float* scores, float floor,
                      int count)
    void raise_rivals(double* rival, const double* sums, const i32* labels, i32 cluster, int count)


@cython.final
cdef class ClusterSums:
    """Starts at `labels`, numbers up to the number of items, or with every item alone.

    A `cap` above 0 asks for the table. It must be far above any sum of positive scores.
    """

    def __init__(self, ScoreGraph graph not None, const i32[::1] labels=None, double cap=0):
        cdef i32 n_items = graph.n_items
        self.graph = graph
        self.partition = Partition(n_items)
        self.slots = empty_slots(graph.masses, 1)
        self.options = np.empty(n_items + 2, dtype=np.int32)
        self.gains = np.zeros(n_items + 10)
        self.listed = np.zeros(n_items + 2, dtype=np.int32)
        self.marked = np.zeros(n_items + 1, dtype=np.uint8)
        self.renamed = np.full(n_items + 1, NONE, dtype=np.int32)
        self.source_seen = np.zeros(graph.n_sources, dtype=np.int64)
        if labels is not None:
            self.place(labels)
        if cap > 0 and graph.dense:
            self.tabled = True
            self.cap = cap
            # Rows of clusters that are never used take no memory. An odd number of cache lines
            # a row spreads a column over the whole cache.
            self.table = np.empty((n_items + 1, 8 * ((n_items + 7) // 8 | 1)))
            self.rival = np.full(n_items, INFINITY)
            with nogil:
                self.fill_table()

    def place(self, const i32[::1] labels not None):
        """Go to `labels`, which obey the constraints."""
        cdef i32 item, n_items = self.graph.n_items
        if labels.shape[0] != n_items:
            raise ValueError("each item needs a label")
        for item in range(n_items):
            if not 0 <= labels[item] <= n_items:
                raise ValueError("labels must be numbers up to the number of items")
        cdef i32[::1] items = np.arange(n_items, dtype=np.int32)
        if n_items:
            with nogil:
                self.regroup(&items[0], &labels[0], n_items)

    def labels(self):
        return self.partition.labels()

    def score(self):
        return self.total()

    cdef void fill_table(self) noexcept nogil:
        cdef i32 index, item, n_items = self.graph.n_items
        for index in range(self.partition.n_clusters):
            memset(&self.table[self.partition.clusters[index], 0], 0, n_items * sizeof(double))
        for item in range(n_items):
            add_capped(&self.table[self.partition.label[item], 0], self.graph.row(item).scores,
                       <float>-self.cap, n_items)

    cdef void gather(self, const i32* items, i32 count, double inner, const i32* extras,
                     i32 n_extras) noexcept nogil:
        cdef bint whole = self.partition.size[self.partition.label[items[0]]] == count
        if self.tabled:
            self.read_table(items, count, inner)
        else:
            self.read_edges(items, count, extras, n_extras)
        if self.graph.constrained:
            self.apply_constraints(items, count)
        if whole:
            self.gains[0] = 0
        else:
            self.options[self.n_options] = self.partition.empty_cluster()
            self.gains[self.n_options] = 0
            self.n_options += 1

    cdef void read_table(self, const i32* items, i32 count, double inner) noexcept nogil:
        cdef i32 at, index, n_clusters = self.partition.n_clusters
        cdef i32 own = self.partition.label[items[0]], own_place = self.partition.place[own]
        cdef const i32* clusters = &self.partition.clusters[0]
        cdef const double* column = &self.table[0, items[0]]
        cdef i64 stride = self.table.shape[1]
        cdef i32* options = &self.options[0]
        cdef double* gains = &self.gains[0]
        memcpy(options, clusters, n_clusters * sizeof(i32))
        options[own_place] = options[0]
        options[0] = own
        for at in range(n_clusters):
            gains[at] = column[options[at] * stride]
        gains[0] -= 2 * inner
        if self.keeps_rivals:
            self.rival[items[0]] = highest_of(gains + 1, n_clusters - 1)
        for index in range(1, count):
            column = &self.table[0, items[index]]
            for at in range(n_clusters):
                gains[at] += column[options[at] * stride]
        self.n_options = n_clusters

    cdef void read_edges(self, const i32* items, i32 count, const i32* extras,
                         i32 n_extras) noexcept nogil:
        cdef const i32* label = &self.partition.label[0]
        cdef Slot* slots = &self.slots[0]
        cdef i32* options = &self.options[0]
        cdef i32* listed = &self.listed[0]
        cdef double* gains = &self.gains[0]
        cdef i32 at, index, cluster, n_options = 1
        cdef i64 edge, others, mass = 0
        cdef bint is_large = self.graph.n_items > MIN_PREFETCHED and not self.graph.dense
        cdef Row row
        # Those after the options may have been used as padding.
        memset(gains, 0, (self.n_options + 8) * sizeof(double))
        options[0] = label[items[0]]
        slots[options[0]].place = 0
        for index in range(count):
            self.marked[items[index]] = True
            mass += self.graph.masses[items[index]]
        for index in range(count):
            row = self.graph.row(items[index])
            for edge in range(row.length):
                if is_large:
                    prefetch(&label[row.others[edge + AHEAD]])
                    prefetch(&slots[label[row.others[edge + AHEAD // 2]]])
                if count > 1 and self.marked[row.others[edge]]:
                    continue
                cluster = label[row.others[edge]]
                at = place_in_list(cluster, &slots[cluster].place, options, &n_options)
                gains[at] += row.scores[edge]
                listed[at] += count_at(row, edge)
        for index in range(count):
            self.marked[items[index]] = False
        for index in range(n_extras):
            place_in_list(extras[index], &slots[extras[index]].place, options, &n_options)
        for at in range(n_options):
            others = slots[options[at]].mass - (mass if at == 0 else 0)
            gains[at] = self.graph.with_absent(gains[at], mass * others - listed[at])
            slots[options[at]].place = NONE
            listed[at] = 0
        self.n_options = n_options

    cdef void apply_constraints(self, const i32* items, i32 count) noexcept nogil:
        cdef i32 at, index
        cdef i64 room = self.graph.max_size
        cdef bint has_source = False
        for index in range(count):
            room -= self.graph.masses[items[index]]
            has_source |= (self.graph.n_sources > 0 and self.graph.source_starts[items[index]]
                           < self.graph.source_starts[items[index] + 1])
        self.mark_sources(items, count)
        for at in range(1, self.n_options):
            if self.slots[self.options[at]].mass > room or (
                    has_source and self.has_marked_source(self.options[at], NONE)):
                self.gains[at] = -INFINITY

    cdef void mark_sources(self, const i32* items, i32 count) noexcept nogil:
        cdef i32 index, item
        cdef i64 entry
        self.stamp += 1
        for index in range(count if self.graph.n_sources else 0):
            item = items[index]
            for entry in range(self.graph.source_starts[item], self.graph.source_starts[item + 1]):
                self.source_seen[self.graph.sources[entry]] = self.stamp

    cdef bint has_marked_source(self, i32 cluster, i32 skipped) noexcept nogil:
        cdef i32 item = self.partition.head[cluster]
        cdef i64 entry
        while item != NONE:
            for entry in range(self.graph.source_starts[item], self.graph.source_starts[item + 1]):
                if self.source_seen[self.graph.sources[entry]] == self.stamp and item != skipped:
                    return True
            item = self.partition.next[item]
        return False

    cdef bint fits(self, i32 item) noexcept nogil:
        cdef i32 cluster = self.partition.label[item]
        self.mark_sources(&item, 1)
        return self.slots[cluster].mass <= self.graph.max_size and not (
            self.graph.n_sources and self.has_marked_source(cluster, item))

    cdef void move(self, i32 item, i32 target) noexcept nogil:
        cdef const i32* label = &self.partition.label[0]
        cdef i32 source = label[item], n_items = self.graph.n_items
        if self.tabled and self.partition.size[target] == 0:
            memset(&self.table[target, 0], 0, n_items * sizeof(double))
        self.partition.begin(source, target)
        self.partition.take(item)
        self.partition.apply()
        self.slots[source].mass -= self.graph.masses[item]
        self.slots[target].mass += self.graph.masses[item]
        if not self.tabled:
            return
        self.n_moves += 1
        transfer_row(&self.table[source, 0], &self.table[target, 0], self.graph.row(item).scores,
                     <float>-self.cap, n_items)
        if self.keeps_rivals:
            raise_rivals(&self.rival[0], &self.table[target, 0], label, target, n_items)
            if self.partition.size[source]:
                raise_rivals(&self.rival[0], &self.table[source, 0], label, source, n_items)

    cdef void end_sweep(self) noexcept nogil:
        # A move raises every item's rival, and a rival saves reading a sum for each cluster.
        cdef bint pays = self.tabled and self.n_moves < self.partition.n_clusters
        if self.keeps_rivals and not pays:
            self.rival[:] = INFINITY
        self.keeps_rivals = pays
        self.n_moves = 0

    cdef void regroup(self, const i32* items, const i32* labels, i32 count) noexcept nogil:
        # The first item of each label keeps its cluster, unless another label has claimed that.
        cdef i32 index, cluster
        for index in range(count):
            cluster = self.partition.label[items[index]]
            if self.renamed[labels[index]] == NONE:
                self.renamed[labels[index]] = (
                    self.partition.empty_cluster() if self.marked[cluster] else cluster)
                self.marked[self.renamed[labels[index]]] = True
            if self.renamed[labels[index]] != cluster:
                self.move(items[index], self.renamed[labels[index]])
        for index in range(count):
            self.marked[self.partition.label[items[index]]] = False
            self.renamed[labels[index]] = NONE

    cdef double total(self) noexcept nogil:
        cdef const i32* label = &self.partition.label[0]
        cdef double twice = 0
        cdef i64 edge, mass, n_absent = 0
        cdef i32 item
        cdef Row row
        for item in range(self.graph.n_items):
            if self.tabled:
                twice += self.support(item)
                continue
            mass = self.graph.masses[item]
            n_absent += mass * (self.slots[label[item]].mass - mass)
            row = self.graph.row(item)
            for edge in range(row.length):
                if label[row.others[edge]] == label[item]:
                    twice += row.scores[edge]
                    n_absent -= count_at(row, edge)
        return self.graph.with_absent(twice, n_absent) / 2


cdef inline double highest_of(const double* values, i32 count) noexcept nogil:
    # In four chains, which the processor can overlap.
    cdef double a = -INFINITY, b = -INFINITY, c = -INFINITY, d = -INFINITY
    cdef i32 at = 0
    while at + 4 <= count:
        a = max(a, values[at])
        b = max(b, values[at + 1])
        c = max(c, values[at + 2])
        d = max(d, values[at + 3])
        at += 4
    while at < count:
        a = max(a, values[at])
        at += 1
    return max(max(a, b), max(c, d))


def allowed_labels(ScoreGraph graph not None, const i32[::1] labels not None):
    """The `labels`, numbers below the number of items, but for items that would break a constraint.

    Those, which could not join the earlier items of their cluster, are alone.
    """
    if labels.shape[0] != graph.n_items or not (
            0 <= np.min(labels, initial=0) <= np.max(labels, initial=0) < max(graph.n_items, 1)):
        raise ValueError("each item needs a label below the number of items")
    cdef ClusterSums sums = ClusterSums(graph)
    cdef i32[::1] first = np.full(graph.n_items, NONE, dtype=np.int32)
    cdef i32 item, at, target
    with nogil:
        for item in range(graph.n_items):
            target = first[labels[item]]
            if target == NONE:
                first[labels[item]] = item
                continue
            sums.gather(&item, 1, 0, &target, 1)
            for at in range(sums.n_options):
                if sums.options[at] == target and sums.gains[at] > -INFINITY:
                    sums.move(item, target)
    return sums.labels()
