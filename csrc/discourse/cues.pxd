from corefx._core.base.types cimport u32


cdef enum:  # The lists of corefx/text/english/discourse.py, as bits.
    FIELD = 1 << 0
    SENDER_KEY = 1 << 1
    RECIPIENT_KEY = 1 << 2
    COPY_KEY = 1 << 3
    OTHER_KEY = 1 << 4
    GREETING = 1 << 5
    CLOSING = 1 << 6
    COURTESY = 1 << 7
    MALE_TITLE = 1 << 8
    FEMALE_TITLE = 1 << 9
    OTHER_TITLE = 1 << 10
    ROLE = 1 << 11
    PARTICLE = 1 << 12
    GROUP = 1 << 13
    DAY_PART = 1 << 14
    DATE = 1 << 15
    FIRST_PERSON = 1 << 16
    SECOND_PERSON = 1 << 17
    TALK = 1 << 18
    FUNCTION_WORD = 1 << 19
    ASPECT = 1 << 20
    ADDRESSING_VERB = 1 << 21
    FACING_VERB = 1 << 22
    TOWARDS = 1 << 23
    ABSTRACT_ENDING = 1 << 24
    CLASS = 1 << 25
    REPLYING_VERB = 1 << 26
    CONTINUING_VERB = 1 << 27
    THINKING_VERB = 1 << 28
    RELATIVE = 1 << 29
    VOICE = 1 << 30

    HEADER_KEY = SENDER_KEY | RECIPIENT_KEY | COPY_KEY | OTHER_KEY
    TITLE = MALE_TITLE | FEMALE_TITLE | OTHER_TITLE
    PERSONAL = FIRST_PERSON | SECOND_PERSON


# The lists that hold a word, which is the low half of its folded hash.
cdef u32 cues_of(u32 word) noexcept nogil
# That hash, for a word in lower case.
cdef u32 word_hash(const char* word) noexcept nogil
