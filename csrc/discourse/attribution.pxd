cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.voices cimport Voices
from corefx._core.document.batch cimport Doc
from corefx._core.text.tokenfacts cimport Token


cdef struct Speech:
    # One or more quotations in a row that are one person's turn.
    i32 start           # the opening mark of the first
    i32 end             # where the last one ends
    i32 speaker         # mentions, or -1
    i32 listener
    i32 called          # a vocative in it
    float confidence    # in the speaker
    u32 cues            # of its words
    bint is_tagged
    bint asks


@cython.final
cdef class Attribution:
    cdef Voices voices
    cdef const Doc* doc
    cdef const Token* tokens
    cdef i32 person_type    # among the model's types, or -1
    cdef Speech* speeches
    cdef i32 n_speeches
    cdef i32* speech_of     # by turn of `voices`; -1 for narration and scare quotes
    cdef i32* mention_at    # by token: the mention that it heads or else lies in, or -1
    cdef i32* first_from    # by token: the first mention that starts there or later
    cdef i32* paragraph_of  # by token: where its paragraph starts

    # Finds the turns of a parsed document.
    cdef int read(self, const Doc* doc, Arena scratch) except -1 nogil
    # Finds the speeches, once the document's mentions have heads, entities and types.
    cdef int attribute(self, Arena scratch) except -1 nogil
