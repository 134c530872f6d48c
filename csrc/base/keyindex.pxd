cimport cython

from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i32, u64


@cython.final
cdef class KeyIndex:
    cdef const u64[::1] keys
    cdef i32[::1] slots
    cdef int shift

    cdef inline Py_ssize_t slot_of(self, u64 key) noexcept nogil:
        cdef Py_ssize_t slot = key >> self.shift
        # One branch that is seldom taken, in place of two that cannot be predicted.
        while (self.slots[slot] != 0) & (self.keys[self.slots[slot]] != key):
            slot = (slot + 1) & (self.slots.shape[0] - 1)
        return slot

    cdef inline void expect(self, u64 key) noexcept nogil:
        prefetch(&self.keys[self.slots[key >> self.shift]])

    cdef inline i32 find(self, u64 key) noexcept nogil:
        return self.slots[self.slot_of(key)]
