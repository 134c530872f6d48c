"""Hard constraints on whole clusters. They also see pairs that a sparse graph leaves out."""

cimport cython
from libc.math cimport INFINITY

from corefx._core.base.types cimport i32
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.partition cimport NONE, Partition

import numpy as np


@cython.final
cdef class OneValue(Factor):
    """Forbids a cluster two different known values in any column of `values` (items, columns).

    0 is unknown. Each cluster counts its items with a known value, which is then the same for all.
    """

    cdef const i32[:, ::1] values
    cdef i32[:, ::1] held, counts   # by cluster and column; `held` is stale where the count is 0

    def __init__(self, const i32[:, ::1] values not None):
        cdef Py_ssize_t item, column
        self.n_items = <i32>values.shape[0]
        self.values = values
        self.held = np.empty((values.shape[0], values.shape[1]), dtype=np.int32)
        self.counts = np.empty((values.shape[0], values.shape[1]), dtype=np.int32)
        with nogil:
            for item in range(values.shape[0]):
                for column in range(values.shape[1]):
                    self.held[item, column] = values[item, column]
                    self.counts[item, column] = values[item, column] != 0

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef i32 index, column, value, target = partition.move.target
        for index in range(partition.move.count):
            for column in range(self.values.shape[1]):
                value = self.values[partition.moved[index], column]
                if value and self.counts[target, column] and self.held[target, column] != value:
                    return -INFINITY
        return 0

    cdef void accept(self, Partition partition) noexcept nogil:
        cdef i32 index, column, value
        for index in range(partition.move.count):
            for column in range(self.values.shape[1]):
                value = self.values[partition.moved[index], column]
                if value:
                    self.counts[partition.move.source, column] -= 1
                    self.counts[partition.move.target, column] += 1
                    self.held[partition.move.target, column] = value


@cython.final
cdef class CannotLink(Factor):
    """Forbids a cluster to hold both items of any row of `pairs`, which the caller has checked."""

    cdef const i32[:, ::1] pairs
    # Each item's ends of pairs, as a linked list. End 2 * row + side names the item at that side.
    cdef i32[::1] first_end, next_end

    def __init__(self, i32 n_items, const i32[:, ::1] pairs not None):
        cdef i32 end, item
        self.n_items = n_items
        self.pairs = pairs
        self.first_end = np.empty(n_items, dtype=np.int32)
        self.next_end = np.empty(2 * pairs.shape[0], dtype=np.int32)
        self.first_end[:] = NONE
        for end in range(2 * pairs.shape[0]):
            item = pairs[end >> 1, end & 1]
            self.next_end[end] = self.first_end[item]
            self.first_end[item] = end

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef i32 index, end
        for index in range(partition.move.count):
            end = self.first_end[partition.moved[index]]
            while end != NONE:
                if partition.label[self.pairs[end >> 1, ~end & 1]] == partition.move.target:
                    return -INFINITY
                end = self.next_end[end]
        return 0


@cython.final
cdef class SharedValue(Factor):
    """Forbids a cluster unless the sets of its items have a value in common.

    `sets` has a row for each item, padded with 0. An empty set allows any value. Each cluster
    keeps the intersection of its items' sets, which a move out of it has to work out again.
    """

    cdef const i32[:, :] sets
    cdef i32[:, ::1] common     # by cluster; the last row is for the staged move's target

    def __init__(self, const i32[:, :] sets not None):
        cdef Py_ssize_t item, place
        self.n_items = <i32>sets.shape[0]
        self.sets = sets
        self.common = np.empty((sets.shape[0] + 1, sets.shape[1]), dtype=np.int32)
        for item in range(sets.shape[0]):
            for place in range(sets.shape[1]):
                self.common[item, place] = sets[item, place]

    cdef double delta(self, Partition partition) noexcept nogil:
        cdef i32 index
        self.copy_row(partition.move.target, self.n_items)
        for index in range(partition.move.count):
            if not self.narrow(self.n_items, partition.moved[index]):
                return -INFINITY
        return 0

    cdef void accept(self, Partition partition) noexcept nogil:
        cdef i32 place, source = partition.move.source, item = partition.head[source]
        self.copy_row(self.n_items, partition.move.target)
        for place in range(self.sets.shape[1]):
            self.common[source, place] = 0
        while item != NONE:
            if partition.after[item] == source:
                self.narrow(source, item)
            item = partition.next[item]

    cdef inline void copy_row(self, i32 origin, i32 destination) noexcept nogil:
        cdef i32 place
        for place in range(self.sets.shape[1]):
            self.common[destination, place] = self.common[origin, place]

    cdef inline bint narrow(self, i32 row, i32 item) noexcept nogil:
        # Intersects a row with an item's set, and says whether any value is left.
        cdef i32 place, other, value, count = 0, width = self.sets.shape[1]
        if not self.sets[item, 0]:
            return True
        if not self.common[row, 0]:
            for place in range(width):
                self.common[row, place] = self.sets[item, place]
            return True
        for place in range(width):
            value = self.common[row, place]
            self.common[row, place] = 0
            for other in range(width if value else 0):
                if self.sets[item, other] == value:
                    self.common[row, count] = value
                    count += 1
                    break
        return count > 0
