cimport cython

from corefx._core.base.types cimport i32, u64


cdef struct Slot:
    u64 key
    i32 number      # -1 in a free slot


@cython.final
cdef class Numbering:
    cdef Slot* slots
    cdef size_t n_slots
    cdef int shift
    cdef i32 size

    # Forget all keys, and make room for about this many.
    cdef int reset(self, size_t expected) except -1 nogil
    cdef int grow(self) except -1 nogil

    cdef inline size_t home(self, u64 key) noexcept nogil:
        return (key ^ key >> 32) * 0x9E3779B97F4A7C15ULL >> self.shift

    cdef inline Slot* slot_of(self, u64 key) noexcept nogil:
        cdef size_t slot = self.home(key)
        while (self.slots[slot].number >= 0) & (self.slots[slot].key != key):
            slot = (slot + 1) & (self.n_slots - 1)
        return &self.slots[slot]

    cdef inline i32 number(self, u64 key) except -1 nogil:
        # A new key gets the next one.
        cdef Slot* slot = self.slot_of(key)
        if slot.number >= 0:
            return slot.number
        slot[0] = Slot(key, self.size)
        self.size += 1
        if 2 * <size_t>self.size > self.n_slots:
            self.grow()
        return self.size - 1
