from corefx._core.base.types cimport i32
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


cdef void add_sections(Mention* mentions, i32 count, TokenFacts facts) noexcept nogil
