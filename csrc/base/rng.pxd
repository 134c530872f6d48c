# Inline random draws from SplitMix64. A stream is one word, so every document can own one.

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport u32, u64


cdef struct Rng:
    u64 state


cdef inline Rng seeded(u64 seed) noexcept nogil:
    # Scrambling keeps the streams of neighbouring seeds apart.
    return Rng(scramble(seed))


cdef inline u64 next_bits(Rng* rng) noexcept nogil:
    rng.state += 0x9E3779B97F4A7C15ULL
    return scramble(rng.state)


cdef inline double next_uniform(Rng* rng) noexcept nogil:
    # In [0, 1).
    return (next_bits(rng) >> 11) * (1.0 / 9007199254740992.0)


cdef inline u32 next_below(Rng* rng, u32 bound) noexcept nogil:
    # Unbiased in [0, bound), by Lemire's multiply and reject; bound must be positive.
    cdef u64 product = (next_bits(rng) >> 32) * bound
    cdef u32 threshold
    if <u32>product < bound:
        threshold = (<u32>0 - bound) % bound
        while <u32>product < threshold:
            product = (next_bits(rng) >> 32) * bound
    return <u32>(product >> 32)
