/* Arithmetic on rows of ROW_WIDTH floats. */
#ifndef COREFX_ROWS_H
#define COREFX_ROWS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "vectorized.h"

#define ROW_WIDTH 64

#if defined(__GNUC__)
/* Unrolled lanes stay in registers between rows. */
#define EACH_LANE _Pragma("GCC unroll 64") for (int lane = 0; lane < ROW_WIDTH; lane++)
#else
#define EACH_LANE for (int lane = 0; lane < ROW_WIDTH; lane++)
#endif

/* out += the chosen rows of table */
VECTORIZED static inline void add_rows(float *out, const float *table, const int32_t *rows, int count) {
    float sum[ROW_WIDTH];
    EACH_LANE sum[lane] = out[lane];
    for (int index = 0; index < count; index++) {
        const float *row = table + (size_t)rows[index] * ROW_WIDTH;
        EACH_LANE sum[lane] += row[lane];
    }
    EACH_LANE out[lane] = sum[lane];
}

/* weights . max(0, left + right + the chosen rows of table) */
VECTORIZED static inline float rectified_dot(const float *weights, const float *left, const float *right,
                                      const float *table, const int32_t *rows, int count) {
    float sum[ROW_WIDTH], part[16];
    EACH_LANE sum[lane] = left[lane] + right[lane];
    for (int index = 0; index < count; index++) {
        const float *row = table + (size_t)rows[index] * ROW_WIDTH;
        EACH_LANE sum[lane] += row[lane];
    }
    /* x + |x| is twice max(0, x), and needs no branch. */
    EACH_LANE sum[lane] = (sum[lane] + fabsf(sum[lane])) * weights[lane];
    for (int lane = 0; lane < 16; lane++)
        part[lane] = (sum[lane] + sum[lane + 16]) + (sum[lane + 32] + sum[lane + 48]);
    for (int lane = 0; lane < 4; lane++)
        part[lane] = (part[lane] + part[lane + 4]) + (part[lane + 8] + part[lane + 12]);
    return 0.5f * ((part[0] + part[1]) + (part[2] + part[3]));
}

/* out += the chosen rows of table, each times its scale */
VECTORIZED static inline void add_scaled_rows(float *out, const float *table, const int32_t *rows,
                                       const float *scales, int count) {
    float sum[ROW_WIDTH];
    EACH_LANE sum[lane] = out[lane];
    for (int index = 0; index < count; index++) {
        const float *row = table + (size_t)rows[index] * ROW_WIDTH;
        const float scale = scales[index];
        ONE_ROW_AT_A_TIME(row);
        EACH_LANE sum[lane] += scale * row[lane];
    }
    EACH_LANE out[lane] = sum[lane];
}

/* each chosen row of table += values times its scale */
VECTORIZED static inline void add_to_rows(float *table, const int32_t *rows, const float *scales,
                                   int count, const float *values) {
    float held[ROW_WIDTH];
    EACH_LANE held[lane] = values[lane];
    for (int index = 0; index < count; index++) {
        float *row = table + (size_t)rows[index] * ROW_WIDTH;
        const float scale = scales[index];
        ONE_ROW_AT_A_TIME(row);
        EACH_LANE row[lane] += scale * held[lane];
    }
}

#endif
