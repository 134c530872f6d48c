from corefx._core.base.arena cimport Arena
from corefx._core.discourse.page cimport Page


cdef int find_letters(Page page, Arena scratch) except -1 nogil
