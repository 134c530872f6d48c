cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.text.tokenfacts cimport Token, TokenFacts


cdef enum:
    NARRATOR = 1        # the voice of a text without speakers
    MAX_REPLY = 30      # tokens between a speech and a prompt answer


cdef struct Party:
    u32 identity        # equal for what seems to be one person; 0 if unknown
    u32 first_name, last_name


cdef struct Turn:
    # A stretch of text in one voice.
    Party voice, listener
    i32 quotation       # its number from 1, or 0 outside quotations
    i32 reporter        # the subject of the verb that reports the quotation, or -1
    i32 actor           # the subject of the narration just before the quotation, or -1
    i32 exchange        # rises with each quotation that does not continue the one before
    # Of a quotation:
    i32 start           # its opening mark
    i32 end             # its closing mark, or else the token after it
    u32 cues            # of its words
    bint asks
    bint is_closed
    bint is_speech      # and no title or scare quote
    bint goes_on        # with the speech of the quotation before


@cython.final
cdef class Voices:
    cdef TokenFacts facts
    cdef Turn* turns
    cdef i32* turn_of   # by token
    cdef u8* is_nested  # by token: whether it lies in a quotation within a quotation
    cdef i32 n_turns

    # Call each time that `facts` has been filled.
    cdef int find_turns(self, Arena scratch) except -1 nogil

    cdef inline i32 add(self, Turn turn) noexcept nogil:
        self.turns[self.n_turns] = turn
        self.n_turns += 1
        return self.n_turns - 1

    cdef inline const Turn* at(self, i32 token) noexcept nogil:
        return &self.turns[self.turn_of[token]]


cdef inline u32 voice_of(i32 speaker) noexcept nogil:
    return NARRATOR + speaker


# Whether a noun phrase calls someone, as in "Ada, come here" and "Thanks, Ada."
cdef bint is_vocative(const Token* tokens, i32 start, i32 end, i32 head) noexcept nogil
