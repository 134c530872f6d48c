cimport cython

from corefx._core.base.types cimport i32, i64, u8


cdef enum:
    MOST_COMPARISONS = 256


cdef enum Operator:
    MATCH
    AGREEMENT
    GAP
    CROSS
    OVERLAP
    SIMILARITY
    NESTING
    PATH
    N_OPERATORS


cdef struct Step:
    i32 place           # of its code in the output
    i32 left, right     # offsets in the rows of the earlier and of the later mention


@cython.final
cdef class Comparer:
    cdef Step[MOST_COMPARISONS] steps           # sorted by operator, so that no loop branches
    cdef i32[<int>N_OPERATORS + 1] starts
    cdef readonly i32 count

    # Writes a small code for each comparison. Code 0 is the commonest, so it can be skipped.
    cdef void compare(self, const i64* first, const i64* second, const i32* parent,
                      u8* codes) noexcept nogil


cdef struct Path:
    int up      # steps from the first token to the lowest common ancestor
    int down    # and from there to the second; both are -1 if there is none within reach


cdef inline Path find_path(const i32* parent, i32 first, i32 second, int reach) noexcept nogil:
    cdef int up, down
    cdef i32 token
    for up in range(reach + 1):
        token = second
        for down in range(reach + 1):
            if token == first:
                return Path(up, down)
            token = parent[token]
            if token < 0:
                break
        first = parent[first]
        if first < 0:
            break
    return Path(-1, -1)
