"""The base of the passes that add to mention records."""


cdef class Pass:
    cdef int run(self, const Doc* doc, Mention* mentions, TokenFacts facts, KnownWords known,
                 Arena scratch) except -1 nogil:
        return 0
