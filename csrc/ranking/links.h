/* The link ranker's hidden layer, with the comparisons' rows as 16-bit integers. */
#ifndef COREFX_LINKS_H
#define COREFX_LINKS_H

#include <string.h>

#include "base/rows.h"

#define BONUS_UNITS 65536

#ifdef AVX2
AVX2 static inline __m256 rectified_half(const float *weights, const float *left, const float *right,
                                         __m128i sum) {
    const __m256 own = _mm256_add_ps(_mm256_loadu_ps(left), _mm256_loadu_ps(right));
    const __m256 hidden = _mm256_add_ps(_mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(sum)), own);
    return _mm256_mul_ps(_mm256_max_ps(hidden, _mm256_setzero_ps()), _mm256_loadu_ps(weights));
}

AVX2 static float score_link_avx2(const float *weights, const float *left, const float *right,
                                  const int16_t *table, const int32_t *bonuses, const int32_t *rows,
                                  int count) {
    __m256i a = _mm256_setzero_si256(), b = a, c = a, d = a;
    int32_t bonus = 0;
    for (const int32_t *end = rows + count; rows < end; rows += 4) {
        _Pragma("GCC unroll 4") for (int each = 0; each < 4; each++) {
            const size_t number = (uint32_t)rows[each];
            const int16_t *row = table + number * ROW_WIDTH;
            ONE_ROW_AT_A_TIME(row);
            bonus += bonuses[number];
            a = _mm256_add_epi16(a, LOAD(row));
            b = _mm256_add_epi16(b, LOAD(row + 16));
            c = _mm256_add_epi16(c, LOAD(row + 32));
            d = _mm256_add_epi16(d, LOAD(row + 48));
        }
    }
#define HALF(lane, sum) rectified_half(weights + lane, left + lane, right + lane, sum)
#define PART(lane, sum) \
    _mm256_add_ps(HALF(lane, _mm256_castsi256_si128(sum)), HALF(lane + 8, _mm256_extracti128_si256(sum, 1)))
    const __m256 eight = _mm256_add_ps(_mm256_add_ps(PART(0, a), PART(16, b)),
                                       _mm256_add_ps(PART(32, c), PART(48, d)));
#undef PART
#undef HALF
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    four = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(four, _mm_movehdup_ps(four))) + bonus * (1.0f / BONUS_UNITS);
}
#endif

/* odds = exp(log_odds), to five digits, for up to 80. It goes on to a multiple of 8. */
VECTORIZED static void exponentiate(float *__restrict odds, const float *__restrict log_odds, int count) {
    for (int first = 0; first < count; first += 8, odds += 8, log_odds += 8) {
        _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++) {
            /* A power of two, times a Taylor series in what is left. */
            const float power = log_odds[lane] > -80 ? log_odds[lane] : -80;
            const int32_t exponent = (int32_t)(power * 1.442695f + 127.5f);
            const float x = power - (float)(exponent - 127) * 0.69314718f;
            const int32_t bits = exponent << 23;
            float scale;
            memcpy(&scale, &bits, sizeof(scale));
            odds[lane] = scale * (1 + x * (1 + x * (1 / 2.f + x * (1 / 6.f + x * (1 / 24.f + x * (1 / 120.f))))));
        }
    }
}

/* weights . max(0, left + right + the chosen rows of table), plus those rows' bonuses.
 * It reads rows up to a multiple of 4. */
static inline float score_link(const float *weights, const float *left, const float *right,
                               const int16_t *table, const int32_t *bonuses, const int32_t *rows,
                               int count) {
    TRY_AVX2(score_link, weights, left, right, table, bonuses, rows, count);
    int16_t sum[ROW_WIDTH] = {0};
    int32_t bonus = 0;
    float terms[ROW_WIDTH], eight[8];
    for (int index = 0; index < (count + 3) / 4 * 4; index++) {
        const int16_t *row = table + (size_t)rows[index] * ROW_WIDTH;
        EACH_LANE sum[lane] += row[lane];
        bonus += bonuses[rows[index]];
    }
    EACH_LANE {
        const float hidden = sum[lane] + (left[lane] + right[lane]);
        terms[lane] = (hidden > 0 ? hidden : 0) * weights[lane];
    }
    for (int lane = 0; lane < 8; lane++) {
        const float *term = terms + lane;
        eight[lane] = ((term[0] + term[8]) + (term[16] + term[24]))
                      + ((term[32] + term[40]) + (term[48] + term[56]));
    }
    return ((eight[0] + eight[4]) + (eight[2] + eight[6])) + ((eight[1] + eight[5]) + (eight[3] + eight[7]))
           + bonus * (1.0f / BONUS_UNITS);
}

#endif
