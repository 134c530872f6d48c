"""Per-mention summaries that need a loop: sets of words, mean vectors and repeats."""

cimport cython
from libc.math cimport sqrt

from corefx._core.hashing cimport scramble
from corefx._core.types cimport i8, i64

import numpy as np


cdef enum:
    # Bounds the work for a mention that spans a whole paragraph.
    LONGEST_SCAN = 40


@cython.final
cdef class Bags:
    """The first few distinct non-zero values in each span of a column."""

    def __init__(self, const i64[::1] values, const i64[::1] start, const i64[::1] end):
        cdef i32 bag
        cdef i64 position
        cdef int size, seen
        cdef u32 word
        self.count = start.shape[0]
        self.words = np.zeros((self.count, BAG_ROOM), dtype=np.uint32)
        self.sizes = np.zeros(self.count, dtype=np.uint8)
        self.signatures = np.zeros(self.count, dtype=np.uint64)
        for bag in range(self.count):
            size = 0
            for position in range(start[bag], min(end[bag], start[bag] + LONGEST_SCAN)):
                if values[position] == 0 or size == BAG_ROOM:
                    continue
                word = <u32>scramble(values[position])
                seen = 0
                while seen < size and self.words[bag, seen] != word:
                    seen += 1
                if seen == size:
                    self.words[bag, size] = word
                    self.signatures[bag] |= 1ULL << (word >> 26)
                    size += 1
            self.sizes[bag] = size


def mean_directions(const i8[:, ::1] vectors, const i32[::1] rows, const i64[::1] start,
                    const i64[::1] end):
    """For each span of `rows`, the sum of those vectors, scaled to length 127."""
    result = np.zeros((start.shape[0], vectors.shape[1]), dtype=np.int8)
    cdef i8[:, ::1] out = result
    cdef i32[::1] total = np.empty(vectors.shape[1], dtype=np.int32)
    cdef Py_ssize_t span, axis, width = vectors.shape[1]
    cdef i64 position, square
    cdef double scale
    for span in range(start.shape[0]):
        total[:] = 0
        for position in range(start[span], min(end[span], start[span] + LONGEST_SCAN)):
            if rows[position]:
                for axis in range(width):
                    total[axis] += vectors[rows[position], axis]
        square = 0
        for axis in range(width):
            square += total[axis] * total[axis]
        if square:
            scale = 127 / sqrt(square)
            for axis in range(width):
                out[span, axis] = <i8>(total[axis] * scale)
    return result


def find_repeats(const i64[::1] values):
    """For each value: where it last came (or -1), where it next comes (or the length), how
    often it came before, and how often it comes later. Zero never repeats."""
    cdef Py_ssize_t size = values.shape[0], index, slot
    cdef Py_ssize_t mask = (2 << int(size).bit_length()) - 1
    cdef i64[::1] latest = np.full(mask + 1, -1, dtype=np.int64)
    result = np.zeros((4, size), dtype=np.int64)
    cdef i64[:, ::1] out = result
    for index in range(size):
        out[0, index], out[1, index] = -1, size
        if values[index] == 0:
            continue
        slot = scramble(values[index]) & mask
        while latest[slot] >= 0 and values[latest[slot]] != values[index]:
            slot = (slot + 1) & mask
        if latest[slot] >= 0:
            out[0, index], out[1, latest[slot]] = latest[slot], index
            out[2, index] = out[2, latest[slot]] + 1
        latest[slot] = index
    for index in range(size - 1, -1, -1):
        if out[1, index] < size:
            out[3, index] = out[3, out[1, index]] + 1
    return result
