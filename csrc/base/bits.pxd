from corefx._core.base.types cimport i32, u64


cdef extern from * nogil:
    """
    static inline int corefx_lowest_bit(unsigned long long bits) {
    #if defined(__GNUC__)
        return __builtin_ctzll(bits);
    #else
        int place = 0;
        while (!(bits >> place & 1)) place++;
        return place;
    #endif
    }
    """
    # The place of the lowest bit that is set. One must be.
    int lowest_bit "corefx_lowest_bit"(u64 bits) noexcept


cdef inline i32 padded(i32 count) noexcept nogil:
    # Up to a whole vector of eight lanes.
    return (count + 7) & ~7
