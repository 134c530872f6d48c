"""The layers of the small networks: everything is a sum of rows of WIDTH floats."""

cimport cython
from libc.string cimport memcpy, memset

from corefx._core.base.hashing cimport combine
from corefx._core.base.prefetch cimport prefetch_span
from corefx._core.base.types cimport i8, u32, u64
from corefx._core.features.shapes cimport value_of

import numpy as np

WIDTH = ROW_WIDTH
MAX_INPUTS = ROOM


cdef void project(const float* inputs, int count, const float* table, float* out) noexcept nogil:
    cdef i32[ROOM] rows
    cdef float[ROOM] scales
    memset(out, 0, ROW_WIDTH * sizeof(float))
    add_scaled_rows(out, table, rows, scales, find_nonzero(inputs, count, rows, scales))


cdef inline u32 feature_key(Py_ssize_t column, i32 value) noexcept nogil:
    return <u32>combine(combine(0, column + 1), <u32>value)


cdef inline u64 spread(u32 key) noexcept nogil:
    return <u64>key << 32 | key


def feature_keys(const u8[:, ::1] mentions, const Field[::1] columns):
    """For the values in some columns, keys that also tell which of `columns` they are from."""
    cdef u32[:, ::1] keys = np.empty((mentions.shape[0], columns.shape[0]), dtype=np.uint32)
    cdef Py_ssize_t column, item
    with nogil:
        for item in range(mentions.shape[0]):
            for column in range(columns.shape[0]):
                keys[item, column] = feature_key(
                    column, value_of(&mentions[item, 0], columns[column]))
    return keys.base


@cython.final
cdef class Encoder:
    """Sums an embedding for each column's value and a mix of the vectors, and rectifies.

    `keys` has the key of each row of `embeddings`, and `mixer` a row for each axis of the vectors.
    """

    def __init__(self, keys, columns, vectors, embeddings, mixer):
        cdef i32[:, ::1] row_of_byte = np.empty((len(columns), 256), dtype=np.int32)
        cdef Py_ssize_t column
        cdef i32 value
        self.index = KeyIndex(keys.astype(np.uint64) * np.uint64(spread(1)))
        self.columns = columns
        self.vectors = vectors
        self.embeddings = embeddings
        self.mixer = mixer
        for column in range(self.columns.shape[0]):
            for value in range(256):
                row_of_byte[column, value] = self.index.find(spread(feature_key(column, value)))
        self.row_of_byte = row_of_byte

    def read(self, const u8[:, ::1] mentions):
        """The inputs of all mentions: their rows of `embeddings`, and their vectors."""
        cdef Py_ssize_t count = mentions.shape[0], item
        cdef i32[:, ::1] rows = np.empty((count, self.columns.shape[0]), dtype=np.int32)
        cdef float[:, ::1] dense = np.empty((count, self.mixer.shape[0]), dtype=np.float32)
        with nogil:
            for item in range(count):
                self.find_rows(&mentions[item, 0], &rows[item, 0])
                self.read_vectors(&mentions[item, 0], &dense[item, 0])
        return rows.base, dense.base

    cdef void encode(self, const u8* mention, float* units) noexcept nogil:
        cdef i32[ROOM] rows
        cdef float[ROOM] dense
        cdef int lane
        self.find_rows(mention, rows)
        for lane in range(self.columns.shape[0]):
            if self.columns[lane].width > 1:
                prefetch_span(&self.embeddings[rows[lane], 0], ROW_WIDTH * sizeof(float))
        self.read_vectors(mention, dense)
        project(dense, self.mixer.shape[0], &self.mixer[0, 0], units)
        add_rows(units, &self.embeddings[0, 0], rows, self.columns.shape[0])
        for lane in range(ROW_WIDTH):
            units[lane] = units[lane] if units[lane] > 0 else 0

    cdef void find_rows(self, const u8* mention, i32* rows) noexcept nogil:
        cdef Py_ssize_t column
        cdef Field field
        for column in range(self.columns.shape[0]):
            field = self.columns[column]
            if field.width == 1:
                rows[column] = self.row_of_byte[column, mention[field.offset]]
            else:
                rows[column] = self.index.find(
                    spread(feature_key(column, value_of(mention, field))))

    cdef void read_vectors(self, const u8* mention, float* dense) noexcept nogil:
        cdef Py_ssize_t vector, axis, length
        cdef const i8* axes
        cdef float scale = 1.0 / 96
        for vector in range(self.vectors.shape[0]):
            axes = <const i8*>(mention + self.vectors[vector, 0])
            length = self.vectors[vector, 1]
            if self.vectors[vector, 2] == sizeof(float):
                memcpy(dense, axes, length * sizeof(float))
            else:
                for axis in range(length):
                    dense[axis] = scale * axes[axis]
            dense += length
