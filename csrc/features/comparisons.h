/* Comparing one mention with a block of earlier ones. Lanes come in multiples of 8, up to 64. */
#ifndef COREFX_COMPARISONS_H
#define COREFX_COMPARISONS_H

#include <stddef.h>
#include <stdint.h>

#include "base/vectorized.h"

#define AXES 48

typedef struct {
    const uint8_t *row;
    const int32_t *keys;
} Side;

#ifdef AVX2
#include "comparisons_avx2.h"
#endif

/* keys = what lies at each offset: four bytes if its mask is -1, one if 255, and none if 0. */
static inline void read_keys(int32_t *keys, const uint8_t *row, const uint32_t *offsets,
                             const int32_t *masks, int n_lanes) {
    TRY_AVX2(read_keys, keys, row, offsets, masks, n_lanes);
    for (int lane = 0; lane < n_lanes; lane++) {
        const uint8_t *at = row + offsets[lane];
        keys[lane] = masks[lane] == -1 ? *(const int32_t *)at : *at & masks[lane];
    }
}

/* For each earlier mention, a bit for each lane from `first` on in which its key equals `keys`'. */
static inline void equal_lanes(uint64_t *found, const Side *earlier, int count, const int32_t *keys,
                               int first, int n_lanes) {
    TRY_AVX2(equal_lanes, found, earlier, count, keys, first, n_lanes);
    for (int index = 0; index < count; index++) {
        found[index] = 0;
        for (int lane = 0; lane < n_lanes; lane++)
            found[index] |= (uint64_t)(earlier[index].keys[first + lane] == keys[first + lane]) << lane;
    }
}

/* The same for keys that share a bit. */
static inline void meeting_lanes(uint64_t *found, const Side *earlier, int count, const int32_t *keys,
                                 int first, int n_lanes) {
    TRY_AVX2(meeting_lanes, found, earlier, count, keys, first, n_lanes);
    for (int index = 0; index < count; index++) {
        found[index] = 0;
        for (int lane = 0; lane < n_lanes; lane++)
            found[index] |= (uint64_t)((earlier[index].keys[first + lane] & keys[first + lane]) != 0) << lane;
    }
}

/* The words that two sets of up to eight share. 0 is no word. */
static inline int count_common(const uint32_t *left, const uint32_t *right) {
    TRY_AVX2(count_common, left, right);
    int total = 0;
    for (int lane = 0; lane < 8; lane++) {
        int is_found = 0;
        for (int word = 0; word < 8; word++) is_found |= left[lane] == right[word];
        total += is_found & (left[lane] != 0);
    }
    return total;
}

/* The dot product of `vector` with the one at `offset` in each earlier mention's row. */
static inline void dot_products(int32_t *dots, const Side *earlier, int count, int offset,
                                const int8_t *vector) {
    TRY_AVX2(dot_products, dots, earlier, count, offset, vector);
    for (int index = 0; index < count; index++) {
        const int8_t *other = (const int8_t *)earlier[index].row + offset;
        int32_t total = 0;
        for (int axis = 0; axis < AXES; axis++) total += (int16_t)other[axis] * (int16_t)vector[axis];
        dots[index] = total;
    }
}

#endif
