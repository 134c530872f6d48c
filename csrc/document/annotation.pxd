cimport cython

from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Doc


@cython.final
cdef class Annotation:
    cdef bytes data
    cdef readonly i32 n_tokens, n_sentences, n_mentions
    cdef i32 n_strings
    cdef readonly list quotations   # if their speakers were found while resolving

    # The columns and flags alone, as pointers into `data`.
    cdef Doc view(self) noexcept
    cdef Py_ssize_t lengths_offset(self) noexcept
    cdef Py_ssize_t flags_offset(self) noexcept
    cdef Py_ssize_t text_offset(self) noexcept
