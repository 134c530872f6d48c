"""A bump allocator: scratch memory that is reused between documents, and taken without the GIL.

Blocks come from the newest chunk, in which `used <= size`. A block never moves, and all end at
`reset`, which merges the chunks into one.
"""

cimport cython

from corefx._core.base.types cimport u8

import numpy as np


cdef extern from *:
    """
    /* AddressSanitizer sees an overrun only if each block is an allocation of its own. */
    #ifdef __SANITIZE_ADDRESS__
    #define SEPARATE_BLOCKS 1
    #else
    #define SEPARATE_BLOCKS 0
    #endif
    """
    bint SEPARATE_BLOCKS

cdef enum:
    CACHE_LINE = 64
    MIN_CHUNK = 1 << 16
    MAX_KEPT = 1 << 24  # a book's memory goes back to the system


@cython.final
cdef class Arena:
    def __cinit__(self):
        self.chunks = []

    cdef void* take(self, size_t n_bytes) except NULL nogil:
        if not SEPARATE_BLOCKS:
            n_bytes = (n_bytes // CACHE_LINE + 1) * CACHE_LINE
        if SEPARATE_BLOCKS or self.used + n_bytes > self.size:
            self.grow(n_bytes)
        self.used += n_bytes
        return self.start + self.used - n_bytes

    cdef int reset(self) except -1 nogil:
        if self.earlier_size or self.size > MAX_KEPT:
            self.merge()
        self.used = 0
        return 0

    cdef int grow(self, size_t n_bytes) except -1 with gil:
        cdef size_t slack = 0 if SEPARATE_BLOCKS else CACHE_LINE
        cdef size_t size = max(n_bytes, <size_t>(1 if SEPARATE_BLOCKS else MIN_CHUNK))
        cdef u8[::1] chunk = np.empty(size + slack, dtype=np.uint8)
        self.chunks.append(chunk.base)
        self.start = <char*>&chunk[0] + (-<size_t>&chunk[0] % slack if slack else 0)
        self.earlier_size += self.size
        self.size = size
        self.used = 0
        return 0

    cdef int merge(self) except -1 with gil:
        # One chunk as large as all so far, so that the next document needs no other.
        cdef size_t total = self.earlier_size + self.size
        self.chunks.clear()
        self.earlier_size = self.size = 0
        return self.grow(total) if total <= MAX_KEPT else 0
