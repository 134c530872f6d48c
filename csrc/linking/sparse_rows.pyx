"""Dot products of chosen pairs of sparse rows, by merging their sorted columns."""

cimport cython

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64

import numpy as np


@cython.final
cdef class SparseRows:
    """A matrix from the row, column and value of its entries. Repeated entries add up."""

    cdef readonly object starts, columns, values

    def __init__(self, Py_ssize_t n_rows, rows, columns, values):
        keys, place = np.unique(np.asarray(rows, np.int64) << 32 | columns, return_inverse=True)
        self.starts = np.searchsorted(keys, np.arange(n_rows + 1, dtype=np.int64) << 32).astype(
            np.int64)
        self.columns = keys.astype(np.int32)
        self.values = np.bincount(place, values, len(keys)).astype(np.float32)

    def dots(self, const i32[::1] own not None, SparseRows other not None,
             const i32[::1] others not None, const i32[:, ::1] skipped=None):
        """For each pair, row `own` times row `others` of `other`, without two `skipped` columns."""
        cdef const i64[::1] starts = self.starts, other_starts = other.starts
        cdef const i32[::1] columns = self.columns, other_columns = other.columns
        cdef const float[::1] values = self.values, other_values = other.values
        cdef Py_ssize_t pair, count = own.shape[0]
        cdef i64 left, right, left_end, right_end
        cdef i32 column, other_column, first_skipped = -1, second_skipped = -1
        cdef double total
        if others.shape[0] != count or skipped is not None and (
                skipped.shape[0] != count or skipped.shape[1] != 2):
            raise ValueError("each pair needs two rows, and two skipped columns or none")
        result = np.empty(count, dtype=np.float32)
        cdef float[::1] products = result
        with nogil:
            for pair in range(count):
                allow_interrupt(pair)
                if not (0 <= own[pair] < starts.shape[0] - 1
                        and 0 <= others[pair] < other_starts.shape[0] - 1):
                    raise IndexError("a pair names a row that is not there")
                if skipped is not None:
                    first_skipped = skipped[pair, 0]
                    second_skipped = skipped[pair, 1]
                left = starts[own[pair]]
                left_end = starts[own[pair] + 1]
                right = other_starts[others[pair]]
                right_end = other_starts[others[pair] + 1]
                total = 0
                while left < left_end and right < right_end:
                    column = columns[left]
                    other_column = other_columns[right]
                    if column == other_column and first_skipped != column != second_skipped:
                        total += values[left] * other_values[right]
                    # Arithmetic, as a branch on the order could not be predicted.
                    left += column <= other_column
                    right += other_column <= column
                products[pair] = <float>total
        return result
