"""A fixed hash table from well-mixed 64-bit keys to their rows."""

cimport cython

import numpy as np


@cython.final
cdef class KeyIndex:
    """Finds a key's row in `keys`. Row 0 stands for every key that is absent."""

    def __init__(self, const u64[::1] keys not None):
        cdef i32 row
        self.keys, self.shift = keys, 62 - int(keys.shape[0]).bit_length()
        self.slots = np.zeros(1LL << (64 - self.shift), dtype=np.int32)
        for row in range(1, keys.shape[0]):
            self.slots[self.slot_of(keys[row])] = row
