/* The inner loops of training, on rows of ROW_WIDTH floats. */
#ifndef COREFX_BACKPROP_H
#define COREFX_BACKPROP_H

#include "base/rows.h"

#ifdef AVX2
AVX2 static int outcome_rows_avx2(const uint8_t *codes, const int32_t *bases, int count, int32_t *rows) {
    int found = 0, first = 0;
    for (; first + 64 <= count; first += 64) {
        const __m256i zero = _mm256_setzero_si256();
        const uint32_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(LOAD(codes + first), zero));
        const uint32_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(LOAD(codes + first + 32), zero));
        for (uint64_t bits = ~((uint64_t)high << 32 | low); bits; bits &= bits - 1) {
            const int index = first + __builtin_ctzll(bits);
            rows[found++] = bases[index] + codes[index];
        }
    }
    for (; first < count; first++) {
        rows[found] = bases[first] + codes[first];
        found += codes[first] != 0;
    }
    return found;
}
#endif

/* The table row of each comparison's outcome; code 0 has none. Returns how many. */
static inline int outcome_rows(const uint8_t *codes, const int32_t *bases, int count, int32_t *rows) {
    TRY_AVX2(outcome_rows, codes, bases, count, rows);
    int found = 0;
    for (int index = 0; index < count; index++) {
        rows[found] = bases[index] + codes[index];
        found += codes[index] != 0;
    }
    return found;
}

/* hidden = max(0, left + right + the chosen rows of table). Returns weights . hidden. */
VECTORIZED static float rectified_dot(float *__restrict hidden, const float *weights, const float *left,
                                      const float *right, const float *table, const int32_t *rows,
                                      int count) {
    float sum[ROW_WIDTH], part[16];
    EACH_LANE sum[lane] = left[lane] + right[lane];
    for (int index = 0; index < count; index++) {
        const float *row = table + (size_t)rows[index] * ROW_WIDTH;
        EACH_LANE sum[lane] += row[lane];
    }
    /* x + |x| is twice max(0, x), and needs no branch. */
    EACH_LANE sum[lane] += fabsf(sum[lane]);
    EACH_LANE hidden[lane] = 0.5f * sum[lane];
    EACH_LANE sum[lane] *= weights[lane];
    for (int lane = 0; lane < 16; lane++)
        part[lane] = (sum[lane] + sum[lane + 16]) + (sum[lane + 32] + sum[lane + 48]);
    for (int lane = 0; lane < 4; lane++)
        part[lane] = (part[lane] + part[lane + 4]) + (part[lane + 8] + part[lane + 12]);
    return 0.5f * ((part[0] + part[1]) + (part[2] + part[3]));
}

/* out = values * scale where a unit is live, and 0 elsewhere */
VECTORIZED static void gate(float *out, const float *values, const float *units, float scale) {
    float gated[ROW_WIDTH];
    for (int lane = 0; lane < ROW_WIDTH; lane++) gated[lane] = values[lane] * (units[lane] > 0 ? scale : 0);
    EACH_LANE out[lane] = gated[lane];
}

/* Dropout: scales the units that are positive and whose noise reaches `cut`, and zeroes the rest. */
VECTORIZED static void drop_units(float *__restrict units, const uint8_t *__restrict noise, int cut,
                                  float scale) {
    for (int lane = 0; lane < ROW_WIDTH; lane++)
        units[lane] *= scale * (float)((units[lane] > 0) & (noise[lane] >= cut));
}

/* out += row * scale */
VECTORIZED static void add_scaled(float *__restrict out, const float *__restrict row, float scale) {
    EACH_LANE out[lane] += scale * row[lane];
}

/* each chosen row of table += values */
VECTORIZED static void add_to_rows(float *table, const int32_t *rows, int count, const float *values) {
    float held[ROW_WIDTH];
    EACH_LANE held[lane] = values[lane];
    for (int index = 0; index < count; index++) {
        float *row = table + (size_t)rows[index] * ROW_WIDTH;
        ONE_ROW_AT_A_TIME(row);
        EACH_LANE row[lane] += held[lane];
    }
}

/* each chosen row of table += values times its scale */
VECTORIZED static void add_scaled_to_rows(float *table, const int32_t *rows, const float *scales,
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

/* A step of RMSProp, with the weights first times `keep`. It clears the slopes. */
VECTORIZED static void rmsprop(float *__restrict weights, float *__restrict slope,
                               float *__restrict square, float rate, float keep) {
    /* `small` keeps the average of an idle row clear of subnormal numbers, which are slow. */
    const float slow = 0.005f, small = 1e-6f;
    for (int lane = 0; lane < ROW_WIDTH; lane++) {
        square[lane] += slow * (slope[lane] * slope[lane] - square[lane] + small);
        weights[lane] = keep * weights[lane] - rate * slope[lane] / sqrtf(square[lane] + small);
        slope[lane] = 0;
    }
}

#endif
