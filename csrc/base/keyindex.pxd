cimport cython

from corefx._core.base.types cimport i32, u32, u64


cdef struct Slot:
    u32 check   # the key's low half; its high bits chose the slot
    i32 row     # 0 in a free slot


@cython.final
cdef class KeyIndex:
    cdef Slot* slots
    cdef object memory
    cdef size_t mask
    cdef int shift

    cdef inline const Slot* home(self, u64 key) noexcept nogil:
        # Where a key's probe starts, and mostly ends.
        return &self.slots[key >> self.shift]

    cdef inline size_t slot_of(self, u64 key) noexcept nogil:
        cdef size_t slot = key >> self.shift
        # One branch that is seldom taken, in place of two that cannot be predicted.
        while (self.slots[slot].row != 0) & (self.slots[slot].check != <u32>key):
            slot = (slot + 1) & self.mask
        return slot

    cdef inline i32 find(self, u64 key) noexcept nogil:
        # Most probes end within two slots, and those take no branch.
        cdef size_t slot = key >> self.shift
        cdef Slot first = self.slots[slot], second = self.slots[(slot + 1) & self.mask]
        cdef i32 passes_first = (first.row != 0) & (first.check != <u32>key)
        if passes_first & (second.row != 0) & (second.check != <u32>key):
            return self.slots[self.slot_of(key)].row
        return first.row ^ ((first.row ^ second.row) & -passes_first)
