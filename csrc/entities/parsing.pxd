from corefx._core.base.types cimport i16, i32, u8, u32
from corefx._core.entities.lists cimport EntityWords
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


cdef enum:
    MAX_WORDS = 6


cdef struct Word:
    u32 hash
    u32 lemma
    u32 initial     # of a capital first letter
    i32 token
    i16 nickname_of
    i16 also_nickname_of
    u8 is_nickname
    u8 is_initial   # "J."
    u8 is_qualifier


cdef struct Name:
    # The words that tell who is meant, in the order of the text.
    Word[6] words   # MAX_WORDS
    i32 n_words
    i32 n_own_words     # those before any "of"
    i32 start       # its tokens, with any title and suffix
    i32 end
    u32 key         # the same for the same words in any order
    u32 letters     # the same for "Data Hub" and "DataHub"
    u32 initials    # of two or more words, in order
    u32 acronym     # the same hash, for one word in capitals
    u32 suffix
    u32 title_word
    u8 title        # a NameWord, or 0
    u8 address      # an Address
    u8 rank         # see EntityWord


cdef bint may_be_name(const Mention* mention, TokenFacts facts) noexcept nogil
# Whether the mention is a name, which is then written.
cdef bint parse_name(const Mention* mention, TokenFacts facts, EntityWords listed,
                     Name* name) noexcept nogil
# 0 unless `shorter` is a form of `full`; 1 if it has only words of `full`; 2 if it shortens some.
cdef int is_form_of(const Name* shorter, const Name* full, TokenFacts facts,
                    KnownWords known) noexcept nogil
cdef bint is_same_word(const Word* first, const Word* second, TokenFacts facts) noexcept nogil
cdef bint is_nickname(const Word* nick, const Word* given, bint may_clip, TokenFacts facts,
                      KnownWords known) noexcept nogil
