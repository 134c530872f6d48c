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
