cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u32
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.words cimport Lookup


cdef struct Analysis:
    # Ids in a document's lexicon, in the order of its columns.
    i32 lemma
    i32 upos
    i32 xpos
    i32 feats


cdef struct Match:
    # The rows that a tagged word's endings select.
    u32 word
    u32 suffix          # tells apart two words with one hash
    u32 tag             # 0 in a free slot
    i32 analysis
    i32 rule


cdef struct Memo:
    # A direct-mapped cache for the whole batch, with `mask` + 1 zeroed slots at first.
    Match* matches
    u32 mask
    # What is known within one document.
    i32* id_of          # by string of the model; 0 until it is needed
    u32* tag            # by form: the tag for which `analysis` holds, or 0
    Analysis* analysis


@cython.final
cdef class Analyzer:
    cdef Lexicon strings
    cdef const i32[:, ::1] analyses, rules
    cdef Lookup analysis_keys, rule_keys
    cdef const i32[::1] analysis_values, rule_values

    cdef int begin(self, Memo* memo, Lexicon lexicon, Arena scratch) except -1 nogil
    # Of a tagged word whose form was in the lexicon at `begin`. New strings go into the lexicon.
    cdef const Analysis* analyze(self, Memo* memo, Lexicon lexicon, i32 form,
                                 const u32* atoms) except NULL nogil
