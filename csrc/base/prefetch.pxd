# A hint that memory will soon be used, so that several cache misses can overlap.

cdef extern from * nogil:
    """
    #if defined(__GNUC__) || defined(__clang__)
    /* Without the empty asm, GCC finds that a function of prefetches has no effect, and drops
       the calls to it. */
    static inline void corefx_prefetch(const void* address) {
        __builtin_prefetch(address);
        __asm__ __volatile__("");
    }
    #else
    #define corefx_prefetch(address) ((void)(address))
    #endif
    """
    void prefetch "corefx_prefetch"(const void* address)


cdef inline void prefetch_span(const void* start, size_t n_bytes) noexcept nogil:
    cdef size_t line
    for line in range((n_bytes + 63) // 64):
        prefetch(<const char*>start + 64 * line)
