cimport cython

from corefx._core.base.types cimport i32, i64
from corefx._core.text.tokenfacts cimport TokenFacts


cdef struct Party:
    i64 identity        # equal for what seems to be one person; 0 if unknown
    i64 first_name, last_name


cdef struct Turn:
    # A stretch of text in one voice.
    Party voice, listener
    i32 quotation       # its number from 1, or 0 outside quotations
    i32 reporter        # the subject of the verb that reports the quotation, or -1
    i32 actor           # the subject of the narration just before the quotation, or -1
    i32 exchange        # rises with each quotation that does not continue the one before


@cython.final
cdef class Voices:
    cdef TokenFacts facts
    cdef Turn* turns
    cdef i32* turn_of   # by token
    cdef i32 n_turns, room

    # Call once `facts` is filled.
    cdef int listen(self) except -1 nogil
    cdef i32 add(self, Turn turn) except -1 nogil

    cdef inline const Turn* at(self, i32 token) noexcept nogil:
        return &self.turns[self.turn_of[token]]
