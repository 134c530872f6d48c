cimport cython

from corefx._core.base.types cimport i32, u8
from corefx._core.features.shapes cimport Field


cdef enum:
    MAX_COMPARISONS = 256
    LANES = 8
    MAX_KEYS = MAX_COMPARISONS + LANES


cdef enum Operator:
    MATCH
    AGREEMENT
    GAP
    CROSS
    OVERLAP
    SIMILARITY
    NESTING
    PATH
    COSINE
    N_OPERATORS


@cython.final
cdef class Comparer:
    # Comparisons are sorted by operator into lanes, so that no loop branches. What they read of a
    # mention is first packed into a row of keys, one a lane, which serves all its pairs.
    cdef Field[2][MAX_KEYS] fields          # by side (earlier, later) and lane
    cdef i32[MAX_KEYS] place                # of a lane's comparison in the caller's list
    cdef i32[MAX_KEYS] is_agreement
    cdef i32[<int>N_OPERATORS + 1] starts   # each operator's first lane
    cdef readonly i32 count
    cdef readonly i32 n_keys                # the length of a row of keys, with room to overrun

    cdef void pack(self, const u8* row, int side, i32* keys) noexcept nogil
    # Writes a code below 256 for each lane, into room for n_keys. Code 0 is the commonest.
    cdef void compare(self, const u8* first, const i32* first_keys, const u8* second,
                      const i32* second_keys, i32* codes) noexcept nogil
