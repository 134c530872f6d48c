cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i8, i16, u8, u64
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


@cython.final
cdef class KnownWords:
    cdef KeyIndex index
    cdef const i8[:, ::1] vectors, traits
    cdef const i16[:, ::1] classes

    # The rest is set only if `has_semantics`.
    cdef bint has_semantics
    cdef KeyIndex usages, descriptions, nicknames
    cdef const i8[:, ::1] weights
    cdef const u8[:, ::1] facts

    # A word is its folded hash, or the low half of that. Without semantics, all answers are 0.
    cdef bint is_nickname(self, u64 nickname, u64 given_name) noexcept nogil
    cdef bint is_given_name(self, u64 word) noexcept nogil
    cdef int given_name_gender(self, u64 word) noexcept nogil


# For a mention whose grammar, words and context are known. It reads the document's earlier
# mentions, which must lie just before it.
cdef void add_knowledge(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil
# Asks for the slots that `add_knowledge` will probe or, once it `has_slots`, for their rows.
cdef void prefetch_knowledge(const Mention* mention, TokenFacts facts, KnownWords known,
                             bint has_slots) noexcept nogil
