from corefx._core.base.arena cimport Arena
from corefx._core.document.batch cimport Doc
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


cdef class Pass:
    # More attributes for a described document, from a later layer. Threads share it.
    cdef int run(self, const Doc* doc, Mention* mentions, TokenFacts facts, KnownWords known,
                 Arena scratch) except -1 nogil
