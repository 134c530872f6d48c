/* The twins of comparisons.h, which says what each does. */

AVX2 static inline uint64_t equal_bits(__m256i left, __m256i right) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(left, right)));
}

AVX2 static void read_keys_avx2(int32_t *keys, const uint8_t *row, const uint32_t *offsets,
                                const int32_t *masks, int n_lanes) {
    for (int lane = 0; lane < n_lanes; lane += 8)
        STORE(keys + lane, _mm256_and_si256(gather(row, offsets + lane), LOAD(masks + lane)));
}

AVX2 static void equal_lanes_avx2(uint64_t *found, const Side *earlier, int count,
                                  const int32_t *keys, int first, int n_lanes) {
    for (int index = 0; index < count; index++) {
        const int32_t *left = earlier[index].keys + first, *right = keys + first;
        uint64_t bits = 0;
        if (n_lanes == 64) {
            for (int lane = 0; lane < 64; lane += 8)
                bits |= equal_bits(LOAD(left + lane), LOAD(right + lane)) << lane;
        } else {
            for (int lane = n_lanes - 8; lane >= 0; lane -= 8)
                bits = bits << 8 | equal_bits(LOAD(left + lane), LOAD(right + lane));
        }
        found[index] = bits;
    }
}

AVX2 static void meeting_lanes_avx2(uint64_t *found, const Side *earlier, int count,
                                    const int32_t *keys, int first, int n_lanes) {
    for (int index = 0; index < count; index++) {
        const int32_t *left = earlier[index].keys + first, *right = keys + first;
        uint64_t bits = 0;
        for (int lane = n_lanes - 8; lane >= 0; lane -= 8) {
            const __m256i shared = _mm256_and_si256(LOAD(left + lane), LOAD(right + lane));
            bits = bits << 8 | (equal_bits(shared, _mm256_setzero_si256()) ^ 0xFF);
        }
        found[index] = bits;
    }
}

AVX2 static int count_common_avx2(const uint32_t *left, const uint32_t *right) {
    const __m256i words = LOAD(left), zero = _mm256_setzero_si256();
    __m256i found = zero;
    for (int word = 0; word < 8; word++)
        found = _mm256_or_si256(found, _mm256_cmpeq_epi32(words, _mm256_set1_epi32((int32_t)right[word])));
    return __builtin_popcountll(~equal_bits(_mm256_and_si256(found, words), zero) & 0xFF);
}

AVX2 static void dot_products_avx2(int32_t *dots, const Side *earlier, int count, int offset,
                                   const int8_t *vector) {
    const __m256i first = widened(vector), second = widened(vector + 16), third = widened(vector + 32);
    for (int index = 0; index < count; index++) {
        const int8_t *other = (const int8_t *)earlier[index].row + offset;
        const __m256i eight = _mm256_add_epi32(
            _mm256_add_epi32(_mm256_madd_epi16(first, widened(other)),
                             _mm256_madd_epi16(second, widened(other + 16))),
            _mm256_madd_epi16(third, widened(other + 32)));
        __m128i four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
        four = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4E));
        dots[index] = _mm_cvtsi128_si32(_mm_add_epi32(four, _mm_shuffle_epi32(four, 0xB1)));
    }
}
