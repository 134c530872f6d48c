cimport cython

from corefx._core.base.types cimport i32, i64, u32


cdef struct Lookup:
    i32 earlier, later          # offsets in a mention's row
    i32 earlier_is_bag, later_is_bag
    i32 limit


cdef struct Posting:
    # A mention that has a word in one lookup's `earlier` attribute.
    u32 word
    i32 mention
    i32 previous                # the posting before it with the same word, or 0


@cython.final
cdef class Finder:
    cdef const i64[:, ::1] mentions
    cdef const Lookup[::1] lookups
    cdef i32 noun_window, pronoun_window, horizon
    cdef readonly i32 most      # candidates of one mention
    cdef Posting[::1] postings
    cdef i32[::1] latest        # open addressing, from a word to its last posting
    cdef i32[::1] taken_by
    cdef i32 n_postings
    cdef u32 mask

    # Writes a mention's candidates in ascending order and returns how many. Call it for each
    # mention in turn.
    cdef i32 find(self, i32 mention, i32* found) noexcept nogil
    cdef i32 look_up(self, i32 number, i32 mention, i32 near, i32* found, i32 count) noexcept nogil
    cdef void post(self, i32 number, i32 mention) noexcept nogil
