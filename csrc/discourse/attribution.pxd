cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.discourse.people cimport People
from corefx._core.discourse.speeches cimport Speeches


cdef struct Roles:
    # Of one speech. Someone who is not mentioned has a number from `first_unknown` on.
    i32 speaker         # entities
    i32 listener
    float confidence    # in the speaker
    float listener_confidence


@cython.final
cdef class Weights:
    cdef const float[:, ::1] speaker    # by TagKind and Feature
    cdef const float[:, ::1] listener
    cdef const float[:, ::1] move       # by Move and GapFeature
    cdef const float[:, ::1] calibration    # by TagKind: the slope and intercept on the log odds
    cdef const float[::1] referent      # by ReferentFeature


@cython.final
cdef class Attribution:
    cdef Speeches speeches
    cdef Weights weights
    cdef People people
    cdef Roles* roles   # by speech
    cdef i32 first_unknown
    cdef list deferred  # the documents of a batch whose pronouns are to be revised
    cdef list trace     # if not None, it is given the features, for training
    cdef bint is_traced

    # Call once `speeches` are found. Unless `may_overrule`, a tag's entity is the speaker.
    cdef int attribute(self, bint may_overrule, Arena scratch) except -1 nogil
    # The rows of `quotations`, given a mention of each entity.
    cdef list rows(self, const i32* mention_of)


cdef inline float dot(const float* first, const float* second, Py_ssize_t size) noexcept nogil:
    cdef float total = 0
    cdef Py_ssize_t index
    for index in range(size):
        total += first[index] * second[index]
    return total
