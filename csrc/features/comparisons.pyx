"""Comparisons of two mentions. corefx/features/templates.py says what each code means."""

cimport cython
from libc.math cimport sqrt

from corefx._core.base.types cimport i8, i64, u32
from corefx._core.features.records cimport Mention
from corefx._core.features.shapes cimport Bag, value_of

import numpy as np


cdef extern from "base/equality.h" nogil:
    void compare_rows(const i32* left, const i32* right, const i32* offsets, int count, i32* codes)
    int count_common(const u32* left, const u32* right)
    i32 dot_bytes(const i8* left, const i8* right)

# In the order of the enum Operator.
OPERATORS = (
    "match", "agreement", "gap", "cross", "overlap", "similarity", "nesting", "path", "cosine"
)
GAP_EDGES = (0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 250)

cdef enum:
    MAX_GAP = 250
    PATH_REACH = 3

cdef u8[MAX_GAP + 2] GAP_CODES
GAP_CODES[:] = np.searchsorted(GAP_EDGES, np.arange(-1, MAX_GAP + 1), side="right").tolist()


@cython.final
cdef class Comparer:
    """Runs comparisons, each an operator and the (offset, width) of what it reads on each side."""

    def __init__(self, list comparisons not None):
        if len(comparisons) > MAX_COMPARISONS:
            raise ValueError(f"at most {MAX_COMPARISONS} comparisons can run together")
        for number, name in enumerate(OPERATORS):
            for place, (operator, left, right) in enumerate(comparisons):
                if operator == name:
                    self.fields[0][self.count] = Field(left[0], left[1])
                    self.fields[1][self.count] = Field(right[0], right[1])
                    self.place[self.count] = place
                    self.is_agreement[self.count] = number == AGREEMENT
                    self.count += 1
            self.starts[number + 1] = self.count
        self.n_keys = (self.count // LANES + 1) * LANES

    def run(self, const u8[:, ::1] mentions, const i32[::1] first, const i32[::1] second):
        """The codes of pairs of mention numbers: a row a pair, a column a comparison."""
        cdef u8[:, ::1] result = np.empty((first.shape[0], self.count), dtype=np.uint8)
        cdef i32[MAX_KEYS] first_keys, second_keys, codes
        cdef Py_ssize_t pair
        cdef i32 lane
        with nogil:
            for pair in range(first.shape[0]):
                self.pack(&mentions[first[pair], 0], 0, first_keys)
                if pair == 0 or second[pair] != second[pair - 1]:
                    self.pack(&mentions[second[pair], 0], 1, second_keys)
                self.compare(&mentions[first[pair], 0], first_keys, &mentions[second[pair], 0],
                             second_keys, codes)
                for lane in range(self.count):
                    result[pair, self.place[lane]] = codes[lane]
        return result.base

    cdef void pack(self, const u8* row, int side, i32* keys) noexcept nogil:
        cdef const Field* fields = self.fields[side]
        cdef i32 lane
        for lane in range(self.starts[<int>OVERLAP]):
            keys[lane] = value_of(row, fields[lane])
        for lane in range(self.starts[<int>OVERLAP], self.starts[<int>SIMILARITY]):
            keys[lane] = <i32>(<const Bag*>(row + fields[lane].offset)).signature
        for lane in range(self.starts[<int>SIMILARITY], self.n_keys):
            keys[lane] = 0

    cdef void compare(self, const u8* first, const i32* first_keys, const u8* second,
                      const i32* second_keys, i32* codes) noexcept nogil:
        cdef i32[<int>N_OPERATORS + 1] starts = self.starts
        cdef const Field* left = self.fields[0]
        cdef const Field* right = self.fields[1]
        cdef i32 lane
        compare_rows(first_keys, second_keys, self.is_agreement, starts[<int>GAP], codes)
        for lane in range(starts[<int>GAP], starts[GAP + 1]):
            codes[lane] = gap(first_keys[lane], second_keys[lane])
        for lane in range(starts[<int>CROSS], starts[CROSS + 1]):
            codes[lane] = (first_keys[lane] & 15) << 4 | (second_keys[lane] & 15)
        for lane in range(starts[<int>OVERLAP], starts[OVERLAP + 1]):
            codes[lane] = 0
            if first_keys[lane] & second_keys[lane]:
                codes[lane] = overlap(<Bag*>(first + left[lane].offset),
                                      <Bag*>(second + right[lane].offset))
        for lane in range(starts[<int>SIMILARITY], starts[SIMILARITY + 1]):
            codes[lane] = similarity(<i8*>(first + left[lane].offset),
                                     <i8*>(second + right[lane].offset))
        for lane in range(starts[<int>NESTING], starts[NESTING + 1]):
            codes[lane] = nesting(<Mention*>first, <Mention*>second)
        for lane in range(starts[<int>PATH], starts[PATH + 1]):
            codes[lane] = path(<Mention*>first, <Mention*>second)
        for lane in range(starts[<int>COSINE], starts[COSINE + 1]):
            codes[lane] = cosine(<float*>(first + left[lane].offset),
                                 <float*>(second + right[lane].offset),
                                 min(left[lane].width, right[lane].width) // 4)


cdef inline u8 gap(i64 first, i64 second) noexcept nogil:
    return GAP_CODES[min(max(second - first, -1), MAX_GAP) + 1]


cdef inline u8 overlap(const Bag* first, const Bag* second) noexcept nogil:
    cdef int shared = count_common(first.words, second.words)
    if not shared:
        return 0
    if shared < min(first.size, second.size):
        return 1 + (2 * shared >= min(first.size, second.size))
    return 2 + (shared == first.size) + 2 * (shared == second.size)


cdef inline u8 similarity(const i8* first, const i8* second) noexcept nogil:
    # The cosine in tenths.
    cdef u32 dot = max(dot_bytes(first, second), 0)
    return min((dot * 10 + 127 * 127 // 2) // (127 * 127), 10U)


cdef u8 cosine(const float* first, const float* second, i32 count) noexcept nogil:
    # 0 for a vector of zeros; then the tenths from -1; and last, the same direction.
    cdef double dot = 0, first_square = 0, second_square = 0
    cdef i32 axis
    for axis in range(count):
        dot += <double>first[axis] * second[axis]
        first_square += <double>first[axis] * first[axis]
        second_square += <double>second[axis] * second[axis]
    if first_square == 0 or second_square == 0:
        return 0
    dot /= sqrt(first_square * second_square)
    return 21 if dot > 0.999 else 1 + <int>(10 * max(dot + 1, 0))


cdef inline u8 nesting(const Mention* first, const Mention* second) noexcept nogil:
    if second.start > first.end + 1:
        return 0
    if second.start >= first.end:
        return 1 + second.start - first.end
    if second.end > first.end:
        return 3
    return 4 + (first.start == second.start) + 2 * (first.end == second.end)


cdef inline u8 path(const Mention* first, const Mention* second) noexcept nogil:
    # The steps up to the lowest common ancestor, and down from it.
    cdef const i32* above_first = &first.head
    cdef const i32* above_second = &second.head
    cdef int up, down
    if first.sentence != second.sentence:
        return 0
    for up in range(PATH_REACH + 1):
        for down in range(PATH_REACH + 1):
            if above_first[up] == above_second[down] and above_first[up] >= 0:
                return 1 + (PATH_REACH + 1) * up + down
    return 0
