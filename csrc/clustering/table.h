/* Vector loops over the rows of a dense table of sums, and over the options of a Gibbs update. */
#ifndef COREFX_TABLE_H
#define COREFX_TABLE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "../base/vectorized.h"

/* max(score, floor) for a negative floor, on the bits, which vectorises better. */
static inline float capped(float score, float floor) {
    uint32_t bits, limit;
    memcpy(&bits, &score, sizeof bits);
    memcpy(&limit, &floor, sizeof limit);
    bits = bits < limit ? bits : limit;
    memcpy(&score, &bits, sizeof bits);
    return score;
}

VECTORIZED static inline void add_capped(double *sums, const float *scores, float floor, int count) {
    for (int item = 0; item < count; item++) sums[item] += capped(scores[item], floor);
}

/* Moves an item's capped scores from one cluster's sums to another's. */
VECTORIZED static inline void transfer_row(double *__restrict source_sums, double *__restrict target_sums,
                                           const float *scores, float floor, int count) {
    for (int item = 0; item < count; item++) {
        double score = capped(scores[item], floor);
        source_sums[item] -= score;
        target_sums[item] += score;
    }
}

/* Raises the `rival` of each item outside a cluster to its sum with that cluster. */
VECTORIZED static inline void raise_rivals(double *__restrict rival, const double *sums,
                                           const int32_t *labels, int32_t cluster, int count) {
    for (int item = 0; item < count; item++) {
        double sum = sums[item], known = rival[item];
        rival[item] = (labels[item] != cluster) & (sum > known) ? sum : known;
    }
}

/* exp(x) for x <= 0, to single precision and with the same bits everywhere; 0 below -80. */
static inline float exp_negative(float x) {
    /* The bound is applied to the bits, as a branch would stop vectorisation. */
    const int32_t eighty = 0x42A00000;
    int32_t size;
    memcpy(&size, &x, sizeof size);
    size &= INT32_MAX;
    int32_t in_range = -(size < eighty);
    size &= in_range;
    float bounded;
    memcpy(&bounded, &size, sizeof bounded);
    bounded = -bounded;
    int32_t power = (int32_t)(bounded * 1.44269504f - 0.5f);
    float rest = (bounded - power * 0.693359375f) + power * 2.12194440e-4f;
    float square = rest * rest;
    float series = ((1 + rest) + square * (0.5f + rest * (1.0f / 6)))
        + (square * square) * ((1.0f / 24 + rest * (1.0f / 120)) + square * (1.0f / 720));
    int32_t bits = ((power + 127) << 23) & in_range;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

#define OPTION_LANES 8
#if defined(__GNUC__)
/* Left as a loop, so that it is vectorised and not unrolled. */
#define EACH_OPTION _Pragma("GCC unroll 1") for (int lane = 0; lane < OPTION_LANES; lane++)
#else
#define EACH_OPTION for (int lane = 0; lane < OPTION_LANES; lane++)
#endif

/* The option at which the running sum of exp(coldness * gains) passes the share `draw` of the
 * total. The first option is counted last, so that small draws are those that leave it. Both
 * arrays are overwritten up to OPTION_LANES beyond `count`. */
VECTORIZED static inline int gibbs_choice(double *__restrict gains, float *__restrict weights, int count,
                                          double coldness, double draw) {
    int padded = (count + OPTION_LANES - 1) / OPTION_LANES * OPTION_LANES;
    double highest[OPTION_LANES], sums[OPTION_LANES], total = 0;
    for (int lane = 0; lane < OPTION_LANES; lane++) {
        gains[count + lane] = -INFINITY;
        highest[lane] = -INFINITY;
        sums[lane] = 0;
    }
    for (int start = 0; start < padded; start += OPTION_LANES) {
        const double *row = gains + start;
        ONE_ROW_AT_A_TIME(row);
        EACH_OPTION highest[lane] = row[lane] > highest[lane] ? row[lane] : highest[lane];
    }
    double top = highest[0];
    for (int lane = 1; lane < OPTION_LANES; lane++) top = highest[lane] > top ? highest[lane] : top;
    for (int at = 0; at < padded; at++) weights[at] = (float)((gains[at] - top) * coldness);
    for (int at = 0; at < padded; at++) weights[at] = exp_negative(weights[at]);
    double own = weights[0];
    weights[0] = 0;
    for (int start = 0; start < padded; start += OPTION_LANES) {
        const float *row = weights + start;
        ONE_ROW_AT_A_TIME(row);
        EACH_OPTION sums[lane] += row[lane];
    }
    for (int lane = 0; lane < OPTION_LANES; lane++) total += sums[lane];
    draw *= total + own;
    if (!(draw < total)) return 0;
    /* First the lane, and then the option within it. */
    int at = 0;
    while (at < OPTION_LANES - 1 && draw >= sums[at]) draw -= sums[at++];
    for (; at < count; at += OPTION_LANES) {
        if (draw < weights[at]) return at;
        draw -= weights[at];
    }
    return 0;
}

#endif
