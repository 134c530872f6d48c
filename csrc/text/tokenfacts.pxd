cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i32, i64, u8
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.categories cimport N_ROLES


cdef struct Listed:
    # What the word lists say of a string, or of the items of a feature list.
    u8 word_class, role, pronoun, noun_gender, mark, mark_tag, is_speech_verb
    u8 number, gender, person, is_possessive, is_reflexive, is_definite, is_demonstrative


cdef struct StringFacts:
    i64 folded, stem, ending, shape
    i64 initial     # a hash of a capital first letter
    i64 capitals    # of an upper-case word: the sum of the initials that it would abbreviate
    Listed listed
    bint has_features


cdef struct Token:
    i64 word, lemma, upos, xpos, deprel     # hashes of folded strings
    i32 form_id, lemma_id, feats_id, parent, sentence, speaker
    i32[<int>N_ROLES] children              # the first dependent in each role, but the last FLAT
    u8 word_class, role, mark, mark_tag, is_speech_verb, flags


@cython.final
cdef class WordLists:
    cdef KeyIndex index
    cdef const Listed[::1] rows


@cython.final
cdef class TokenFacts:
    # tokens[-1] and tokens[size] are blank, so that "no token" and the edges need no checks.
    cdef Token* tokens
    cdef u8[:, ::1] room
    cdef StringFacts* strings
    cdef i32 size
    cdef Lexicon lexicon
    cdef WordLists lists
    cdef const i32[::1] sentence_starts
    cdef const i32[::1] form, lemma, upos, xpos, feats, deprel, parent, speaker
    cdef const u8[::1] flags

    cdef void fill(self) noexcept nogil
    # The items of a token's morphological features, taken together.
    cdef Listed* features(self, i32 token) noexcept nogil
