from corefx._core.base.arena cimport Arena
from corefx._core.discourse.page cimport Page


cdef int find_labels(Page page, bint finds_speakers, Arena scratch) except -1 nogil
