cimport cython

from corefx._core.base.types cimport i32, u32


# The columns of Tokens.atoms, in the order of ATTRIBUTES. 0 always means "none".
cdef enum:
    WORD, SHAPE, PREFIX, SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4     # from the spelling
    KNOWN, CHOICES, USUAL, SURE, GROUP, CLUSTER, NICHE          # from the vocabulary
    TAG, RIVAL, UPOS, LABEL, EARLIER, LATER                     # from the stages
    N_ATTRIBUTES


cdef struct Node:
    # A token's place in its tree. Each field is a token, or -1.
    i32 parent, first_child, last_child, previous_sibling, next_sibling
    i32 left_edge, right_edge


@cython.final
cdef class Lookup:
    # The position of a key among rising, evenly spread keys.
    cdef const u32[::1] keys    # and two to spare
    cdef const i32[::1] bucket_starts
    cdef int shift

    cdef inline i32 find(self, u32 key) noexcept nogil:
        # -1 if the key is absent. Few buckets hold more than two keys, which need no branch.
        cdef i32 bucket = key >> self.shift, first = self.bucket_starts[bucket], position
        cdef i32 end = self.bucket_starts[bucket + 1]
        if end - first <= 2:
            return ((first + 1) * ((self.keys[first] == key) & (first < end))
                    | (first + 2) * ((self.keys[first + 1] == key) & (first + 1 < end))) - 1
        for position in range(first, end):
            if self.keys[position] == key:
                return position
        return -1


@cython.final
cdef class Tokens:
    # What the stages read and write. `atoms` has one more row, of zeros, for "no token".
    cdef readonly i32 size
    cdef u32[:, ::1] _atoms
    cdef const i32[::1] _starts
    cdef i32[::1] _parent
    cdef Node[::1] tree

    # Rebuilds `tree` for a sentence from its parents, which may be anything.
    cdef void link(self, i32 start, i32 end) noexcept nogil
