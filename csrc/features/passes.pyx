"""The base of the passes that add to mention records."""


cdef class Pass:
    cdef int run(self, Mention* mentions, i32 count, TokenFacts facts, KnownWords known,
                 Arena scratch) except -1 nogil:
        return 0
