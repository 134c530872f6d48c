"""The layers of the small networks: everything is a sum of rows of WIDTH floats."""

cimport cython
from libc.string cimport memset

from corefx._core.base.hashing cimport combine
from corefx._core.base.prefetch cimport prefetch_span
from corefx._core.base.types cimport i8, u64
from corefx._core.features.records cimport DIMENSIONS

import numpy as np

WIDTH = ROW_WIDTH
MOST_INPUTS = ROOM


cdef void project(const float* inputs, int count, const float* table, float* out) noexcept nogil:
    cdef i32[ROOM] rows
    cdef float[ROOM] scales
    memset(out, 0, ROW_WIDTH * sizeof(float))
    add_scaled_rows(out, table, rows, scales, find_nonzero(inputs, count, rows, scales))


cdef inline u64 feature_key(Py_ssize_t column, i64 value) noexcept nogil:
    return combine(combine(0, column + 1), value)


def feature_keys(const i64[:, ::1] mentions, const i32[::1] columns):
    """For the values at some offsets, keys that also tell which of `columns` they are from."""
    result = np.empty((mentions.shape[0], columns.shape[0]), dtype=np.uint64)
    cdef u64[:, ::1] keys = result
    cdef Py_ssize_t column, item
    for item in range(mentions.shape[0]):
        for column in range(columns.shape[0]):
            keys[item, column] = feature_key(column, mentions[item, columns[column]])
    return result


@cython.final
cdef class Encoder:
    """Sums an embedding for each column's value and a mix of the vectors, and rectifies."""

    def __init__(self, keys, columns, vectors, embeddings, mixer):
        self.index, self.columns, self.vectors = KeyIndex(keys), columns, vectors
        self.embeddings, self.mixer = embeddings, mixer

    def read(self, const i64[:, ::1] mentions):
        """The inputs of all mentions: their rows of `embeddings`, and their vectors."""
        cdef Py_ssize_t count = mentions.shape[0], item
        sparse = np.empty((count, self.columns.shape[0]), dtype=np.int32)
        dense = np.empty((count, self.mixer.shape[0]), dtype=np.float32)
        cdef i32[:, ::1] rows = sparse
        cdef float[:, ::1] values = dense
        with nogil:
            for item in range(count):
                self.find_rows(&mentions[item, 0], &rows[item, 0])
                self.read_vectors(&mentions[item, 0], &values[item, 0])
        return sparse, dense

    cdef void encode(self, const i64* mention, float* units) noexcept nogil:
        cdef i32[ROOM] rows
        cdef float[ROOM] dense
        cdef int lane
        self.find_rows(mention, rows)
        for lane in range(self.columns.shape[0]):
            prefetch_span(&self.embeddings[rows[lane], 0], ROW_WIDTH * sizeof(float))
        self.read_vectors(mention, dense)
        project(dense, self.mixer.shape[0], &self.mixer[0, 0], units)
        add_rows(units, &self.embeddings[0, 0], rows, self.columns.shape[0])
        for lane in range(ROW_WIDTH):
            units[lane] = units[lane] if units[lane] > 0 else 0

    cdef void find_rows(self, const i64* mention, i32* rows) noexcept nogil:
        cdef u64[ROOM] keys
        cdef Py_ssize_t column
        for column in range(self.columns.shape[0]):
            keys[column] = feature_key(column, mention[self.columns[column]])
            self.index.expect(keys[column])
        for column in range(self.columns.shape[0]):
            rows[column] = self.index.find(keys[column])

    cdef void read_vectors(self, const i64* mention, float* dense) noexcept nogil:
        cdef Py_ssize_t vector, axis
        cdef const i8* axes
        cdef float scale = 1.0 / 96
        for vector in range(self.vectors.shape[0]):
            axes = <const i8*>(mention + self.vectors[vector])
            for axis in range(DIMENSIONS):
                dense[vector * DIMENSIONS + axis] = scale * axes[axis]
