"""A sparse accumulator, as a sparse set (Briggs and Torczon, 1993): clearing it costs nothing.

`indices`, `values` and `slot` have the shape (size,), and `slot[indices[n]] == n` for n < count.
"""

cimport cython
from libc.math cimport fabs

import numpy as np

# Terms that should cancel leave rounding dust, along which CW would take a full-sized step.
cdef double DUST = 1e-9


@cython.final
cdef class Gradient:
    """An accumulator for sparse vectors whose indices are below `size`."""

    def __init__(self, i32 size):
        self.indices = np.zeros(size, dtype=np.int32)
        self.values = np.zeros(size, dtype=np.float64)
        self.slot = np.zeros(size, dtype=np.int32)

    cdef Sparse merged(self) noexcept nogil:
        cdef i32 entry, kept = 0
        for entry in range(self.count):
            if fabs(self.values[entry]) > DUST:
                self.indices[kept] = self.indices[entry]
                self.values[kept] = self.values[entry]
                self.slot[self.indices[kept]] = kept
                kept += 1
        self.count = kept
        if kept == 0:
            return Sparse(NULL, NULL, 0)
        return Sparse(&self.indices[0], &self.values[0], kept)

    def total(self, const i32[::1] indices, const double[::1] values):
        """The sum of the given terms, as a dict from index to value."""
        cdef Py_ssize_t term
        if indices.shape[0] != values.shape[0]:
            raise ValueError("indices and values differ in length")
        self.clear()
        for term in range(indices.shape[0]):
            if not 0 <= indices[term] < self.slot.shape[0]:
                raise IndexError(f"index {indices[term]} is out of range")
            self.add(indices[term], values[term])
        cdef Sparse vector = self.merged()
        return {vector.indices[term]: vector.values[term] for term in range(vector.count)}
