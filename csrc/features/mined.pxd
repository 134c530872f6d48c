cimport cython

from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.types cimport i8, i16
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


@cython.final
cdef class KnownWords:
    cdef KeyIndex index
    cdef const i8[:, ::1] vectors, traits
    cdef const i16[:, ::1] classes


# For a mention whose grammar, words and context are known.
cdef void add_knowledge(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil
