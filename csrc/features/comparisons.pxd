cimport cython

from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.features.shapes cimport Field


cdef extern from "features/comparisons.h":
    ctypedef struct Side:
        # A mention, and the keys that `pack` made of it.
        const u8* row
        const i32* keys


cdef enum:
    MAX_COMPARISONS = 256
    MAX_KEYS = MAX_COMPARISONS + 48     # with padding, and the bits that tell which are not 0
    MAX_EARLIER = 16                    # mentions in one call of `compare`


cdef enum Operator:
    MATCH
    AGREEMENT
    OVERLAP
    CROSS
    GAP
    SIMILARITY
    NESTING
    PATH
    COSINE
    N_OPERATORS


cdef struct Outcomes:
    # Of one pair, in no order. An outcome is its comparison's base plus a code below 256.
    # Those with code 0 may be left out.
    i32 count
    i32[MAX_KEYS] numbers   # with room to overrun


@cython.final
cdef class Comparer:
    # Comparisons are sorted by operator into lanes. What they read of a mention is first packed
    # into a row of keys, one a lane, which serves all its pairs. Overlaps, crosses and gaps each
    # start at a multiple of 8.
    cdef Field[2][MAX_KEYS] fields          # by side (earlier, later) and lane
    cdef u32[2][MAX_KEYS] offsets           # of the keys, by side and lane
    cdef i32[2][MAX_KEYS] masks
    cdef i32[MAX_KEYS] base_of              # by lane
    cdef u64[4] agreements                   # a bit for each lane
    cdef i32[<int>N_OPERATORS] starts, ends     # each operator's lanes
    cdef i32 n_packed                       # the lanes with keys. The bits follow them.
    cdef readonly i32 count
    cdef readonly i32 n_keys                # the length of a row of keys
    cdef const i32[::1] bases               # of each comparison, and then the number of outcomes
    cdef const i32[::1] owners              # the comparison of each outcome

    cdef void read(self, int side, i32 lane, Operator operator, Field field) noexcept
    cdef void pack(self, const u8* row, int side, i32* keys) noexcept nogil
    cdef void compare(self, const Side* earlier, i32 count, Side later,
                      Outcomes* found) noexcept nogil
