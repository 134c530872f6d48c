/* Vector instructions, chosen at run time. Every version of a function gives the same bits.
 *
 * A function marked VECTORIZED is compiled once for each instruction set, and so must add floats in
 * a fixed order. Where compilers do badly, `name` starts with TRY_AVX2(name, arguments), which
 * hands over to a twin `name_avx2` in intrinsics. */
#ifndef COREFX_VECTORIZED_H
#define COREFX_VECTORIZED_H

#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(COREFX_PORTABLE)
#include <immintrin.h>
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#define AVX2 __attribute__((target("avx2")))
#define TRY_AVX2(name, ...) if (__builtin_cpu_supports("avx2")) return name##_avx2(__VA_ARGS__)
#define LOAD(address) _mm256_loadu_si256((const __m256i *)(address))
#define STORE(address, vector) _mm256_storeu_si256((__m256i *)(address), vector)

/* Four bytes from each of eight offsets. The gather instruction is slower on most processors. */
AVX2 static inline __m256i gather(const void *base, const uint32_t *offsets) {
#define AT(lane) _mm256_broadcastd_epi32(_mm_loadu_si32((const char *)base + offsets[lane]))
#define PAIR(lane) _mm256_blend_epi32(AT(lane), AT(lane + 1), 2 << lane)
    return _mm256_blend_epi32(_mm256_blend_epi32(PAIR(0), PAIR(2), 0x0C),
                              _mm256_blend_epi32(PAIR(4), PAIR(6), 0xC0), 0xF0);
#undef PAIR
#undef AT
}

/* Sixteen bytes as 16-bit integers. */
AVX2 static inline __m256i widened(const int8_t *bytes) {
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)bytes));
}
#else
#define VECTORIZED
#define TRY_AVX2(name, ...)
#endif

#if defined(__GNUC__)
/* Stops the compiler from vectorising across rows, which would spill the lanes. */
#define ONE_ROW_AT_A_TIME(row) __asm__ __volatile__("" : "+r"(row))
#else
#define ONE_ROW_AT_A_TIME(row)
#endif

#endif
