cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.features.shapes cimport Field


cdef struct Lookup:
    Field earlier       # a column or, if it is wider than that, a bag
    Field later
    i32 limit


cdef struct Posting:
    # A mention that has a word in one lookup's `earlier` attribute.
    i32 mention
    i32 previous        # the posting before it with the same word, or 0


cdef struct Head:
    u32 word
    i32 posting         # its latest, or 0 in a free slot


cdef struct Cursor:
    i32 posting         # the next to visit
    i32 left            # how many more its lookup may visit


@cython.final
cdef class CandidateIndex:
    cdef const Lookup[::1] lookups
    cdef i32 noun_window, pronoun_window, horizon
    cdef readonly i32 max_candidates    # of one mention
    # Of the document in hand
    cdef const u8* rows
    cdef Py_ssize_t row_size
    cdef i32 n_mentions
    cdef Posting* postings
    cdef i32 n_postings
    cdef Head* heads    # open addressing, by word
    cdef u32 mask
    cdef i32* taken_by  # the last mention that each one was a candidate of
    # Of the mention in hand
    cdef u32* words
    cdef Cursor* cursors

    cdef int begin(self, const u8* rows, Py_ssize_t row_size, i32 n_mentions,
                   Arena scratch) except -1 nogil
    # Writes a mention's candidates in ascending order and returns how many. Call it for each
    # mention in turn.
    cdef i32 find(self, i32 mention, i32* found) noexcept nogil

    cdef inline const u8* row(self, i32 mention) noexcept nogil:
        return self.rows + mention * self.row_size
