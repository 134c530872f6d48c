/* The loops of the front end's linear models. Most run across a block of decisions: a row has an
 * entry for each, and `count` is a multiple of 8. */
#ifndef COREFX_CLASSIFIER_H
#define COREFX_CLASSIFIER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/vectorized.h"

#define BLOCK 64
#define BYTES_AT_ONCE 32

typedef uint32_t BlockRow[BLOCK];

#ifdef AVX2
#include "classifier_avx2.h"
#endif

static inline uint32_t hash_atom(uint32_t value, uint64_t multiplier) {
    return (uint32_t)((value + (uint64_t)1) * multiplier >> 32);
}

/* The hash of the value at each byte offset. */
static inline void hash_atoms(uint32_t *hashes, const void *base, const uint32_t *offsets,
                              uint64_t multiplier, int count) {
    TRY_AVX2(hash_atoms, hashes, base, offsets, multiplier, count);
    for (int lane = 0; lane < count; lane++)
        hashes[lane] = hash_atom(*(const uint32_t *)((const char *)base + offsets[lane]), multiplier);
}

/* For the word number, from -1, at each byte offset: (number + 1) * size. */
static inline void word_offsets(uint32_t *out, const void *base, const uint32_t *offsets,
                                uint32_t size, int count) {
    TRY_AVX2(word_offsets, out, base, offsets, size, count);
    for (int lane = 0; lane < count; lane++)
        out[lane] = (*(const uint32_t *)((const char *)base + offsets[lane]) + 1) * size;
}

/* Where each feature's run of weights starts: the top bits of the sum of its four atoms. */
static inline void find_runs(BlockRow *runs, const BlockRow *atoms, const uint8_t *templates,
                             int n_features, int shift, int count) {
    TRY_AVX2(find_runs, runs, atoms, templates, n_features, shift, count);
    for (int feature = 0; feature < n_features; feature++, templates += 4) {
        const uint32_t *a = atoms[templates[0]], *b = atoms[templates[1]];
        const uint32_t *c = atoms[templates[2]], *d = atoms[templates[3]];
        for (int lane = 0; lane < count; lane++)
            runs[feature][lane] = (a[lane] + b[lane] + c[lane] + d[lane]) >> shift;
    }
}

/* Four scores for each decision. */
static inline void sum_narrow(float *scores, const int8_t *weights, const BlockRow *runs,
                              int n_features, float scale, int count) {
    TRY_AVX2(sum_narrow, scores, weights, runs, n_features, scale, count);
    for (int lane = 0; lane < count; lane++) {
        int32_t sum[4] = {0};
        for (int feature = 0; feature < n_features; feature++)
            for (int label = 0; label < 4; label++) sum[label] += weights[runs[feature][lane] + label];
        for (int label = 0; label < 4; label++) scores[4 * lane + label] = scale * sum[label];
    }
}

/* The scores of one decision, whose runs are BLOCK apart, up to a multiple of BYTES_AT_ONCE. */
static inline void sum_wide(float *scores, const int8_t *weights, const uint32_t *runs,
                            int n_features, int n_classes, float scale) {
    TRY_AVX2(sum_wide, scores, weights, runs, n_features, n_classes, scale);
    for (int first = 0; first < n_classes; first += BYTES_AT_ONCE) {
        int16_t sum[BYTES_AT_ONCE] = {0};
        for (int feature = 0; feature < n_features; feature++) {
            const int8_t *run = weights + runs[feature * BLOCK] + first;
            ONE_ROW_AT_A_TIME(run);
            for (int lane = 0; lane < BYTES_AT_ONCE; lane++) sum[lane] += run[lane];
        }
        for (int lane = 0; lane < BYTES_AT_ONCE; lane++) scores[first + lane] = scale * sum[lane];
    }
}

/* The first of the highest scores. It reads up to a multiple of 8. */
static inline int best_of(const float *scores, int count) {
    TRY_AVX2(best_of, scores, count);
    int best = 0;
    for (int label = 1; label < count; label++)
        if (scores[label] > scores[best]) best = label;
    return best;
}

VECTORIZED static void add_floats(float *__restrict totals, const float *__restrict run, int length) {
    for (int index = 0; index < length; index++) totals[index] += run[index];
}

#endif
