"""The matrix A of words by contexts: counting its cells, and multiplying by it.

A is held as compressed sparse columns: a column's cells run from its start to the next one's.
"""

from corefx._core.base.types cimport i32, i64, u32

import numpy as np


cdef extern from "mining/products.h" nogil:
    enum: WIDTH "BASIS_WIDTH"
    void add_projection(float* out, const float* basis, const i32* rows, const float* values,
                        i64 count)

BASIS_WIDTH = WIDTH


def context_cells(const i32[::1] words, const i64[::1] sampled, const u32[::1] column_of,
                  const i64[::1] offsets, u32 n_columns):
    """`word * n_columns + column` for each sampled token and each neighbour that has a column.

    Column 0 is none. Every offset from a sampled token must lie within `words`.
    """
    cells = np.empty(sampled.shape[0] * offsets.shape[0], dtype=np.uint32)
    cdef u32[::1] out = cells
    cdef Py_ssize_t index, step, size = 0
    cdef u32 column
    with nogil:
        for index in range(sampled.shape[0]):
            for step in range(offsets.shape[0]):
                column = column_of[words[sampled[index] + offsets[step]]]
                out[size] = words[sampled[index]] * n_columns + column
                size += column != 0
    return cells[:size]


def add_gram_product(float[:, ::1] out, const float[:, ::1] basis, const i64[::1] starts,
                     const i32[::1] rows, const float[::1] values):
    """out += A A' basis, where both have the shape (rows of A, BASIS_WIDTH)."""
    if basis.shape[1] != WIDTH or out.shape[1] != WIDTH or out.shape[0] != basis.shape[0]:
        raise ValueError(f"the dense matrices must have as many rows, and {WIDTH} columns")
    cdef Py_ssize_t column
    with nogil:
        for column in range(starts.shape[0] - 1):
            if starts[column] < starts[column + 1]:
                add_projection(&out[0, 0], &basis[0, 0], &rows[starts[column]],
                               &values[starts[column]], starts[column + 1] - starts[column])
