cimport cython

from corefx._core.base.types cimport i32
from corefx._core.entities.parsed cimport ParsedText


@cython.final
cdef class Name:
    cdef readonly str text          # as it is written in the middle of a sentence
    cdef readonly bint is_proper, is_plural
    cdef readonly i32 start, stop   # the tokens that it was taken from
    cdef readonly i32 mention
    cdef readonly bint has_owner    # its "the" stands for the possessive pronoun at `start`
    cdef frozenset known_words

    cpdef bint resembles(self, Name other) except -1


cdef Name read_name(ParsedText parsed, i32 mention, bint is_person)
cdef Name read_conjuncts(ParsedText parsed, i32 mention)
cdef Name best_name(list names)
