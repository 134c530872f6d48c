"""Comparisons of two mentions, each run over a whole list of pairs in one tight loop."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport PyObject

from corefx._core.bags cimport Bags, count_shared
from corefx._core.types cimport i8, i64

import numpy as np

GAP_EDGES = (0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 250)

cdef enum:
    WIDEST_GAP = 250
    PATH_REACH = 3

cdef u8[WIDEST_GAP + 2] GAP_CODES
GAP_CODES[:] = np.searchsorted(GAP_EDGES, np.arange(-1, WIDEST_GAP + 1), side="right").tolist()


cdef class Comparator:
    """The base of all comparisons: every pair gets code 0."""

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        codes[:] = 0


cdef class _OnColumns(Comparator):
    cdef const i64[::1] left, right

    def __init__(self, left, right):
        self.left, self.right = left, right


cdef class Match(_OnColumns):
    """1 if the two values are known and equal."""

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef const i64[::1] left = self.left, right = self.right
        cdef Py_ssize_t pair
        for pair in range(codes.shape[0]):
            codes[pair] = (left[first[pair]] == right[second[pair]]) & (left[first[pair]] != 0)


cdef class Agreement(_OnColumns):
    """0 if either value is unknown, 1 if they differ, 2 if they are equal."""

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef const i64[::1] left = self.left, right = self.right
        cdef Py_ssize_t pair
        cdef i64 a, b
        for pair in range(codes.shape[0]):
            a, b = left[first[pair]], right[second[pair]]
            codes[pair] = ((a != 0) & (b != 0)) << (a == b)


cdef class Gap(_OnColumns):
    """How many of GAP_EDGES the second value minus the first reaches; 0 if it is negative."""

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef const i64[::1] left = self.left, right = self.right
        cdef Py_ssize_t pair
        cdef i64 gap
        for pair in range(codes.shape[0]):
            gap = <i64>(<size_t>right[second[pair]] - <size_t>left[first[pair]])
            codes[pair] = GAP_CODES[min(max(gap, -1), WIDEST_GAP) + 1]


cdef class Cross(_OnColumns):
    """16 times the first value plus the second; both are below 16."""

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef const i64[::1] left = self.left, right = self.right
        cdef Py_ssize_t pair
        for pair in range(codes.shape[0]):
            codes[pair] = (left[first[pair]] & 15) << 4 | (right[second[pair]] & 15)


cdef class Nesting(_OnColumns):
    """On starts and ends: 0 apart, 1 adjacent, 2 one token between, 3 crossing; or the first
    holds the second: 4 in its middle, 5 at its start, 6 at its end, 7 as the same span."""

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef const i64[::1] start = self.left, end = self.right
        cdef Py_ssize_t pair
        cdef i32 a, b
        for pair in range(codes.shape[0]):
            a, b = first[pair], second[pair]
            if start[b] > end[a] + 1:
                codes[pair] = 0
            elif start[b] >= end[a]:
                codes[pair] = 1 + start[b] - end[a]
            elif end[b] > end[a]:
                codes[pair] = 3
            else:
                codes[pair] = 4 + (start[a] == start[b]) + 2 * (end[a] == end[b])


cdef class TreePath(Comparator):
    """0 unless the heads meet within 3 steps up the parse; else 1 + 4 * up + down."""

    cdef const i64[::1] head, sentence
    cdef const i32[::1] parent

    def __init__(self, head, sentence, parent):
        self.head, self.sentence, self.parent = head, sentence, parent

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef Py_ssize_t pair
        cdef Path path
        for pair in range(codes.shape[0]):
            codes[pair] = 0
            if self.sentence[first[pair]] == self.sentence[second[pair]]:
                path = find_path(
                    self.parent, self.head[first[pair]], self.head[second[pair]], PATH_REACH
                )
                if path.up >= 0:
                    codes[pair] = 1 + (PATH_REACH + 1) * path.up + path.down


cdef class Overlap(Comparator):
    """0 no common word, 1 under half of the smaller bag, 2 more, 3 the first bag lies within
    the second, 4 the second within the first, 5 equal."""

    cdef Bags left, right

    def __init__(self, Bags left not None, Bags right not None):
        self.left, self.right = left, right

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef Py_ssize_t pair
        cdef int shared, a, b
        for pair in range(codes.shape[0]):
            shared = count_shared(self.left, first[pair], self.right, second[pair])
            codes[pair] = 0
            if shared:
                a, b = self.left.sizes[first[pair]], self.right.sizes[second[pair]]
                if shared < min(a, b):
                    codes[pair] = 1 + (2 * shared >= min(a, b))
                else:
                    codes[pair] = 2 + (shared == a) + 2 * (shared == b)


cdef class Similarity(Comparator):
    """The dot product of two vectors of length 127, in tenths from 0 to 10."""

    cdef const i8[:, ::1] left, right

    def __init__(self, left, right):
        self.left, self.right = left, right

    cdef void run(self, const i32[::1] first, const i32[::1] second, u8[::1] codes) noexcept nogil:
        cdef Py_ssize_t pair, axis, width = self.left.shape[1]
        cdef const i8* a
        cdef const i8* b
        cdef i32 dot
        for pair in range(codes.shape[0]):
            a, b, dot = &self.left[first[pair], 0], &self.right[second[pair], 0], 0
            for axis in range(width):
                dot += <short>a[axis] * <short>b[axis]
            codes[pair] = min((max(dot, 0) * 10 + 8064) // 16129, 10)


def run_comparators(list comparators not None, const i32[::1] first, const i32[::1] second):
    """A row of codes for each comparator, with a column for each pair."""
    cdef Py_ssize_t count = len(comparators), index
    result = np.empty((count, first.shape[0]), dtype=np.uint8)
    cdef u8[:, ::1] codes = result
    cdef Comparator comparator
    # Borrowed pointers let the whole batch run on one release of the GIL.
    cdef PyObject** borrowed = <PyObject**>PyMem_Malloc(count * sizeof(PyObject*))
    if borrowed == NULL:
        raise MemoryError()
    try:
        for index, comparator in enumerate(comparators):
            borrowed[index] = <PyObject*>comparator
        with nogil:
            for index in range(count):
                (<Comparator>borrowed[index]).run(first, second, codes[index])
    finally:
        PyMem_Free(borrowed)
    return result
