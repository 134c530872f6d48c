"""Comparisons of two mentions. corefx/features/templates.py says what each code means."""

cimport cython

from corefx._core.base.types cimport i8, i16, u32, u64
from corefx._core.features.records cimport DIMENSIONS, Bag, Mention

import numpy as np


cdef extern from * nogil:
    """
    #include "base/vectorized.h"
    /* Of two bags' eight words, where 0 is no word. */
    VECTORIZED static int count_common(const uint32_t *left, const uint32_t *right) {
        int32_t found[8] = {0}, total = 0;
        for (int word = 0; word < 8; word++) {
            _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++)
                found[lane] |= left[lane] == right[word];
        }
        _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++)
            total += found[lane] & (left[lane] != 0);
        return total;
    }
    """
    int count_common(const u32* left, const u32* right)

# In the order of the enum Operator.
OPERATORS = ("match", "agreement", "gap", "cross", "overlap", "similarity", "nesting", "path")
GAP_EDGES = (0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 250)

cdef enum:
    WIDEST_GAP = 250
    PATH_REACH = 3

cdef u8[WIDEST_GAP + 2] GAP_CODES
GAP_CODES[:] = np.searchsorted(GAP_EDGES, np.arange(-1, WIDEST_GAP + 1), side="right").tolist()


@cython.final
cdef class Comparer:
    """Runs comparisons given as (operator, left offset, right offset)."""

    def __init__(self, list comparisons not None):
        if len(comparisons) > MOST_COMPARISONS:
            raise ValueError(f"at most {MOST_COMPARISONS} comparisons can run together")
        for number, name in enumerate(OPERATORS):
            for place, (operator, left, right) in enumerate(comparisons):
                if operator == name:
                    self.steps[self.count] = Step(place, left, right)
                    self.count += 1
            self.starts[number + 1] = self.count

    def run(self, const i64[:, ::1] mentions, const i32[::1] parent, const i32[::1] first,
            const i32[::1] second):
        """The codes of pairs of mention numbers: a row a pair."""
        result = np.empty((first.shape[0], self.count), dtype=np.uint8)
        cdef u8[:, ::1] codes = result
        cdef Py_ssize_t pair
        with nogil:
            for pair in range(first.shape[0] if self.count else 0):
                self.compare(&mentions[first[pair], 0], &mentions[second[pair], 0], &parent[0],
                             &codes[pair, 0])
        return result

    cdef void compare(self, const i64* first, const i64* second, const i32* parent,
                      u8* codes) noexcept nogil:
        cdef const Step* steps = self.steps
        cdef const i32* starts = self.starts
        cdef Step step
        for step in steps[starts[<int>MATCH]:starts[MATCH + 1]]:
            codes[step.place] = (first[step.left] == second[step.right]) & (first[step.left] != 0)
        for step in steps[starts[<int>AGREEMENT]:starts[AGREEMENT + 1]]:
            codes[step.place] = agreement(first[step.left], second[step.right])
        for step in steps[starts[<int>GAP]:starts[GAP + 1]]:
            codes[step.place] = gap(first[step.left], second[step.right])
        for step in steps[starts[<int>CROSS]:starts[CROSS + 1]]:
            codes[step.place] = (first[step.left] & 15) << 4 | (second[step.right] & 15)
        for step in steps[starts[<int>OVERLAP]:starts[OVERLAP + 1]]:
            codes[step.place] = overlap(<Bag*>(first + step.left), <Bag*>(second + step.right))
        for step in steps[starts[<int>SIMILARITY]:starts[SIMILARITY + 1]]:
            codes[step.place] = similarity(<i8*>(first + step.left), <i8*>(second + step.right))
        for step in steps[starts[<int>NESTING]:starts[NESTING + 1]]:
            codes[step.place] = nesting(<Mention*>first, <Mention*>second)
        for step in steps[starts[<int>PATH]:starts[PATH + 1]]:
            codes[step.place] = path(<Mention*>first, <Mention*>second, parent)


cdef inline u8 agreement(i64 first, i64 second) noexcept nogil:
    return ((first != 0) & (second != 0)) << (first == second)


cdef inline u8 gap(u64 first, u64 second) noexcept nogil:
    return GAP_CODES[min(max(<i64>(second - first), -1), WIDEST_GAP) + 1]


cdef inline u8 overlap(const Bag* first, const Bag* second) noexcept nogil:
    if not first.signature & second.signature:
        return 0
    cdef int shared = count_common(first.words, second.words)
    if not shared:
        return 0
    if shared < min(first.size, second.size):
        return 1 + (2 * shared >= min(first.size, second.size))
    return 2 + (shared == first.size) + 2 * (shared == second.size)


cdef inline u8 similarity(const i8* first, const i8* second) noexcept nogil:
    cdef i32 dot = 0, axis
    for axis in range(DIMENSIONS):
        dot += <i16>first[axis] * <i16>second[axis]
    return min((max(dot, 0) * 10 + 127 * 127 // 2) // (127 * 127), 10)


cdef inline u8 nesting(const Mention* first, const Mention* second) noexcept nogil:
    if second.start > first.end + 1:
        return 0
    if second.start >= first.end:
        return 1 + second.start - first.end
    if second.end > first.end:
        return 3
    return 4 + (first.start == second.start) + 2 * (first.end == second.end)


cdef inline u8 path(const Mention* first, const Mention* second, const i32* parent) noexcept nogil:
    if first.sentence != second.sentence:
        return 0
    cdef Path found = find_path(parent, first.head, second.head, PATH_REACH)
    return 1 + (PATH_REACH + 1) * found.up + found.down if found.up >= 0 else 0
