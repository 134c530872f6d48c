from corefx._core.discourse.page cimport Page


cdef void find_markdown(Page page) noexcept nogil
