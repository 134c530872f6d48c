from corefx._core.entities.lists cimport EntityWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# Whether an "it" refers to nothing before it.
cdef bint is_dummy(const Mention* mention, TokenFacts facts, EntityWords words) noexcept nogil
