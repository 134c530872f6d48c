"""The layers of the small networks: everything is a sum of rows of WIDTH floats."""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

from corefx._core.hashing cimport combine
from corefx._core.records cimport DIMENSIONS
from corefx._core.types cimport i8, u64

import numpy as np

WIDTH = ROW_WIDTH
MOST_INPUTS = ROOM

cdef float[ROOM] ONES
ONES[:] = np.ones(ROOM).tolist()


cdef inline int find_nonzero(const float* values, int count, i32* rows,
                             float* scales) noexcept nogil:
    cdef int found = 0, index
    for index in range(count):
        rows[found], scales[found] = index, values[index]
        found += values[index] != 0
    return found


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
        self.read_vectors(mention, dense)
        project(dense, self.mixer.shape[0], &self.mixer[0, 0], units)
        add_rows(units, &self.embeddings[0, 0], rows, self.columns.shape[0])
        for lane in range(ROW_WIDTH):
            units[lane] = units[lane] if units[lane] > 0 else 0

    cdef void find_rows(self, const i64* mention, i32* rows) noexcept nogil:
        cdef Py_ssize_t column
        for column in range(self.columns.shape[0]):
            rows[column] = self.index.find(feature_key(column, mention[self.columns[column]]))

    cdef void read_vectors(self, const i64* mention, float* dense) noexcept nogil:
        cdef Py_ssize_t vector, axis
        cdef const i8* axes
        cdef float scale = 1.0 / 96
        for vector in range(self.vectors.shape[0]):
            axes = <const i8*>(mention + self.vectors[vector])
            for axis in range(DIMENSIONS):
                dense[vector * DIMENSIONS + axis] = scale * axes[axis]


def embed(const float[:, ::1] table, const i32[:, ::1] rows, float[:, ::1] out):
    """out[i] += the sum of table[rows[i]]."""
    cdef Py_ssize_t item
    with nogil:
        for item in range(rows.shape[0]):
            add_rows(&out[item, 0], &table[0, 0], &rows[item, 0], rows.shape[1])


def scatter(float[:, ::1] table, const i32[:, ::1] rows, const float[:, ::1] values):
    """table[rows[i]] += values[i]: the gradient of `embed`."""
    cdef Py_ssize_t item
    with nogil:
        for item in range(rows.shape[0]):
            add_to_rows(&table[0, 0], &rows[item, 0], ONES, rows.shape[1], &values[item, 0])


def multiply(const float[:, ::1] inputs, const float[:, ::1] table):
    """inputs @ table, skipping zeros."""
    result = np.empty((inputs.shape[0], ROW_WIDTH), dtype=np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t item
    with nogil:
        for item in range(inputs.shape[0]):
            project(&inputs[item, 0], inputs.shape[1], &table[0, 0], &out[item, 0])
    return result


def add_outer(float[:, ::1] table, const float[:, ::1] inputs, const float[:, ::1] values):
    """table += inputs.T @ values: the gradient of `multiply`."""
    cdef i32[ROOM] rows
    cdef float[ROOM] scales
    cdef Py_ssize_t item
    cdef int count
    with nogil:
        for item in range(inputs.shape[0]):
            count = find_nonzero(&inputs[item, 0], inputs.shape[1], rows, scales)
            add_to_rows(&table[0, 0], rows, scales, count, &values[item, 0])


def adam(float[:, :, ::1] tables, const i32[::1] rows, float rate, float decay):
    """One Adam step with weight decay on some rows, whose gradients it then clears.

    The four tables are the weights, the gradients, and the gradients' mean and mean square.
    """
    cdef Py_ssize_t index, lane
    cdef float* weights
    cdef float* slope
    cdef float* mean
    cdef float* square
    cdef float keep = 1 - rate * decay, fast = 0.1, slow = 0.005
    # These keep the averages of an idle row clear of subnormal numbers, which are slow.
    cdef float tiny = 1e-20, small = 1e-6
    with nogil:
        for index in range(rows.shape[0]):
            weights, slope = &tables[0, rows[index], 0], &tables[1, rows[index], 0]
            mean, square = &tables[2, rows[index], 0], &tables[3, rows[index], 0]
            for lane in range(ROW_WIDTH):
                mean[lane] += fast * (slope[lane] - mean[lane]) + tiny
                square[lane] += slow * (slope[lane] * slope[lane] - square[lane] + small)
                slope[lane] = 0
            for lane in range(ROW_WIDTH):
                weights[lane] *= keep
                weights[lane] -= rate * mean[lane] / sqrtf(square[lane] + small)


@cython.final
cdef class PairLayer:
    """For training: weights . max(0, sides[0, first] + sides[1, second] + outcome rows)."""

    cdef const float[:, ::1] table
    cdef const i32[::1] bases
    cdef const float[:, :, ::1] sides
    cdef const float[::1] weights

    def __init__(self, table, bases, sides, weights):
        self.table, self.bases, self.sides, self.weights = table, bases, sides, weights

    def score(self, const u8[:, ::1] codes, const i32[::1] first, const i32[::1] second):
        result = np.empty(first.shape[0], dtype=np.float32)
        cdef float[::1] scores = result
        cdef i32[ROOM] rows
        cdef Py_ssize_t pair
        with nogil:
            for pair in range(first.shape[0]):
                scores[pair] = rectified_dot(
                    &self.weights[0], &self.sides[0, first[pair], 0],
                    &self.sides[1, second[pair], 0], &self.table[0, 0], rows,
                    outcome_rows(&codes[pair, 0], &self.bases[0], codes.shape[1], rows),
                )
        return result

    def backward(self, const u8[:, ::1] codes, const i32[::1] first, const i32[::1] second,
                 const float[::1] slopes, float[:, ::1] table_slope, float[::1] weight_slope):
        """Add to the slopes of the table and weights, and return those of the sides."""
        result = np.zeros_like(self.sides)
        cdef float[:, :, ::1] side_slopes = result
        cdef i32[ROOM] rows
        cdef float[ROW_WIDTH] units, weights, weight_total
        cdef Py_ssize_t pair, lane
        cdef int count
        cdef float slope
        with nogil:
            for lane in range(ROW_WIDTH):
                weights[lane], weight_total[lane] = self.weights[lane], weight_slope[lane]
            for pair in range(first.shape[0]):
                slope = slopes[pair]
                if slope == 0:
                    continue
                count = outcome_rows(&codes[pair, 0], &self.bases[0], codes.shape[1], rows)
                memcpy(units, &self.sides[0, first[pair], 0], sizeof(units))
                add_rows(units, &self.sides[1, 0, 0], &second[pair], 1)
                add_rows(units, &self.table[0, 0], rows, count)
                for lane in range(ROW_WIDTH):
                    weight_total[lane] += slope * (units[lane] if units[lane] > 0 else 0)
                    units[lane] = slope * (weights[lane] if units[lane] > 0 else 0)
                add_to_rows(&table_slope[0, 0], rows, ONES, count, units)
                add_to_rows(&side_slopes[0, 0, 0], &first[pair], ONES, 1, units)
                add_to_rows(&side_slopes[1, 0, 0], &second[pair], ONES, 1, units)
            memcpy(&weight_slope[0], weight_total, sizeof(weight_total))
        return result
