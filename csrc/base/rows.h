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

/* out = max(0, out + the chosen rows of table) */
VECTORIZED static inline void add_and_rectify(float *out, const float *table, const int32_t *rows, int count) {
    float sum[ROW_WIDTH];
    EACH_LANE sum[lane] = out[lane];
    for (int index = 0; index < count; index++) {
        const float *row = table + (size_t)rows[index] * ROW_WIDTH;
        EACH_LANE sum[lane] += row[lane];
    }
    EACH_LANE out[lane] = 0.5f * (sum[lane] + fabsf(sum[lane]));
}

#ifdef AVX2
AVX2 static inline uint64_t nonzero_bits(const float *values, int count) {
    uint64_t bits = 0;
    int index = 0;
    for (; index + 8 <= count; index += 8) {
        const __m256 is_set = _mm256_cmp_ps(_mm256_loadu_ps(values + index), _mm256_setzero_ps(), _CMP_NEQ_UQ);
        bits |= (uint64_t)_mm256_movemask_ps(is_set) << index;
    }
    for (; index < count; index++) bits |= (uint64_t)(values[index] != 0) << index;
    return bits;
}

AVX2 __attribute__((always_inline)) static inline void project_vectors(
    float *out, const float *inputs, int count, const float *table, int n_vectors) {
    __m256 sum[ROW_WIDTH / 8];
    for (int at = 0; at < n_vectors; at++) sum[at] = _mm256_setzero_ps();
    for (int first = 0; first < count; first += 64) {
        uint64_t bits = nonzero_bits(inputs + first, count - first < 64 ? count - first : 64);
        for (; bits; bits &= bits - 1) {
            const ptrdiff_t index = first + __builtin_ctzll(bits);
            const __m256 scale = _mm256_set1_ps(inputs[index]);
            for (int at = 0; at < n_vectors; at++) {
                const __m256 row = _mm256_loadu_ps(table + index * ROW_WIDTH + 8 * at);
                sum[at] = _mm256_add_ps(sum[at], _mm256_mul_ps(scale, row));
            }
        }
    }
    for (int at = 0; at < n_vectors; at++) _mm256_storeu_ps(out + 8 * at, sum[at]);
}

AVX2 static void project_avx2(float *out, const float *inputs, int count, const float *table, int width) {
    if (width <= 16) project_vectors(out, inputs, count, table, 2);
    else project_vectors(out, inputs, count, table, ROW_WIDTH / 8);
}

AVX2 static int find_nonzero_avx2(const float *values, int count, int32_t *rows, float *scales) {
    int found = 0;
    for (int first = 0; first < count; first += 64) {
        uint64_t bits = nonzero_bits(values + first, count - first < 64 ? count - first : 64);
        for (; bits; bits &= bits - 1, found++) {
            rows[found] = first + __builtin_ctzll(bits);
            scales[found] = values[rows[found]];
        }
    }
    return found;
}
#endif

/* out = inputs @ table, skipping zeros. It may stop after `width` lanes. */
static inline void project(float *out, const float *inputs, int count, const float *table, int width) {
    TRY_AVX2(project, out, inputs, count, table, width);
    float sum[ROW_WIDTH] = {0};
    for (int index = 0; index < count; index++) {
        const float *row = table + (size_t)index * ROW_WIDTH;
        ONE_ROW_AT_A_TIME(row);
        if (inputs[index] != 0) EACH_LANE sum[lane] += inputs[index] * row[lane];
    }
    EACH_LANE out[lane] = sum[lane];
}

/* The places and the values that are not 0. Returns how many. */
static inline int find_nonzero(const float *values, int count, int32_t *rows, float *scales) {
    TRY_AVX2(find_nonzero, values, count, rows, scales);
    int found = 0;
    for (int index = 0; index < count; index++) {
        rows[found] = index;
        scales[found] = values[index];
        found += values[index] != 0;
    }
    return found;
}

#endif
