"""Fine tags, features and lemmas, by the longest listed ending of a tagged word."""

cimport cython
from libc.string cimport memcpy

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport u8, u64
from corefx._core.document.characters cimport folded
from corefx._core.document.lexicon cimport Entry, read_utf8, write_utf8
from corefx._core.text.words cimport SUFFIX1, SUFFIX4, TAG, WORD, Tokens

import numpy as np

cdef enum:
    MAX_LEMMA = 64
    N_LEVELS = 6


cdef inline u32 ending_key(const u32* atoms, int level) noexcept nogil:
    # Level 0 is the tag alone; 1 to 4 add a suffix of that length; 5 adds the word.
    cdef u64 part = 0 if level == 0 else atoms[WORD if level == 5 else SUFFIX1 + level - 1]
    return <u32>scramble(part << 32 | atoms[TAG] << 3 | level)


def ending_keys(Tokens tokens not None):
    """Each token's keys for `Endings`, a row for each level from the vaguest to the word."""
    cdef u32[:, ::1] keys = np.empty((N_LEVELS, tokens.size), dtype=np.uint32)
    cdef i32 token, level
    for token in range(tokens.size):
        for level in range(N_LEVELS):
            keys[level, token] = ending_key(tokens._atoms[token], level)
    return keys.base


cdef inline i32 match_ending(const u32* atoms, Lookup keys, const i32* values) noexcept nogil:
    # The value of a word's most specific key; 0 if it has none.
    cdef i32 level, row
    for level in range(N_LEVELS - 1, -1, -1):
        row = keys.find(ending_key(atoms, level))
        if row >= 0:
            return values[row]
    return 0


@cython.final
cdef class Analyzer:
    """The tables of corefx.text.morphology.Morphology. Each `Endings` is its keys and values."""

    def __init__(self, Lexicon strings not None, analyses, rules, analysis_endings, rule_endings):
        self.strings = strings
        self.analyses = analyses
        self.rules = rules
        self.analysis_keys = Lookup(analysis_endings[0])
        self.rule_keys = Lookup(rule_endings[0])
        # A spare value gives an empty table an address.
        self.analysis_values = np.append(analysis_endings[1], np.int32(0))
        self.rule_values = np.append(rule_endings[1], np.int32(0))

    cdef int begin(self, Memo* memo, Lexicon lexicon, Arena scratch) except -1 nogil:
        memo.id_of = <i32*>scratch.filled(self.strings.size * sizeof(i32), 0)
        memo.tag = <u32*>scratch.filled(lexicon.size * sizeof(u32), 0)
        memo.analysis = <Analysis*>scratch.take(lexicon.size * sizeof(Analysis))
        return 0

    cdef const Analysis* analyze(self, Memo* memo, Lexicon lexicon, i32 form,
                                 const u32* atoms) except NULL nogil:
        cdef Analysis* analysis = &memo.analysis[form]
        cdef i32 column, string
        if memo.tag[form] == atoms[TAG]:
            return analysis
        memo.tag[form] = atoms[TAG]
        cdef Match* match = &memo.matches[(atoms[WORD] + atoms[TAG]) & memo.mask]
        if ((match.word != atoms[WORD]) | (match.suffix != atoms[SUFFIX4])
                | (match.tag != atoms[TAG])):
            match[0] = Match(atoms[WORD], atoms[SUFFIX4], atoms[TAG],
                             match_ending(atoms, self.analysis_keys, &self.analysis_values[0]),
                             match_ending(atoms, self.rule_keys, &self.rule_values[0]))
        for column in range(3):
            string = self.analyses[match.analysis, column]
            if not memo.id_of[string]:
                memo.id_of[string] = lexicon.adopt(self.strings, string)
            (&analysis.upos)[column] = memo.id_of[string]
        analysis.lemma = respell(lexicon, form, &self.rules[match.rule, 0], self.strings)
        return analysis


cdef i32 respell(Lexicon lexicon, i32 word, const i32* rule, Lexicon endings) except -1 nogil:
    # A rule is: whether to fold, the letters to cut, and the ending to add.
    cdef Entry entry = lexicon.entries[word], ending = endings.entries[rule[2]]
    cdef u8[4 * MAX_LEMMA] lemma
    cdef Py_ssize_t position = 0, length = 0
    cdef u32 point
    if entry.length + ending.length > MAX_LEMMA or not rule[1] and not ending.length and (
            not rule[0] or entry.hash == entry.folded_hash):
        return word
    while position < entry.length:
        point = <u32>read_utf8(lexicon.text + entry.offset, &position)
        length += write_utf8(<Py_UCS4>(folded(point) if rule[0] else point), &lemma[length])
    for _ in range(rule[1]):
        if length == 0:
            return word
        length -= 1
        while lemma[length] & 0xC0 == 0x80:
            length -= 1
    memcpy(&lemma[length], endings.text + ending.offset, ending.length)
    return lexicon.intern(lemma, length + ending.length) or word
