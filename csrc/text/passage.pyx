"""A text as the tokenizer and the sentence splitter see it: kinds of character, listed words."""

cimport cython

from corefx._core.document.lexicon cimport write_utf8

import unicodedata

import numpy as np

# Filled as characters are met: classifying all of Unicode would take longer than start-up.
cdef u8[0x110000] kinds


@cython.final
cdef class TokenLists:
    """corefx.text.tokenizer.TokenRules for look-up. All but contractions are short, lower case."""

    def __cinit__(self, *, titles, abbreviations, numbered, openers, prefixes, clitics, sayings,
                  fused, enclitics, contractions, joins_hyphens, has_decimal_comma):
        cdef i32 index
        listed = {TITLE: titles, ABBREVIATION: abbreviations, NUMBERED: numbered,
                  OPENER: openers, PREFIX: prefixes, CLITIC: clitics, SAYING: sayings}
        size = 1 + len(fused) + len(enclitics) + sum(map(len, listed.values()))
        self.words = Lexicon()
        self.roles, self.first_part, self.last_part = np.zeros((3, size), dtype=np.uint8)
        for role, words in listed.items():
            for word in words:
                index = self.words.add(word)
                self.roles[index] |= role
        for first, second in fused:
            index = self.words.add(first + second)
            self.first_part[index] = min(len(first), MAX_LISTED_LENGTH)
        for first, second in enclitics:
            index = self.words.add(first + second)
            self.last_part[index] = min(len(second), MAX_LISTED_LENGTH)
        self.contractions = Lexicon()
        self.contracted = Lexicon()
        self.parts = np.zeros((1 + len(contractions), MAX_PARTS + 1), dtype=np.int32)
        for spelling, *words in contractions:
            index = self.contractions.add(spelling)
            for place, word in enumerate(words[:MAX_PARTS]):
                self.parts[index, place] = self.contracted.add(word)
        self.has_enclitics = len(enclitics) > 0
        self.joins_hyphens = joins_hyphens
        self.has_decimal_comma = has_decimal_comma


cdef class Passage:
    def __cinit__(self, TokenLists lists not None):
        self.lists = lists
        self.kinds = kinds

    cdef u8 classify(self, Py_UCS4 character) noexcept with gil:
        cdef str category = unicodedata.category(character)
        if character in "\n\r\v\f\x85\u2028\u2029":
            return NEWLINE
        if category in ("Zs", "Cc") or character in "\u200b\ufeff":
            return SPACE
        if category[0] == "M" or category == "Cf" or 0x1F3FB <= <u32>character <= 0x1F3FF:
            return MARK
        if category[0] == "L":
            return LOWER if category == "Ll" else UPPER if category in ("Lu", "Lt") else CASELESS
        return DIGIT if category[0] == "N" else SYMBOL

    cdef i32 listed(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef u8[4 * MAX_LISTED_LENGTH] word
        cdef Py_ssize_t index, length = 0
        if end - start > MAX_LISTED_LENGTH:
            return 0
        for index in range(start, end):
            length += write_utf8(<Py_UCS4>folded(<u32>self.at(index)), &word[length])
        return max(0, self.lists.words.look_up(word, length))
