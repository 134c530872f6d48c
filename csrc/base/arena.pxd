cimport cython
from libc.string cimport memset


@cython.final
cdef class Arena:
    # A bump allocator for one thread. Blocks start on a cache line, and live until `reset`.
    cdef list chunks    # NumPy arrays, which get huge pages when they are large
    cdef char* start    # of the newest chunk
    cdef size_t used    # bytes of the newest chunk
    cdef size_t size    # of the newest chunk
    cdef size_t earlier_size    # of all other chunks together

    cdef int grow(self, size_t n_bytes) except -1 with gil
    cdef int merge(self) except -1 with gil
    cdef void* take(self, size_t n_bytes) except NULL nogil
    cdef int reset(self) except -1 nogil

    cdef inline void* filled(self, size_t n_bytes, int byte) except NULL nogil:
        # A byte of 0xFF fills integers with -1.
        return memset(self.take(n_bytes), byte, n_bytes)
