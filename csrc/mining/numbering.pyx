"""Open addressing with linear probing: numbers 64-bit keys in order of first appearance.

The slots are a power of two in number and at most half full, so every probe ends at a free one.
"""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i64, u32

import numpy as np

cdef enum:
    PREFETCH_DISTANCE = 16
    MAX_KEYS = 1 << 30


@cython.final
cdef class Numbering:
    """Any number of threads may `find` while none adds."""

    def __cinit__(self):
        self.reset(0)

    def __dealloc__(self):
        free(self.slots)

    def __len__(self):
        return self.size

    def add(self, const u64[::1] keys not None):
        """The number of each key, and the places of those that were new, in rising order."""
        numbers = np.empty(keys.shape[0], dtype=np.int32)
        places = np.empty(keys.shape[0], dtype=np.int64)
        cdef i32[::1] number = numbers
        cdef i64[::1] new = places
        cdef Py_ssize_t index, last = keys.shape[0] - 1
        cdef i32 n_old = self.size
        with nogil:
            for index in range(keys.shape[0]):
                prefetch(&self.slots[self.home(keys[min(index + PREFETCH_DISTANCE, last)])])
                new[self.size - n_old] = index
                number[index] = self.number(keys[index])
        return numbers, places[:self.size - n_old]

    def find(self, const u64[::1] keys not None):
        """The number of each key; 0, like the first key's, where it is absent."""
        numbers = np.empty(keys.shape[0], dtype=np.int32)
        cdef i32[::1] number = numbers
        cdef Py_ssize_t index, last = keys.shape[0] - 1
        with nogil:
            for index in range(keys.shape[0]):
                prefetch(&self.slots[self.home(keys[min(index + PREFETCH_DISTANCE, last)])])
                number[index] = max(self.slot_of(keys[index]).number, 0)
        return numbers

    cdef int reset(self, size_t expected) except -1 nogil:
        cdef Slot* old = self.slots
        allocate(self, expected)
        free(old)
        self.size = 0
        return 0

    cdef int grow(self) except -1 nogil:
        cdef Slot* old = self.slots
        cdef size_t slot, n_old = self.n_slots
        allocate(self, n_old)
        for slot in range(n_old):
            if old[slot].number >= 0:
                self.slot_of(old[slot].key)[0] = old[slot]
        free(old)
        return 0


def count_groups(const i32[::1] numbers, const i64[::1] group_sizes, Py_ssize_t n_numbers):
    """In how many of the groups, which lie end to end in `numbers`, each number occurs."""
    counts = np.zeros(n_numbers, dtype=np.uint32)
    cdef u32[::1] count = counts
    cdef i32[::1] last_group = np.full(n_numbers, -1, dtype=np.int32)
    cdef Py_ssize_t group, index, start = 0
    with nogil:
        for group in range(group_sizes.shape[0]):
            for index in range(start, start + group_sizes[group]):
                count[numbers[index]] += last_group[numbers[index]] != group
                last_group[numbers[index]] = group
            start += group_sizes[group]
    return counts


cdef int allocate(Numbering numbering, size_t n_keys) except -1 nogil:
    cdef int bits = 4
    cdef Slot* slots = NULL
    while <size_t>1 << bits < 2 * n_keys:
        bits += 1
    if n_keys <= MAX_KEYS:
        slots = <Slot*>malloc(sizeof(Slot) << bits)
    if slots == NULL:
        with gil:
            raise MemoryError
    numbering.slots = <Slot*>memset(slots, 0xFF, sizeof(Slot) << bits)
    numbering.n_slots = <size_t>1 << bits
    numbering.shift = 64 - bits
    return 0
