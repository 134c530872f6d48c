cimport cython

from corefx._core.base.types cimport i32


cdef struct Sparse:
    # A borrowed sparse vector in which no index repeats.
    const i32* indices
    const double* values
    i32 count


@cython.final
cdef class Gradient:
    # Sums sparse vectors, merging repeated indices: MIRA and CW square the entries, and
    # (a + b)^2 is not a^2 + b^2. Call `clear`, then `add` for each term, then `merged`.
    cdef i32[::1] indices
    cdef double[::1] values
    cdef i32[::1] slot      # where each index is in `indices`; stale unless `indices` agrees
    cdef i32 count

    cdef inline void clear(self) noexcept nogil:
        self.count = 0

    cdef inline void add(self, i32 index, double value) noexcept nogil:
        cdef i32 slot = self.slot[index]
        if slot < self.count and self.indices[slot] == index:
            self.values[slot] += value
        else:
            self.slot[index] = self.count
            self.indices[self.count] = index
            self.values[self.count] = value
            self.count += 1

    # The sum without the entries that cancelled; valid until the next `clear` or `add`.
    cdef Sparse merged(self) noexcept nogil


cdef inline double dot(const float* weights, Sparse vector) noexcept nogil:
    cdef double total = 0
    cdef i32 entry
    for entry in range(vector.count):
        total += weights[vector.indices[entry]] * vector.values[entry]
    return total


cdef inline double dot_features(const float* weights, const i32* indices, const float* values,
                                i32 count) noexcept nogil:
    # For features as extractors write them: single precision, and an index may repeat.
    cdef double total = 0
    cdef i32 entry
    for entry in range(count):
        total += <double>weights[indices[entry]] * values[entry]
    return total
