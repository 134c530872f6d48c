"""Open addressing with linear probing: a fixed table from well-mixed 64-bit keys to their rows.

The slots are a power of two in number and at most 40% full, so every probe ends at a free one.
"""

cimport cython

from corefx._core.base.prefetch cimport prefetch

import numpy as np


@cython.final
cdef class KeyIndex:
    """Finds a key's row in `keys`. Row 0 stands for every key that is absent."""

    def __init__(self, const u64[::1] keys not None):
        cdef i32 row
        self.shift = 64 - int(5 * keys.shape[0] // 2 + 1).bit_length()
        self.mask = (1ULL << (64 - self.shift)) - 1
        # Unlike `np.zeros`, this writes each page before it is read, which halves the page faults.
        cdef u64[::1] memory = np.full(self.mask + 1, 0, dtype=np.uint64)
        self.memory = memory.base
        self.slots = <Slot*>&memory[0]
        for row in range(1, keys.shape[0]):
            prefetch(self.home(keys[min(row + 16, keys.shape[0] - 1)]))
            self.slots[self.slot_of(keys[row])] = Slot(<u32>keys[row], row)
