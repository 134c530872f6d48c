"""Factors over whole clusters: what they share, tallies of item values, and sizes."""

cimport cython
from libc.string cimport memcpy

from corefx._core.base.bits cimport lowest_bit
from corefx._core.base.types cimport u8, u32

import numpy as np

cdef enum:
    SIZE_CLASSES = 8

SIZE_WEIGHTS = 1 + SIZE_CLASSES


cdef class ClusterFactor(Factor):
    """A sum over clusters of features times weights.

    A subclass keeps a summary of each cluster, and two more for the staged move's source and
    target, in rows `n_items` and `n_items + 1`.
    """

    def __init__(self, i32 n_items, const float[::1] weights not None, i32 offset):
        self.n_items, self.weights, self.offset, self.epoch = n_items, weights, offset, 1
        self.scores = np.empty(n_items + 2, dtype=np.float64)
        self.scored_in = np.zeros(n_items + 2, dtype=np.int64)

    cdef void summarize(self, Partition partition) noexcept nogil:
        # Fills the two staged rows.
        pass

    cdef double describe(self, i32 row, Gradient gradient, double sign) noexcept nogil:
        # A row's score, as a sum of `term`s: one list of features serves score and gradient.
        return 0

    cdef void copy_row(self, i32 origin, i32 destination) noexcept nogil:
        pass

    cdef double delta(self, Partition partition) noexcept nogil:
        self.summarize(partition)
        self.scored_in[self.n_items] = self.scored_in[self.n_items + 1] = 0
        return ((score(self, self.n_items) + score(self, self.n_items + 1))
                - (score(self, partition.move.source) + score(self, partition.move.target)))

    cdef void add_gradient(self, Partition partition, Gradient gradient,
                           double sign) noexcept nogil:
        self.describe(self.n_items, gradient, sign)
        self.describe(self.n_items + 1, gradient, sign)
        self.describe(partition.move.source, gradient, -sign)
        self.describe(partition.move.target, gradient, -sign)

    cdef void accept(self, Partition partition) noexcept nogil:
        cdef i32 side, row
        for side in range(2):
            row = partition.move.target if side else partition.move.source
            self.copy_row(self.n_items + side, row)
            self.scores[row] = self.scores[self.n_items + side]
            self.scored_in[row] = self.scored_in[self.n_items + side]

    cdef void reweigh(self) noexcept nogil:
        self.epoch += 1


cdef inline double score(ClusterFactor self, i32 row) noexcept nogil:
    if self.scored_in[row] != self.epoch:
        self.scores[row] = self.describe(row, None, 0)
        self.scored_in[row] = self.epoch
    return self.scores[row]


@cython.final
cdef class Tally(ClusterFactor):
    """Which values of each categorical column a cluster holds; 0 is unknown and is not counted.

    A column with values 1 to v has v * v + 1 weights: one for each value present and for each
    two present together, and one for the number of items outside the commonest value.
    """

    cdef const u8[:, ::1] columns   # by item
    cdef const i32[::1] n_values
    cdef i32[:, ::1] counts         # by row, then by column and value
    cdef u32[:, ::1] present        # by row and column: a bit for each count above 0

    def __init__(self, const u8[:, ::1] columns not None, const i32[::1] n_values not None,
                 weights, i32 offset):
        cdef i32 item, column, width = 0
        ClusterFactor.__init__(self, columns.shape[0], weights, offset)
        self.columns, self.n_values = columns, n_values
        for column in range(n_values.shape[0]):
            width += n_values[column]
        # After the staged rows comes one that stays empty.
        self.counts = np.zeros((self.n_items + 3, width), dtype=np.int32)
        self.present = np.zeros((self.n_items + 3, n_values.shape[0]), dtype=np.uint32)
        for item in range(self.n_items):
            self.count_item(item, item, 1)

    cdef inline void count_item(self, i32 item, i32 row, i32 change) noexcept nogil:
        cdef const u8* values = &self.columns[item, 0]
        cdef const i32* widths = &self.n_values[0]
        cdef i32* counts = &self.counts[row, 0]
        cdef u32* present = &self.present[row, 0]
        cdef i32 column, is_known, place
        for column in range(self.n_values.shape[0]):
            is_known = values[column] != 0
            place = values[column] - is_known
            counts[place] += change * is_known
            present[column] = present[column] & ~(1U << place) | <u32>(counts[place] > 0) << place
            counts += widths[column]

    cdef void summarize(self, Partition partition) noexcept nogil:
        cdef i32 index
        self.copy_row(partition.move.target, self.n_items + 1)
        for index in range(partition.move.count):
            self.count_item(partition.moved[index], self.n_items + 1, 1)
        if partition.empties_source():
            self.copy_row(self.n_items + 2, self.n_items)
            return
        self.copy_row(partition.move.source, self.n_items)
        for index in range(partition.move.count):
            self.count_item(partition.moved[index], self.n_items, -1)

    cdef double describe(self, i32 row, Gradient gradient, double sign) noexcept nogil:
        return self.terms(row, None, 0) if gradient is None else self.terms(row, gradient, sign)

    cdef inline double terms(self, i32 row, Gradient gradient, double sign) noexcept nogil:
        cdef i32 column, width, value, known, commonest, start = 0, index = 0
        cdef u32 values, others
        cdef double total = 0
        for column in range(self.n_values.shape[0]):
            width = self.n_values[column]
            values = self.present[row, column]
            if gradient is None and not values & (values - 1):
                # The usual case, of one value or none, takes no further branch.
                value = lowest_bit(values | (values == 0))
                total += term(self, index + value * (width + 1), values != 0, None, 0)
            else:
                known = commonest = 0
                while values:
                    value = lowest_bit(values)
                    known += self.counts[row, start + value]
                    commonest = max(commonest, self.counts[row, start + value])
                    others = values
                    while others:
                        total += term(
                            self, index + value * width + lowest_bit(others), 1, gradient, sign)
                        others &= others - 1
                    values &= values - 1
                total += term(self, index + width * width, known - commonest, gradient, sign)
            start += width
            index += width * width + 1
        return total

    cdef void copy_row(self, i32 origin, i32 destination) noexcept nogil:
        memcpy(&self.counts[destination, 0], &self.counts[origin, 0],
               self.counts.shape[1] * sizeof(i32))
        memcpy(&self.present[destination, 0], &self.present[origin, 0],
               self.present.shape[1] * sizeof(u32))


@cython.final
cdef class Sizes(ClusterFactor):
    """A bias for every cluster and, if `by_class`, one for its size: 1, 2, 3-4, 5-8 and so on."""

    cdef i32[::1] sizes
    cdef bint bias, by_class

    def __init__(self, i32 n_items, weights, i32 offset, bint bias, bint by_class):
        super().__init__(n_items, weights, offset)
        self.sizes, self.bias, self.by_class = np.ones(n_items + 2, dtype=np.int32), bias, by_class

    cdef void summarize(self, Partition partition) noexcept nogil:
        self.sizes[self.n_items] = self.sizes[partition.move.source] - partition.move.count
        self.sizes[self.n_items + 1] = self.sizes[partition.move.target] + partition.move.count

    cdef double describe(self, i32 row, Gradient gradient, double sign) noexcept nogil:
        cdef i32 size_class = 0
        cdef double total = 0
        if self.sizes[row] and self.bias:
            total += term(self, 0, 1, gradient, sign)
        if self.sizes[row] and self.by_class:
            while size_class < SIZE_CLASSES - 1 and self.sizes[row] > 1 << size_class:
                size_class += 1
            total += term(self, 1 + size_class, 1, gradient, sign)
        return total

    cdef void copy_row(self, i32 origin, i32 destination) noexcept nogil:
        self.sizes[destination] = self.sizes[origin]
