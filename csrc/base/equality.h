/* Comparing short rows of 32-bit keys, in which 0 is no key. */
#ifndef COREFX_EQUALITY_H
#define COREFX_EQUALITY_H

#include <stdint.h>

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
