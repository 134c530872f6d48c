# Hashes that stored models depend on: changing one changes the model format.

from corefx._core.base.types cimport u8, u64


cdef inline u64 scramble(u64 value) noexcept nogil:
    # SplitMix64's finaliser: every input bit reaches every output bit.
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline u64 combine(u64 seed, u64 value) noexcept nogil:
    # One step of an order-sensitive hash. Take table indices from the high bits.
    return (((seed << 23) | (seed >> 41)) ^ value) * 0x9E3779B97F4A7C15ULL


cdef inline u64 hash_bytes(const u8* data, Py_ssize_t length) noexcept nogil:
    # The empty string hashes to 0, which means "missing" everywhere.
    cdef u64 state = 0
    cdef Py_ssize_t position
    for position in range(length):
        state = absorb(state, data[position])
    return scramble(state)


cdef inline u64 absorb(u64 state, u8 byte) noexcept nogil:
    return (state ^ (byte + 256ULL)) * 0x100000001B3ULL
