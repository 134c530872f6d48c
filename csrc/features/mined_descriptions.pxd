from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# For a noun whose semantic classes are known, as are those of the mentions just before it.
cdef void add_described(Mention* mention, TokenFacts facts, KeyIndex descriptions) noexcept nogil
