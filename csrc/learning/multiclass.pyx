"""Online linear classification: each update sets the true class against its strongest rival.

This is the single-constraint rule of Crammer, Dredze and Kulesza (2009). The weights have the shape
(features + 1, width), with the intercepts last. Two classes have a width of 1, for the second's
lead. The caller has checked that every index is in range, and that none repeats within a row.
"""

cimport cython

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64
from corefx._core.learning.sparse cimport Sparse, dot
from corefx._core.learning.updates cimport UpdateRule

import numpy as np


@cython.final
cdef class Rows:
    """A CSR matrix or, if `is_dense`, rows that all have the same `indices`."""

    cdef const i64[::1] starts
    cdef const i32[::1] indices
    cdef const double[::1] values
    cdef bint is_dense
    cdef i32 n_features

    def __init__(self, starts, indices, values, bint is_dense, i32 n_features):
        self.starts = starts
        self.indices = indices
        self.values = values
        self.is_dense = is_dense
        self.n_features = n_features

    def scores(self, const float[:, ::1] weights not None):
        """The product of the rows and the weights, plus the intercepts."""
        cdef double[:, ::1] scores = np.empty((self.starts.shape[0] - 1, weights.shape[1]))
        cdef i64 row
        with nogil:
            for row in range(scores.shape[0]):
                allow_interrupt(row)
                self.score(self.row(row), &weights[0, 0], weights.shape[1], &scores[row, 0])
        return scores.base

    def learn(self, UpdateRule rule not None, const i64[::1] order not None,
              const i32[::1] classes not None, bint has_intercept):
        """One pass over the rows in `order`."""
        cdef i32 width = rule.weights.size // (self.n_features + 1)
        cdef i64 room = 2 * (np.diff(self.starts).max() + 1), step
        cdef i32[::1] indices = np.empty(room, dtype=np.int32)
        cdef double[::1] values = np.empty(room), scores = np.empty(width)
        cdef const float* weights = &rule.weights.values[0]
        cdef Sparse row, gradient = Sparse(&indices[0], &values[0], 0)
        cdef i32 truth, rival, count
        cdef double margin
        with nogil:
            for step in range(order.shape[0]):
                allow_interrupt(step)
                row = self.row(order[step])
                truth = classes[order[step]]
                if width == 1:
                    gradient.count = self.place(row, has_intercept, 1, 0, 1 if truth else -1,
                                                &indices[0], &values[0])
                    margin = dot(weights, gradient)
                else:
                    self.score(row, weights, width, &scores[0])
                    rival = best_other(&scores[0], width, truth)
                    margin = scores[truth] - scores[rival]
                    count = self.place(row, has_intercept, width, truth, 1, &indices[0], &values[0])
                    gradient.count = count + self.place(row, has_intercept, width, rival, -1,
                                                        &indices[count], &values[count])
                rule.update(gradient, margin)

    cdef inline Sparse row(self, i64 number) noexcept nogil:
        cdef i64 start = self.starts[number]
        cdef i32 count = <i32>(self.starts[number + 1] - start)
        if not count:
            return Sparse(NULL, NULL, 0)
        return Sparse(&self.indices[0 if self.is_dense else start], &self.values[start], count)

    cdef inline void score(self, Sparse row, const float* weights, i64 width,
                           double* scores) noexcept nogil:
        cdef i64 lane
        cdef i32 entry
        for lane in range(width):
            scores[lane] = weights[self.n_features * width + lane]
        for entry in range(row.count):
            for lane in range(width):
                scores[lane] += row.values[entry] * weights[row.indices[entry] * width + lane]

    cdef inline i32 place(self, Sparse row, bint has_intercept, i32 width, i32 lane, double sign,
                          i32* indices, double* values) noexcept nogil:
        # Writes a row as features of one class, and returns their number.
        cdef i32 entry
        for entry in range(row.count):
            indices[entry] = row.indices[entry] * width + lane
            values[entry] = sign * row.values[entry]
        indices[row.count] = self.n_features * width + lane
        values[row.count] = sign
        return row.count + has_intercept


cdef inline i32 best_other(const double* scores, i32 count, i32 excluded) noexcept nogil:
    cdef i32 lane, best = 1 if excluded == 0 else 0
    for lane in range(count):
        if lane != excluded and scores[lane] > scores[best]:
            best = lane
    return best
