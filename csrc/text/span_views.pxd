cimport cython

from corefx._core.base.types cimport i32, u32
from corefx._core.text.classifier cimport View
from corefx._core.text.words cimport Tokens


cdef enum:
    MAX_EDGES = 70


@cython.final
cdef class SpanViewer:
    cdef Tokens tokens
    cdef i32 start, end     # of the sentence in hand
    cdef i32 document_start, document_end
    cdef bint reads_siblings, reads_pronoun

    # The others take words of the sentence that was entered last, whose tree must be linked.
    cdef void enter(self, i32 sentence) noexcept nogil
    cdef bint may_head(self, i32 word) noexcept nogil
    cdef bint is_bare_pronoun(self, i32 word) noexcept nogil
    # Returns `children`: the hash of its children's labels.
    cdef u32 view_head(self, i32 word, View* view) noexcept nogil
    # Writes up to MAX_EDGES candidates for the left (0) or right (1) edge, and returns how many.
    cdef i32 view_edges(self, i32 word, u32 children, i32 side, i32* edges,
                        View* views) noexcept nogil
