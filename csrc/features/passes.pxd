from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


cdef class Pass:
    # More attributes for a described document, from a later layer. Threads share it.
    cdef int run(self, Mention* mentions, i32 count, TokenFacts facts, KnownWords known,
                 Arena scratch) except -1 nogil
