cimport cython

from corefx._core.types cimport i32, u8, u32, u64


cdef enum:
    BAG_ROOM = 8


@cython.final
cdef class Bags:
    # A small set of word hashes for each mention.
    cdef u32[:, ::1] words
    cdef u8[::1] sizes
    cdef u64[::1] signatures    # one bit a word: bags with no common bit share no word
    cdef readonly i32 count


cdef inline int count_shared(Bags left, i32 first, Bags right, i32 second) noexcept nogil:
    cdef int shared = 0, a, b
    if left.signatures[first] & right.signatures[second]:
        for a in range(left.sizes[first]):
            for b in range(right.sizes[second]):
                shared += left.words[first, a] == right.words[second, b]
    return shared
