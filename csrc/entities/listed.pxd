cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i32, u8, u64
from corefx._core.document.batch cimport Doc


cpdef enum Sort:
    # What the user says an entity is, if not a Gender.
    SOME_PERSON = 3
    SOME_THING

cdef enum:
    MAX_WEIGHED = 64    # bearers of a shared name that are compared at each use

cdef enum Spelling:
    # The least strict of a name's listed spellings.
    ANY_CASE = 1
    WITH_CAPITAL
    ALL_CAPITALS


cdef struct Match:
    i32 start       # its tokens, half-open
    i32 end
    i32 body        # the first of them after any article
    i32 limit       # a mention that ends after this token is a coordination
    i32 row
    i32 bearer      # of a shared name, from 1, if the stage has settled it; or 0


@cython.final
cdef class Gazetteer:
    cdef KeyIndex index             # of every name and each of its beginnings
    cdef const i32[::1] starts      # by row: where its bearers start; a mere beginning has none
    cdef const i32[::1] bearers
    cdef const u8[::1] spellings    # by row
    cdef const i32[::1] owners      # by row: the one entity, from 1, whose `name` it is; or 0
    cdef const u8[::1] sorts        # by entity
    cdef const u64[:, ::1] ends     # by entity: the folded first and last words of `name`, or 0

    cdef inline i32 n_bearers(self, i32 row) noexcept nogil:
        return self.starts[row + 1] - self.starts[row]

    cdef inline i32 bearer(self, i32 row, i32 place) noexcept nogil:
        return self.bearers[self.starts[row] + place]


@cython.final
cdef class Matches:
    # Where one document names the listed entities.
    cdef Gazetteer gazetteer
    cdef i32[::1] match_at  # by token: a match's number from 1, or 0
    cdef Match* matches
    cdef object memory

    cdef inline Match* match_of(self, const Doc* doc, i32 mention) noexcept nogil:
        return &self.matches[self.match_at[doc.head[mention]]]

    # The row of the listed name that a mention is, or 0. Heads must be set.
    cdef i32 row_of(self, const Doc* doc, i32 mention) noexcept nogil


# The key of a name so far, once a token's or a whole name's text is added.
cdef u64 extend_key(u64 key, const u8* text, Py_ssize_t length) noexcept nogil
