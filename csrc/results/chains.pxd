cimport cython

from corefx._core.base.types cimport i32
from corefx._core.entities.display cimport Name
from corefx._core.entities.namer cimport Namer


cdef enum Goal:
    FIRST_MENTION
    PROPER_NAME
    ARGUMENT        # a noun that is not just said of something
    NOUN
    N_GOALS


cdef struct Path:
    bint is_known
    i32 mention     # where it leads, or -1 if nowhere
    double weakest  # the weakest link before the first noun
    double beyond   # the confidence from that noun on


@cython.final
cdef class Candidate:
    cdef readonly Name name
    cdef readonly double confidence
    cdef readonly Name source   # the form of the name that the chain reached


@cython.final
cdef class Chains:
    cdef readonly Namer namer
    cdef Path* paths    # (mentions, N_GOALS)
    cdef i32* waiting   # a stack of mentions

    cpdef list candidates(self, i32 mention)
    cpdef Candidate proper(self, i32 mention)
    cpdef double to_first(self, i32 mention) except -1
    cpdef bint describes(self, i32 mention) except -1
    cdef Path* path(self, i32 mention, Goal goal) except NULL
    cdef bint is_goal(self, i32 mention, Goal goal) except -1
