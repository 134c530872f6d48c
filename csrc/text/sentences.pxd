cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Doc
from corefx._core.text.passage cimport Passage


@cython.final
cdef class Splitter(Passage):
    cdef const i32* start_char  # of each token
    cdef const i32* end_char
    cdef Py_ssize_t n_tokens

    # Sets the sentence starts and the flags of a document that has this passage's tokens.
    cdef int split(self, Doc* doc, Py_ssize_t max_sentence, Arena scratch) except -1 nogil
