"""The layers of the small networks: everything is a sum of rows of WIDTH floats."""

cimport cython
from libc.string cimport memcpy

from corefx._core.base.hashing cimport combine
from corefx._core.base.prefetch cimport prefetch, prefetch_span
from corefx._core.base.types cimport i8, u64
from corefx._core.features.shapes cimport Field, value_of

from math import prod

import numpy as np

WIDTH = ROW_WIDTH
MAX_INPUTS = ROOM

cdef Column BLANK
COLUMN = np.asarray(<Column[:1]>&BLANK).dtype


cdef inline u32 column_seed(Py_ssize_t column) noexcept nogil:
    cdef u64 seed = combine(0, column + 1)
    return <u32>(seed << 23 | seed >> 41)


cdef inline u32 feature_key(u32 seed, i32 value) noexcept nogil:
    # The low half of combine(combine(0, column + 1), value).
    return <u32>combine(0, seed ^ <u32>value)


cdef inline u64 spread(u32 key) noexcept nogil:
    return <u64>key << 32 | key


cdef inline u64 word_key(const u8* mention, const Column* column) noexcept nogil:
    return spread(feature_key(column.seed, (<const i32*>(mention + column.offset))[0]))


def aligned_zeros(*shape, dtype=np.float32):
    """An array that starts on a cache line, as a row that straddles lines loads at half speed."""
    size = prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + 64, dtype=np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(dtype).reshape(shape)


def feature_keys(const u8[:, ::1] mentions, const Field[::1] columns):
    """For the values in some columns, keys that also tell which of `columns` they are from."""
    cdef u32[:, ::1] keys = np.empty((mentions.shape[0], columns.shape[0]), dtype=np.uint32)
    cdef Py_ssize_t column, item
    with nogil:
        for item in range(mentions.shape[0]):
            for column in range(columns.shape[0]):
                keys[item, column] = feature_key(
                    column_seed(column), value_of(&mentions[item, 0], columns[column]))
    return keys.base


@cython.final
cdef class Encoder:
    """Sums an embedding for each column's value and a mix of the vectors, and rectifies.

    `keys` has the key of each row of `embeddings`, and `mixer` a row for each axis of the vectors.
    """

    def __init__(self, keys, columns, vectors, embeddings, mixer):
        cdef i32[:, ::1] row_of_byte = np.empty((len(columns), 256), dtype=np.int32)
        cdef Column column
        cdef i32 value
        self.index = KeyIndex(keys.astype(np.uint64) * np.uint64(spread(1)))
        self.n_columns = len(columns)
        numbered = np.array([(number, offset, column_seed(number))
                             for number, offset in enumerate(columns["offset"])], dtype=COLUMN)
        self.byte_columns = numbered[columns["width"] == 1]
        self.word_columns = numbered[columns["width"] != 1]
        self.vectors = vectors
        self.embeddings = embeddings
        self.mixer = mixer
        for index in range(self.byte_columns.shape[0]):
            column = self.byte_columns[index]
            for value in range(256):
                row_of_byte[column.number, value] = self.index.find(
                    spread(feature_key(column.seed, value)))
        self.row_of_byte = row_of_byte

    def read(self, const u8[:, ::1] mentions):
        """The inputs of all mentions: their rows of `embeddings`, and their vectors."""
        cdef Py_ssize_t count = mentions.shape[0], item
        cdef i32[:, ::1] rows = np.empty((count, self.n_columns), dtype=np.int32)
        cdef float[:, ::1] dense = np.empty((count, self.mixer.shape[0]), dtype=np.float32)
        with nogil:
            for item in range(count):
                self.find_rows(&mentions[item, 0], &rows[item, 0])
                self.read_vectors(&mentions[item, 0], &dense[item, 0])
        return rows.base, dense.base

    cdef void encode(self, const u8* mentions, Py_ssize_t row_size, i32 count,
                     float* units) noexcept nogil:
        # In three rounds, so that the slots and then the rows of words arrive while it works.
        cdef i32[MAX_ENCODED][ROOM] rows
        cdef float[ROOM] dense
        cdef const Column* column
        cdef Py_ssize_t item, index
        for item in range(count):
            for index in range(self.word_columns.shape[0]):
                column = &self.word_columns[index]
                prefetch(self.index.home(word_key(mentions + item * row_size, column)))
        for item in range(count):
            self.find_rows(mentions + item * row_size, rows[item])
            for index in range(self.word_columns.shape[0]):
                column = &self.word_columns[index]
                prefetch_span(&self.embeddings[rows[item][column.number], 0],
                              ROW_WIDTH * sizeof(float))
            self.read_vectors(mentions + item * row_size, dense)
            project(units + item * ROW_WIDTH, dense, self.mixer.shape[0], &self.mixer[0, 0],
                    ROW_WIDTH)
        for item in range(count):
            add_and_rectify(units + item * ROW_WIDTH, &self.embeddings[0, 0], rows[item],
                            self.n_columns)

    cdef void find_rows(self, const u8* mention, i32* rows) noexcept nogil:
        cdef const i32* row_of_byte = &self.row_of_byte[0, 0]
        cdef const Column* column = &self.byte_columns[0] if self.byte_columns.shape[0] else NULL
        for _ in range(self.byte_columns.shape[0]):
            rows[column.number] = row_of_byte[256 * column.number + mention[column.offset]]
            column += 1
        column = &self.word_columns[0] if self.word_columns.shape[0] else NULL
        for _ in range(self.word_columns.shape[0]):
            rows[column.number] = self.index.find(word_key(mention, column))
            column += 1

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
