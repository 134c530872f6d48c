from corefx._core.base.types cimport i32
from corefx._core.discourse.chain cimport N_SLOTS
from corefx._core.discourse.people cimport People
from corefx._core.discourse.speeches cimport Speeches


cpdef enum:
    N_UNKNOWN = 2       # the first slots stand for people who are not among the candidates

cdef enum:
    MAX_FEATURES = 84
    MAX_GAP_FEATURES = 16

cpdef enum TagKind:
    UNTAGGED
    PRONOUN_TAG         # "she said"
    DESCRIPTION_TAG     # "said the girl", who may be someone with a name
    FIXED_TAG           # it settles the speaker


cdef struct Evidence:
    # Of one speech.
    TagKind tag_kind
    i32 size
    i32[<int>N_SLOTS] entity
    float[<int>N_SLOTS][<int>MAX_FEATURES] features
    float[<int>MAX_GAP_FEATURES] gap    # between it and the speech before


# The tag's entity, if there is one, has the slot N_UNKNOWN. `cursor` starts at 0, and speeches
# are described in order.
cdef void describe_speech(Evidence* evidence, Speeches speeches, const People* people, i32 index,
                          i32* cursor) noexcept nogil
