from corefx._core.base.types cimport i32
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# `mention_at` has the innermost mention for each head_at, or -1.
cdef void add_parties(Mention* mentions, i32 count, const i32* mention_at,
                      TokenFacts facts) noexcept nogil
