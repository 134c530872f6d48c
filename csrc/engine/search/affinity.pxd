cimport cython

from corefx._core.base.types cimport i32, i64
from corefx._core.engine.model.partition cimport NONE


@cython.final
cdef class Guide:
    # Each item's likely partners, in the slots from slots[item] to slots[item + 1], earlier
    # items first. It need not be symmetric.
    cdef readonly i32 n_items
    cdef const i64[::1] slots
    cdef const i64[::1] later   # each item's first slot with a later partner
    cdef const i32[::1] partner
    cdef float[::1] alone       # the weight of drawing no partner
    cdef float[::1] reach       # running sums of each item's weights, starting from `alone`
    cdef float[::1] belief      # the chance that the two belong together; proposers adapt it

    cdef inline double weight(self, i32 item, i64 slot) noexcept nogil:
        return <double>self.reach[slot] - (
            self.reach[slot - 1] if slot > self.slots[item] else self.alone[item])

    cdef inline i64 draw(self, i32 item, i64 end, double uniform) noexcept nogil:
        # One of the item's slots before `end`, or NONE for no partner, in proportion to weight.
        cdef i64 half, slot = self.slots[item], count = end - slot
        if count == 0:
            return NONE
        cdef double point = uniform * self.reach[end - 1]
        if point < self.alone[item]:
            return NONE
        while count > 1:
            half = count >> 1
            slot += half * (self.reach[slot + half - 1] <= point)
            count -= half
        return slot

    cdef void weigh(self, const float[::1] scores, const float[::1] alone,
                    float scale) noexcept nogil
