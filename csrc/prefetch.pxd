# A hint that memory will soon be used, so that several cache misses can overlap.

cdef extern from * nogil:
    """
    #if defined(__GNUC__) || defined(__clang__)
    #define corefx_prefetch(address) __builtin_prefetch(address)
    #else
    #define corefx_prefetch(address) ((void)(address))
    #endif
    """
    void prefetch "corefx_prefetch"(const void* address)
