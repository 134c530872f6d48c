/* The twins of classifier.h, which says what each does. */

AVX2 static void hash_atoms_avx2(uint32_t *hashes, const void *base, const uint32_t *offsets,
                                 uint64_t multiplier, int count) {
    const __m256i whole = _mm256_set1_epi64x((int64_t)multiplier);
    const __m256i high = _mm256_set1_epi32((int32_t)(multiplier >> 32));
    for (int first = 0; first < count; first += 8) {
        /* (value * low + whole >> 32) + value * high, for the multiplier's two halves. */
        const __m256i values = gather(base, offsets + first);
        const __m256i even = _mm256_add_epi64(_mm256_mul_epu32(values, whole), whole);
        const __m256i odd = _mm256_add_epi64(_mm256_mul_epu32(_mm256_srli_epi64(values, 32), whole), whole);
        const __m256i carried = _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
        STORE(hashes + first, _mm256_add_epi32(carried, _mm256_mullo_epi32(values, high)));
    }
}

AVX2 static void word_offsets_avx2(uint32_t *out, const void *base, const uint32_t *offsets,
                                   uint32_t size, int count) {
    const __m256i sizes = _mm256_set1_epi32((int32_t)size);
    for (int first = 0; first < count; first += 8)
        STORE(out + first, _mm256_add_epi32(_mm256_mullo_epi32(gather(base, offsets + first), sizes), sizes));
}

AVX2 static void find_runs_avx2(BlockRow *runs, const BlockRow *atoms, const uint8_t *templates,
                                int n_features, int shift, int count) {
    const __m256i shifts = _mm256_set1_epi32(shift);
    for (int feature = 0; feature < n_features; feature++, templates += 4) {
        const uint32_t *a = atoms[templates[0]], *b = atoms[templates[1]];
        const uint32_t *c = atoms[templates[2]], *d = atoms[templates[3]];
        for (ptrdiff_t first = 0; first < count; first += 8) {
            const __m256i sum = _mm256_add_epi32(_mm256_add_epi32(LOAD(a + first), LOAD(b + first)),
                                                 _mm256_add_epi32(LOAD(c + first), LOAD(d + first)));
            STORE(runs[feature] + first, _mm256_srlv_epi32(sum, shifts));
        }
    }
}

AVX2 static inline void store_scaled(float *scores, __m256i totals, float scale) {
    const __m256 scales = _mm256_set1_ps(scale);
    const __m256i low = _mm256_cvtepi16_epi32(_mm256_castsi256_si128(totals));
    const __m256i high = _mm256_cvtepi16_epi32(_mm256_extracti128_si256(totals, 1));
    _mm256_storeu_ps(scores, _mm256_mul_ps(scales, _mm256_cvtepi32_ps(low)));
    _mm256_storeu_ps(scores + 8, _mm256_mul_ps(scales, _mm256_cvtepi32_ps(high)));
}

AVX2 static void sum_narrow_avx2(float *scores, const int8_t *weights, const BlockRow *runs,
                                 int n_features, float scale, int count) {
    for (int first = 0; first < count; first += 8) {
        __m256i low = _mm256_setzero_si256(), high = low;
        for (int feature = 0; feature < n_features; feature++) {
            const __m256i bytes = gather(weights, runs[feature] + first);
            low = _mm256_add_epi16(low, _mm256_cvtepi8_epi16(_mm256_castsi256_si128(bytes)));
            high = _mm256_add_epi16(high, _mm256_cvtepi8_epi16(_mm256_extracti128_si256(bytes, 1)));
        }
        store_scaled(scores + 4 * first, low, scale);
        store_scaled(scores + 4 * first + 16, high, scale);
    }
}

AVX2 static void sum_wide_avx2(float *scores, const int8_t *weights, const uint32_t *runs,
                               int n_features, int n_classes, float scale) {
    int first = 0;
    for (; first + BYTES_AT_ONCE < n_classes; first += 2 * BYTES_AT_ONCE) {
        __m256i a = _mm256_setzero_si256(), b = a, c = a, d = a;
        for (ptrdiff_t feature = 0; feature < n_features; feature++) {
            const int8_t *run = weights + runs[feature * BLOCK] + first;
            a = _mm256_add_epi16(a, widened(run));
            b = _mm256_add_epi16(b, widened(run + 16));
            c = _mm256_add_epi16(c, widened(run + 32));
            d = _mm256_add_epi16(d, widened(run + 48));
        }
        store_scaled(scores + first, a, scale);
        store_scaled(scores + first + 16, b, scale);
        store_scaled(scores + first + 32, c, scale);
        store_scaled(scores + first + 48, d, scale);
    }
    for (; first < n_classes; first += 16) {
        __m256i sum = _mm256_setzero_si256();
        for (int feature = 0; feature < n_features; feature++)
            sum = _mm256_add_epi16(sum, widened(weights + runs[feature * BLOCK] + first));
        store_scaled(scores + first, sum, scale);
    }
}

AVX2 static int best_of_avx2(const float *scores, int count) {
    const int last = (count - 1) & ~7;
    const __m256i is_inside = _mm256_cmpgt_epi32(_mm256_set1_epi32(count - last),
                                                 _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256 top = _mm256_blendv_ps(_mm256_set1_ps(scores[0]), _mm256_loadu_ps(scores + last),
                                  _mm256_castsi256_ps(is_inside));
    for (int first = 0; first < last; first += 8) top = _mm256_max_ps(top, _mm256_loadu_ps(scores + first));
    top = _mm256_max_ps(top, _mm256_permute2f128_ps(top, top, 1));
    top = _mm256_max_ps(top, _mm256_permute_ps(top, 0x4E));
    top = _mm256_max_ps(top, _mm256_permute_ps(top, 0xB1));
    for (int first = 0; first < count; first += 64) {
        uint64_t hits = 0;
        for (int at = first; at <= last && at < first + 64; at += 8) {
            const __m256 is_top = _mm256_cmp_ps(_mm256_loadu_ps(scores + at), top, _CMP_EQ_OQ);
            hits |= (uint64_t)_mm256_movemask_ps(is_top) << (at - first);
        }
        if (hits) return first + __builtin_ctzll(hits);
    }
    return 0;
}
