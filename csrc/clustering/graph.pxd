cimport cython
from libc.math cimport INFINITY

from corefx._core.base.types cimport i32, i64


cdef enum:
    MIN_PREFETCHED = 100_000    # items; a smaller graph's labels stay in the cache
    # A loop over edges fetches the label of the one this far ahead, and at half the distance what
    # that label leads to. `others` goes on with valid items for so long after any row.
    AHEAD = 48


cdef struct Slot:
    # What a loop over edges needs of the cluster at their other end, in one cache line.
    i32 mass    # its records
    i32 place   # in the list of those found so far, or else NONE


# A slot for each mass, and `spare` more of mass 0.
cdef empty_slots(const i32[::1] masses, i32 spare)


cdef struct Row:
    # One item's edges. A dense row includes the item itself, with a score of 0.
    const i32* others
    const float* scores
    const i32* counts   # the pairs of records behind each score; NULL if all are 1
    i64 length


@cython.final
cdef class ScoreGraph:
    # A correlation clustering problem whose items each stand for one or more records. It never
    # changes, so threads share it. A score of -inf forbids a pair, and edges may be parallel.
    cdef readonly i32 n_items
    cdef readonly bint dense
    cdef readonly double absent         # the score of two records without an edge; 0 if dense
    cdef readonly i64 max_size          # in records
    cdef readonly i32 n_sources
    cdef bint constrained               # by max_size or by sources
    cdef const i32[::1] masses          # (n_items) each item's records
    cdef const i64[::1] starts          # (n_items + 1) CSR offsets; each edge is under both ends
    cdef const i32[::1] others          # (n_slots), or if dense the one row 0, 1, 2, ...
    cdef const float[::1] scores        # (n_slots)
    cdef const i32[::1] counts          # (n_slots), or None
    cdef const i64[::1] source_starts   # (n_items + 1) CSR offsets into `sources`
    cdef const i32[::1] sources

    cdef inline Row row(self, i32 item) noexcept nogil:
        cdef i64 start = self.starts[item]
        cdef Row row = Row(&self.others[0], &self.scores[0] + start, NULL, 0)
        row.length = self.starts[item + 1] - start
        if not self.dense:
            row.others += start
        if self.counts is not None:
            row.counts = &self.counts[0] + start
        return row

    cdef inline double with_absent(self, double listed, i64 n_absent) noexcept nogil:
        # Absent pairs are counted and then priced, so that a huge price takes no precision.
        if n_absent == 0 or self.absent == 0 or listed == -INFINITY:
            return listed
        return listed + self.absent * n_absent

    cdef void inherit(self, ScoreGraph fine, const i32[::1] groups, const i32[::1] order) except *


cdef inline i32 count_at(Row row, i64 edge) noexcept nogil:
    return 1 if row.counts == NULL else row.counts[edge]


cdef inline i32 place_in_list(i32 value, i32* place, i32* values, i32* count) noexcept nogil:
    # Appends `value` unless it has a `place`, without a branch, which could not be predicted.
    cdef i32 is_new = place[0] < 0
    cdef i32 at = place[0] + is_new * (count[0] + 1)
    place[0] = at
    values[count[0]] = value
    count[0] += is_new
    return at
