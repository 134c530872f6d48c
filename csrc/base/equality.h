/* Comparing short rows of 32-bit keys, in which 0 is no key. */
#ifndef COREFX_EQUALITY_H
#define COREFX_EQUALITY_H

#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "vectorized.h"

/* codes = 0 where a key is missing, and otherwise offsets plus 1 for equal keys. It reads and
 * writes up to a multiple of 8. */
VECTORIZED static void compare_rows(const int32_t *__restrict left, const int32_t *__restrict right,
                                    const int32_t *__restrict offsets, int count,
                                    int32_t *__restrict codes) {
    for (int first = 0; first < count; first += 8) {
        _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++) {
            const int32_t one = (left + first)[lane], other = (right + first)[lane];
            (codes + first)[lane] = ((offsets + first)[lane] + (one == other)) & -((one != 0) & (other != 0));
        }
    }
}

/* The places of the codes that are not 0, of which there are few. It reads up to a multiple of 4. */
static inline int nonzero_places(const int32_t *codes, int count, int32_t *places) {
    int found = 0;
#if defined(__SSE2__) && defined(__GNUC__)
    for (int first = 0; first < count; first += 64) {
        const int size = count - first < 64 ? count - first : 64;
        uint64_t zeros = 0;
        for (int lane = 0; lane < size; lane += 4) {
            const __m128i four = _mm_loadu_si128((const __m128i *)(codes + first + lane));
            const __m128i is_zero = _mm_cmpeq_epi32(four, _mm_setzero_si128());
            zeros |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(is_zero)) << lane;
        }
        for (uint64_t left = ~zeros & ~(uint64_t)0 >> (64 - size); left; left &= left - 1)
            places[found++] = first + __builtin_ctzll(left);
    }
#else
    for (int lane = 0; lane < count; lane++) {
        places[found] = lane;
        found += codes[lane] != 0;
    }
#endif
    return found;
}

/* The keys that two sets of up to eight share. */
VECTORIZED static int count_common(const uint32_t *left, const uint32_t *right) {
    int32_t found[8] = {0}, total = 0;
    for (int word = 0; word < 8; word++) {
        _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++)
            found[lane] |= left[lane] == right[word];
    }
    _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++)
        total += found[lane] & (left[lane] != 0);
    return total;
}

/* Of two word vectors. */
VECTORIZED static int32_t dot_bytes(const int8_t *left, const int8_t *right) {
    int32_t total = 0;
    _Pragma("GCC unroll 1") for (int axis = 0; axis < 48; axis++)
        total += (int16_t)left[axis] * (int16_t)right[axis];
    return total;
}

#endif
