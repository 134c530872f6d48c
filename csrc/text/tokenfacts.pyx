"""Facts about each token, worked out once for each distinct string."""

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from corefx._core.base.hashing cimport combine, hash_bytes, scramble
from corefx._core.base.types cimport u64
from corefx._core.document.lexicon cimport read_utf8
from corefx._core.text.categories cimport FLAT

import numpy as np


cdef extern from "Python.h":
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character) noexcept nogil
    bint Py_UNICODE_ISUPPER(Py_UCS4 character) noexcept nogil
    bint Py_UNICODE_ISDIGIT(Py_UCS4 character) noexcept nogil


cdef enum:
    STEM_LENGTH = 5

cdef enum Shape:
    LOWER = 1
    CAPITALIZED
    UPPER
    WITH_DIGITS     # and above it, numerals by their length

cdef Listed UNLISTED
LISTED = np.asarray(<Listed[:1]>&UNLISTED).dtype


@cython.final
cdef class WordLists:
    """Rows of the dtype LISTED, found by the hash of a folded string or of a feature item."""

    def __init__(self, keys, rows):
        self.index, self.rows = KeyIndex(keys), rows


@cython.final
cdef class TokenFacts:
    """Room for the facts of a document's tokens, which `fill` works out."""

    def __cinit__(self, document, WordLists lists not None):
        self.lexicon, self.lists, self.size = document.lexicon, lists, len(document)
        self.form, self.lemma, self.feats = document.form, document.lemma, document.feats
        self.upos, self.xpos, self.deprel = document.upos, document.xpos, document.deprel
        self.parent, self.speaker, self.flags = document.parent, document.speaker, document.flags
        self.sentence_starts = document.sentence_starts
        self.strings = <StringFacts*>calloc(self.lexicon.size, sizeof(StringFacts))
        # NumPy asks for huge pages for a book's tokens, which spares page faults.
        self.room = np.full((self.size + 2, sizeof(Token)), 0, dtype=np.uint8)
        self.tokens = <Token*>&self.room[1, 0]
        if self.strings == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.strings)

    cdef void fill(self) noexcept nogil:
        cdef i32 index, sentence = 0
        cdef StringFacts* facts
        cdef Token* token
        for index in range(1, self.lexicon.size):
            facts = &self.strings[index]
            facts.folded = self.lexicon.entries[index].folded_hash
            facts.listed = self.lists.rows[self.lists.index.find(facts.folded)]
            spell(self.lexicon.text + self.lexicon.entries[index].offset,
                  self.lexicon.entries[index].length, facts)
        for index in range(-1, self.size + 1):
            token = &self.tokens[index]
            token.parent = token.sentence = -1
            memset(token.children, 0xFF, sizeof(token.children))
        for index in range(self.size):
            sentence += index == self.sentence_starts[sentence + 1]
            token = &self.tokens[index]
            token.sentence, token.parent = sentence, self.parent[index]
            token.speaker, token.flags = self.speaker[index], self.flags[index]
            token.form_id, token.feats_id = self.form[index], self.feats[index]
            token.lemma_id = self.lemma[index] or token.form_id
            facts = &self.strings[token.form_id]
            token.word, token.mark = facts.folded, facts.listed.mark
            facts = &self.strings[token.lemma_id]
            token.lemma, token.is_speech_verb = facts.folded, facts.listed.is_speech_verb
            facts = &self.strings[self.upos[index]]
            token.upos, token.word_class = facts.folded, facts.listed.word_class
            facts = &self.strings[self.xpos[index]]
            token.xpos, token.mark_tag = facts.folded, facts.listed.mark_tag
            facts = &self.strings[self.deprel[index]]
            token.deprel, token.role = facts.folded, facts.listed.role
            if token.parent >= 0:
                if token.role == FLAT or self.tokens[token.parent].children[token.role] < 0:
                    self.tokens[token.parent].children[token.role] = index

    cdef Listed* features(self, i32 token) noexcept nogil:
        cdef i32 index = self.tokens[token].feats_id
        cdef StringFacts* facts = &self.strings[index]
        cdef const u8* text = self.lexicon.text + self.lexicon.entries[index].offset
        cdef Py_ssize_t length = self.lexicon.entries[index].length, start = 0, end
        cdef const Listed* item
        if not facts.has_features:
            facts.has_features = True
            for end in range(length + 1):
                if end == length or text[end] == c"|":
                    item = &self.lists.rows[
                        self.lists.index.find(hash_bytes(text + start, end - start))
                    ]
                    merge(&facts.listed, item)
                    start = end + 1
        return &facts.listed


cdef inline void merge(Listed* features, const Listed* item) noexcept nogil:
    features.number = item.number or features.number
    features.gender = item.gender or features.gender
    features.person = item.person or features.person
    features.is_possessive |= item.is_possessive
    features.is_reflexive |= item.is_reflexive
    features.is_definite |= item.is_definite
    features.is_demonstrative |= item.is_demonstrative


cdef void spell(const u8* text, Py_ssize_t n_bytes, StringFacts* facts) noexcept nogil:
    cdef Py_ssize_t position = 0, length = 0, n_capitals = 0, n_digits = 0, n_dots = 0
    cdef u64 letter, stem = 0, ending = 0, capitals = 0
    cdef Py_UCS4 character
    cdef bint is_capital
    while position < n_bytes:
        character = read_utf8(text, &position)
        if character < 0x80:
            is_capital = u"A" <= character <= u"Z"
            letter = <u64>character + 32 * is_capital
            n_digits += u"0" <= character <= u"9"
            n_dots += character == u"."
        else:
            is_capital, letter = Py_UNICODE_ISUPPER(character), Py_UNICODE_TOLOWER(character)
            n_digits += Py_UNICODE_ISDIGIT(character)
        if length < STEM_LENGTH:
            stem = combine(stem, letter)
        # Three code points of 21 bits each.
        ending = ((ending << 21) | letter) & 0x7FFFFFFFFFFFFFFFULL
        if is_capital:
            capitals += scramble(letter)
            n_capitals += 1
            if length == 0:
                facts.initial = capitals
        length += 1
    facts.stem, facts.ending = stem, ending
    if n_digits:
        facts.shape = WITH_DIGITS + (min(length, 5) if n_digits == length else 0)
    elif n_capitals > 1 and n_capitals + n_dots == length:
        facts.shape, facts.capitals = UPPER, capitals
    else:
        facts.shape = CAPITALIZED if facts.initial else LOWER
