from corefx._core.document.batch cimport Doc


cdef int include_numerals(Doc* doc) except -1 nogil
