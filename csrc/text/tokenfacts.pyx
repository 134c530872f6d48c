"""Facts about each token, worked out once for each distinct string."""

cimport cython
from libc.string cimport memset

from corefx._core.base.hashing cimport combine, hash_bytes, scramble
from corefx._core.document.characters cimport (
    Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER, Py_UNICODE_TOLOWER
)
from corefx._core.document.flags cimport EMPTY_NODE
from corefx._core.document.lexicon cimport Entry, Lexicon, read_utf8
from corefx._core.text.categories cimport FLAT

import numpy as np


cdef enum:
    STEM_LENGTH = 5

cdef Listed UNLISTED
LISTED = np.asarray(<Listed[:1]>&UNLISTED).dtype


@cython.final
cdef class WordLists:
    """Rows of the dtype LISTED, found by the hash of a folded string or of a feature item."""

    def __init__(self, keys, rows):
        self.index = KeyIndex(keys)
        self.rows = rows


@cython.final
cdef class TokenFacts:
    """One thread's facts about the tokens of one document after another."""

    def __cinit__(self, WordLists lists not None):
        self.lists = lists

    cdef int fill(self, const Doc* doc, Arena scratch) except -1 nogil:
        cdef const Entry* entries = (<Lexicon>doc.lexicon).entries
        cdef i32 index, sentence = 0, n_strings = (<Lexicon>doc.lexicon).size
        # An annotator's paragraphs and spacing are labels, which prediction never sees.
        cdef u8 visible_flags = 0xFF if doc.has_text else EMPTY_NODE
        cdef StringFacts* facts
        cdef Token* token
        self.lexicon = doc.lexicon
        self.size = doc.n_tokens
        self.strings = <StringFacts*>scratch.filled(n_strings * sizeof(StringFacts), 0)
        self.tokens = <Token*>scratch.take((self.size + 2) * sizeof(Token)) + 1
        # Lists of features hold a third of a lexicon's letters, and need no spelling.
        cdef u8* is_word = <u8*>scratch.filled(n_strings, 0)
        for index in range(self.size):
            is_word[doc.form[index]] = is_word[doc.lemma[index]] = True
        for index in range(1, n_strings):
            facts = &self.strings[index]
            facts.folded = entries[index].folded_hash
            facts.listed = self.lists.rows[self.lists.index.find(facts.folded)]
            spell((<Lexicon>doc.lexicon).text + entries[index].offset,
                  entries[index].length * is_word[index], facts)
        for index in range(2):
            token = &self.tokens[self.size if index else -1]
            memset(token, 0, sizeof(Token))
            token.parent = token.sentence = -1
        for index in range(-1, self.size + 1):
            memset(self.tokens[index].children, 0xFF, sizeof(token.children))
        for index in range(self.size):
            sentence += index == doc.sentence_starts[sentence + 1]
            token = &self.tokens[index]
            token.sentence = sentence
            token.parent = doc.parent[index]
            token.speaker = doc.speaker[index]
            token.flags = doc.flags[index] & visible_flags
            token.form_id = doc.form[index]
            token.feats_id = doc.feats[index]
            token.lemma_id = doc.lemma[index] or token.form_id
            facts = &self.strings[token.form_id]
            token.word = <u32>facts.folded
            token.mark = facts.listed.mark
            facts = &self.strings[token.lemma_id]
            token.lemma = <u32>facts.folded
            token.is_speech_verb = facts.listed.is_speech_verb
            facts = &self.strings[doc.upos[index]]
            token.upos = <u32>facts.folded
            token.word_class = facts.listed.word_class
            facts = &self.strings[doc.xpos[index]]
            token.xpos = <u32>facts.folded
            token.mark_tag = facts.listed.mark_tag
            facts = &self.strings[doc.deprel[index]]
            token.deprel = <u32>facts.folded
            token.role = facts.listed.role
            if token.parent >= 0:
                if token.role == FLAT or self.tokens[token.parent].children[token.role] < 0:
                    self.tokens[token.parent].children[token.role] = index
        return 0

    cdef Listed* features(self, i32 token) noexcept nogil:
        cdef i32 index = self.tokens[token].feats_id
        cdef StringFacts* facts = &self.strings[index]
        cdef Entry entry = (<Lexicon>self.lexicon).entries[index]
        cdef const u8* text = (<Lexicon>self.lexicon).text + entry.offset
        cdef Py_ssize_t length = entry.length, start = 0, end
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
            is_capital = Py_UNICODE_ISUPPER(character)
            letter = Py_UNICODE_TOLOWER(character)
            n_digits += Py_UNICODE_ISDIGIT(character)
        if length < STEM_LENGTH:
            stem = combine(stem, letter)
            if length < 3:
                facts.prefix = stem >> 32
        # Three code points of 21 bits each.
        ending = ((ending << 21) | letter) & 0x7FFFFFFFFFFFFFFFULL
        if is_capital:
            capitals += scramble(letter)
            n_capitals += 1
            if length == 0:
                facts.initial = <u32>capitals
        length += 1
    facts.stem = stem >> 32
    facts.ending = combine(0, ending) >> 32
    if n_digits:
        facts.shape = WITH_DIGITS + (min(length, 5) if n_digits == length else 0)
    elif n_capitals > 1 and n_capitals + n_dots == length:
        facts.shape = UPPER
        facts.capitals = <u32>capitals
    else:
        facts.shape = CAPITALIZED if facts.initial else LOWER
