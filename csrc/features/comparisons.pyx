"""Comparisons of two mentions. corefx/features/templates.py says what each code means.

One mention meets a block of earlier ones, operator by operator.
"""

cimport cython
from libc.math cimport sqrt
from libc.string cimport memcpy

from corefx._core.base.bits cimport lowest_bit, padded
from corefx._core.base.types cimport i8, i64
from corefx._core.features.records cimport Mention
from corefx._core.features.shapes cimport Bag

import numpy as np


cdef extern from "features/comparisons.h" nogil:
    void read_keys(i32* keys, const u8* row, const u32* offsets, const i32* masks, int n_lanes)
    void equal_lanes(u64* found, const Side* earlier, int count, const i32* keys, int first,
                     int n_lanes)
    void meeting_lanes(u64* found, const Side* earlier, int count, const i32* keys, int first,
                       int n_lanes)
    int count_common(const u32* left, const u32* right)
    void dot_products(i32* dots, const Side* earlier, int count, int offset, const i8* vector)

# In the order of the enum Operator.
OPERATORS = (
    "match", "agreement", "overlap", "cross", "gap", "similarity", "nesting", "path", "cosine"
)
GAP_EDGES = (0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 250)

cdef enum:
    MAX_GAP = 250
    PATH_REACH = 3

cdef i32[MAX_KEYS] NO_KEYS
cdef u8[MAX_GAP + 2] GAP_CODES
GAP_CODES[:] = np.searchsorted(GAP_EDGES, np.arange(-1, MAX_GAP + 1), side="right").tolist()


@cython.final
cdef class Comparer:
    """Runs comparisons.

    Each is an operator, its number of codes, and the (offset, width) of what it reads on each side.
    """

    def __init__(self, list comparisons not None):
        cdef i32 lane = 0, side
        if len(comparisons) > MAX_COMPARISONS:
            raise ValueError(f"at most {MAX_COMPARISONS} comparisons can run together")
        sizes = [size for _, size, _, _ in comparisons]
        self.count = len(sizes)
        self.bases = np.cumsum([0, *sizes], dtype=np.int32)
        self.owners = np.arange(self.count, dtype=np.int32).repeat(sizes)
        for number, name in enumerate(OPERATORS):
            if number in (OVERLAP, CROSS, GAP, SIMILARITY):
                lane = self.n_packed = padded(lane)
            self.starts[number] = lane
            for place, (operator, _, *fields) in enumerate(comparisons):
                if operator != name:
                    continue
                for side in range(2):
                    self.read(side, lane, number, Field(fields[side][0], fields[side][1]))
                self.base_of[lane] = self.bases[place]
                if number == AGREEMENT:
                    self.agreements[lane // 64] |= 1ULL << lane % 64
                lane += 1
            self.ends[number] = lane
        self.n_keys = self.n_packed + 8

    cdef void read(self, int side, i32 lane, Operator operator, Field field) noexcept:
        cdef Bag bag
        self.fields[side][lane] = field
        self.offsets[side][lane] = field.offset
        self.masks[side][lane] = 255 if field.width == 1 else -1
        if operator == OVERLAP:
            self.offsets[side][lane] += <char*>&bag.signature - <char*>&bag

    def run(self, const u8[:, ::1] mentions, const i32[::1] first, const i32[::1] second):
        """The codes of pairs of mention numbers: a row a pair, a column a comparison."""
        cdef u8[:, ::1] result = np.zeros((first.shape[0], self.count), dtype=np.uint8)
        cdef i32[MAX_EARLIER + 1][MAX_KEYS] keys
        cdef Side[MAX_EARLIER] earlier
        cdef Side later
        cdef Outcomes[MAX_EARLIER] found
        cdef Py_ssize_t pair = 0
        cdef i32 count, index, each, number, owner
        with nogil:
            while pair < first.shape[0]:
                later = Side(&mentions[second[pair], 0], &keys[<int>MAX_EARLIER][0])
                self.pack(later.row, 1, keys[<int>MAX_EARLIER])
                count = 0
                while (count < min(<int>MAX_EARLIER, first.shape[0] - pair)
                       and second[pair + count] == second[pair]):
                    earlier[count] = Side(&mentions[first[pair + count], 0], &keys[count][0])
                    self.pack(earlier[count].row, 0, keys[count])
                    count += 1
                self.compare(earlier, count, later, found)
                for index in range(count):
                    for each in range(found[index].count):
                        number = found[index].numbers[each]
                        owner = self.owners[number]
                        result[pair, owner] = number - self.bases[owner]
                    pair += 1
        return result.base

    cdef void pack(self, const u8* row, int side, i32* keys) noexcept nogil:
        cdef Side own = Side(row, keys)
        cdef i32 lane = 0, end = self.starts[<int>OVERLAP]
        cdef u64 zeros
        read_keys(keys, row, self.offsets[side], self.masks[side], self.n_packed)
        while lane < end:
            equal_lanes(&zeros, &own, 1, NO_KEYS, lane, min(64, end - lane))
            zeros |= ~1ULL << (min(64, end - lane) - 1)
            memcpy(keys + self.n_packed + lane // 32, &zeros, sizeof(zeros))
            lane += 64
        # The outcome of a cross is then the sum of its two keys.
        for lane in range(self.starts[<int>CROSS], self.ends[<int>CROSS]):
            keys[lane] = (keys[lane] & 15) + self.base_of[lane] if side else (keys[lane] & 15) << 4

    cdef void compare(self, const Side* earlier, i32 count, Side later,
                      Outcomes* found) noexcept nogil:
        cdef i32 size = compare_columns(self, earlier, count, later, found), index
        size = compare_vectors(self, earlier, count, later, found, size)
        size = compare_places(self, earlier, count, later, found, size)
        for index in range(count):
            found[index].count = size
        add_equalities(self, earlier, count, later, found)
        add_overlaps(self, earlier, count, later, found)


# Each pair has an outcome of these operators. They write after the first `size`, and return the
# new size.
cdef inline i32 compare_columns(Comparer self, const Side* earlier, i32 count, Side later,
                                Outcomes* found) noexcept nogil:
    cdef Py_ssize_t start = self.starts[<int>CROSS], size = self.ends[<int>CROSS] - start
    cdef Py_ssize_t index, lane, first = 0
    cdef i32[8] right, sums
    cdef i32 base, key
    while first < size:
        memcpy(right, later.keys + start + first, sizeof(right))
        for index in range(count):
            memcpy(sums, earlier[index].keys + start + first, sizeof(sums))
            for lane in range(8):
                sums[lane] += right[lane]
            memcpy(&found[index].numbers[first], sums, sizeof(sums))
        first += 8
    for lane in range(self.starts[<int>GAP], self.ends[<int>GAP]):
        base = self.base_of[lane]
        key = later.keys[lane]
        for index in range(count):
            found[index].numbers[size] = base + gap(earlier[index].keys[lane], key)
        size += 1
    return size


cdef inline i32 compare_vectors(Comparer self, const Side* earlier, i32 count, Side later,
                                Outcomes* found, i32 size) noexcept nogil:
    cdef i32[MAX_EARLIER] dots
    cdef Py_ssize_t index, lane
    cdef Field left, right
    cdef i32 base
    for lane in range(self.starts[<int>SIMILARITY], self.ends[<int>SIMILARITY]):
        base = self.base_of[lane]
        dot_products(dots, earlier, count, self.fields[0][lane].offset,
                     <const i8*>(later.row + self.fields[1][lane].offset))
        for index in range(count):
            found[index].numbers[size] = base + similarity(dots[index])
        size += 1
    for lane in range(self.starts[<int>COSINE], self.ends[<int>COSINE]):
        left = self.fields[0][lane]
        right = self.fields[1][lane]
        for index in range(count):
            found[index].numbers[size] = self.base_of[lane] + cosine(
                <float*>(earlier[index].row + left.offset), <float*>(later.row + right.offset),
                min(left.width, right.width) // 4)
        size += 1
    return size


cdef inline i32 compare_places(Comparer self, const Side* earlier, i32 count, Side later,
                               Outcomes* found, i32 size) noexcept nogil:
    cdef Py_ssize_t index, lane
    for lane in range(self.starts[<int>NESTING], self.ends[<int>NESTING]):
        for index in range(count):
            found[index].numbers[size] = self.base_of[lane] + nesting(
                <Mention*>earlier[index].row, <Mention*>later.row)
        size += 1
    for lane in range(self.starts[<int>PATH], self.ends[<int>PATH]):
        for index in range(count):
            found[index].numbers[size] = self.base_of[lane] + path(
                <Mention*>earlier[index].row, <Mention*>later.row)
        size += 1
    return size


# These mostly have code 0, which they leave out.
cdef inline void add_equalities(Comparer self, const Side* earlier, i32 count, Side later,
                                Outcomes* found) noexcept nogil:
    cdef u64[MAX_EARLIER] equal
    cdef u64 left_zeros, right_zeros, lanes, agreements, agreeing
    cdef i32 first = 0, end = self.starts[<int>OVERLAP], index, lane, bits_at
    cdef i32* numbers
    while first < end:
        bits_at = self.n_packed + first // 32
        agreements = self.agreements[first // 64]
        memcpy(&right_zeros, later.keys + bits_at, sizeof(u64))
        equal_lanes(equal, earlier, count, later.keys, first, min(64, end - first))
        for index in range(count):
            memcpy(&left_zeros, earlier[index].keys + bits_at, sizeof(u64))
            lanes = ~(left_zeros | right_zeros) & (equal[index] | agreements)
            agreeing = equal[index] & agreements
            numbers = &found[index].numbers[found[index].count]
            while lanes:
                lane = lowest_bit(lanes)
                lanes &= lanes - 1
                numbers[0] = self.base_of[first + lane] + 1 + (agreeing >> lane & 1)
                numbers += 1
            found[index].count = numbers - &found[index].numbers[0]
        first += 64


cdef inline void add_overlaps(Comparer self, const Side* earlier, i32 count, Side later,
                              Outcomes* found) noexcept nogil:
    cdef u64[MAX_EARLIER] meeting
    cdef u64 lanes
    cdef i32 first = self.starts[<int>OVERLAP], end = self.starts[<int>CROSS], index, lane
    while first < end:
        meeting_lanes(meeting, earlier, count, later.keys, first, min(64, end - first))
        for index in range(count):
            lanes = meeting[index]
            while lanes:
                lane = first + lowest_bit(lanes)
                lanes &= lanes - 1
                found[index].numbers[found[index].count] = self.base_of[lane] + overlap(
                    <Bag*>(earlier[index].row + self.fields[0][lane].offset),
                    <Bag*>(later.row + self.fields[1][lane].offset))
                found[index].count += 1
        first += 64


cdef inline u8 gap(i64 first, i64 second) noexcept nogil:
    return GAP_CODES[min(max(second - first, -1), MAX_GAP) + 1]


cdef inline u8 overlap(const Bag* first, const Bag* second) noexcept nogil:
    cdef int shared = count_common(first.words, second.words)
    cdef int least = min(first.size, second.size)
    cdef int within = (shared == first.size) + 2 * (shared == second.size)
    return (shared > 0) * (1 + (2 * shared >= least) + within)


cdef inline u8 similarity(i32 product) noexcept nogil:
    # The cosine in tenths.
    cdef u32 dot = max(product, 0)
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
    cdef u64 meetings = 0
    cdef int up, down
    if first.sentence != second.sentence:
        return 0
    for up in range(PATH_REACH + 1):
        for down in range(PATH_REACH + 1):
            meetings |= <u64>((above_first[up] == above_second[down]) & (above_first[up] >= 0)) << (
                1 + (PATH_REACH + 1) * up + down)
    return lowest_bit(meetings | (meetings == 0))
