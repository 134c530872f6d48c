cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.entities.census cimport Census
from corefx._core.entities.namesets cimport NameModel


cdef struct Characters:
    # A partition of a census's variants. Each character is a circular list, named by one member.
    NameModel model
    i32* character_of   # by variant
    i32* next
    float* scores       # by character


@cython.final
cdef class NameClusterer:
    cdef const float[::1] weights
    cdef object search
    cdef i32 min_mentions

    cdef int cluster(self, Characters* found, const Census* census, i32 n_mentions,
                     Arena scratch) except -1 nogil
    cdef int search_groups(self, Characters* found, i32 n_mentions, Arena scratch) except -1 nogil
    cdef int search_group(self, Characters* found, const i32* members, i32 count,
                          i32 n_mentions) except -1 with gil


# Writes a character's variants, but for `left_out`, and returns how many.
cdef i32 list_variants(const Characters* found, i32 character, i32 left_out,
                       i32* members) noexcept nogil
