cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.batch cimport Doc
from corefx._core.text.categories cimport N_ROLES


cdef enum Shape:
    LOWER = 1
    CAPITALIZED
    UPPER
    WITH_DIGITS     # and above it, numerals by their length


cdef struct Listed:
    # What the word lists say of a string, or of the items of a feature list.
    u8 word_class, role, pronoun, noun_gender, mark, mark_tag, is_speech_verb
    u8 number, gender, person, is_possessive, is_reflexive, is_definite, is_demonstrative


cdef struct StringFacts:
    u64 folded      # the hash of the folded string
    # The spelling is only that of forms and lemmas.
    u32 stem        # a hash of its first letters
    u32 prefix      # of its first three
    u32 ending      # and of its last three
    u32 initial     # and of a capital first letter
    u32 capitals    # of an upper-case word: the sum of the initials that it would abbreviate
    u8 shape
    u8 has_features
    Listed listed


cdef struct Token:
    u32 word, lemma, upos, xpos, deprel     # the low halves of folded strings' hashes
    i32 form_id, lemma_id, feats_id, speaker    # in the lexicon
    i32 parent
    i32 sentence
    i32[<int>N_ROLES] children              # the first dependent in each role, but the last FLAT
    u8 word_class, role, mark, mark_tag, is_speech_verb, flags


@cython.final
cdef class WordLists:
    cdef KeyIndex index
    cdef const Listed[::1] rows


@cython.final
cdef class TokenFacts:
    # Of the document in hand. tokens[-1] and tokens[size] are blank, so that "no token" and the
    # edges need no checks.
    cdef Token* tokens
    cdef StringFacts* strings   # by id
    cdef i32 size
    cdef void* lexicon
    cdef WordLists lists

    cdef int fill(self, const Doc* doc, Arena scratch) except -1 nogil
    # The items of a token's morphological features, taken together.
    cdef Listed* features(self, i32 token) noexcept nogil
