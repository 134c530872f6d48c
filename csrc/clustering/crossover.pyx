"""Partition crossover: the regions in which two partitions differ, and can be exchanged.

A region is a class of the partitions' join, so it is made of whole clusters in both. Scores and
constraints are sums over clusters, so each region can be exchanged without regard to the others,
and the join is the same afterwards.
"""

cimport cython

from corefx._core.base.types cimport i64
from corefx._core.clustering.graph cimport Row, count_at
from corefx._core.engine.model.partition cimport NONE

import numpy as np

cdef enum:
    QUEUED = 1
    LISTED_IN_ONE = 2
    LISTED_IN_OTHER = 4


@cython.final
cdef class Regions:
    """Room for the regions of two partitions of `n_items` items."""

    def __init__(self, i32 n_items):
        self.items = np.empty(n_items + 1, dtype=np.int32)
        self.starts = np.zeros(n_items + 1, dtype=np.int32)
        self.gains = np.empty(n_items)
        self.labels = np.empty((2, n_items), dtype=np.int32)
        self.seen = np.empty(n_items, dtype=np.uint8)

    cdef void find(self, ClusterSums one, ClusterSums other) noexcept nogil:
        cdef i32 first, index, start, end
        self.seen[:] = 0
        self.count = 0
        for first in range(one.graph.n_items):
            if self.seen[first]:
                continue
            start = self.starts[self.count]
            end = self.list_cluster(one, first, LISTED_IN_ONE, start)
            index = start
            while index < end:
                end = self.list_cluster(one, self.items[index], LISTED_IN_ONE, end)
                end = self.list_cluster(other, self.items[index], LISTED_IN_OTHER, end)
                index += 1
            if (one.partition.size[one.partition.label[first]] == end - start
                    == other.partition.size[other.partition.label[first]]):
                continue
            self.gains[self.count] = advantage(one, other, &self.items[start], end - start)
            self.count += 1
            self.starts[self.count] = end

    cdef i32 list_cluster(self, ClusterSums sums, i32 item, u8 flag, i32 end) noexcept nogil:
        if self.seen[item] & flag:
            return end
        item = sums.partition.head[sums.partition.label[item]]
        while item != NONE:
            self.items[end] = item
            end += not self.seen[item]
            self.seen[item] |= flag | QUEUED
            item = sums.partition.next[item]
        return end

    cdef void exchange(self, ClusterSums one, ClusterSums other, i32 region) noexcept nogil:
        cdef const i32* items = &self.items[self.starts[region]]
        cdef i32 index, count = self.starts[region + 1] - self.starts[region]
        for index in range(count):
            self.labels[0, index] = one.partition.label[items[index]]
            self.labels[1, index] = other.partition.label[items[index]]
        one.regroup(items, &self.labels[1, 0], count)
        other.regroup(items, &self.labels[0, 0], count)


cdef double advantage(ClusterSums one, ClusterSums other, const i32* items,
                      i32 count) noexcept nogil:
    # Pairs on which the two agree are skipped, so that a huge score cannot hide the difference.
    cdef const i32* before = &one.partition.label[0]
    cdef const i32* after = &other.partition.label[0]
    cdef double twice = 0
    cdef i64 edge, n_absent = 0
    cdef i32 index, item, change
    cdef Row row
    for index in range(count):
        item = items[index]
        if one.tabled and other.tabled:
            twice += other.support(item) - one.support(item)
            continue
        n_absent += <i64>one.graph.masses[item] * (
            other.slots[after[item]].mass - one.slots[before[item]].mass)
        row = one.graph.row(item)
        for edge in range(row.length):
            change = ((after[row.others[edge]] == after[item])
                      - (before[row.others[edge]] == before[item]))
            if change:
                twice += change * <double>row.scores[edge]
                n_absent -= change * count_at(row, edge)
    return one.graph.with_absent(twice, n_absent) / 2


def keep_better(ClusterSums best not None, ClusterSums trial not None):
    """Move into `best` the regions in which `trial` scores higher, and return how many."""
    if best.graph is not trial.graph:
        raise ValueError("the partitions must be of one graph")
    cdef Regions regions = Regions(best.graph.n_items)
    cdef i32 region, taken = 0
    with nogil:
        regions.find(best, trial)
        for region in range(regions.count):
            if regions.gains[region] > 0:
                regions.exchange(best, trial, region)
                taken += 1
    return taken
