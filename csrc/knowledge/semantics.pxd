# The categories of corefx/knowledge/semantics.py. Stored tables depend on the numbers, so each
# only ever grows at its end.

from corefx._core.base.types cimport u32, u64

cpdef enum SemanticClass:
    HUMAN = 1
    ORGANIZATION
    TEAM
    INSTITUTION
    SETTLEMENT
    REGION
    LANDFORM
    STRUCTURE
    VEHICLE
    WORK
    EVENT
    PRODUCT
    ORGANISM
    OTHER_CLASS

cdef enum:
    # Room for the classes by their numbers, in one SIMD register.
    CLASS_ROOM = 16

cpdef enum Usage:
    # How a mention uses a word. The first three give a prior, of which a mention has one.
    AS_NOUN = 1
    AS_ENDING           # the last letters of a noun
    AS_SHAPE            # not a word, but a name's length, article and capitals
    AS_NAME             # all of a name
    AS_FIRST_WORD       # of a longer name
    AS_LAST_WORD
    AS_VERB_OF_SUBJECT  # the lemma that the mention is the subject of
    AS_VERB_OF_OBJECT
    AS_POSSESSION
    AS_PREPOSITION      # before a name: alone, and mixed with its governor

cpdef enum Givenness:
    # Of the first word of people's names.
    ALSO_SURNAME = 1
    ONLY_GIVEN

cpdef enum Animacy:
    ANIMATE = 1
    INANIMATE


cdef inline u64 joined(u32 high, u32 low) noexcept nogil:
    # The key of a usage and a word, or of two words.
    return <u64>high << 32 | low
