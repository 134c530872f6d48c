from corefx._core.base.types cimport i32
from corefx._core.discourse.voices cimport Turn, Voices
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# For a mention whose grammar is known.
cdef void add_voices(Mention* mention, TokenFacts facts, const Turn* turn) noexcept nogil
# Once all are described. `mention_at` has the innermost mention for each head_at, or -1.
cdef int identify_parties(Mention* mentions, i32 count, const i32* mention_at, TokenFacts facts,
                          Voices voices) except -1 nogil
