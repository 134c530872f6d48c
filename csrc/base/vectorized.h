/* A function marked VECTORIZED is compiled once for each instruction set, and the best version is
 * chosen when the module loads. Each must add in a fixed order, so that all give the same bits. */
#ifndef COREFX_VECTORIZED_H
#define COREFX_VECTORIZED_H

#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(COREFX_PORTABLE)
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORIZED
#endif

#if defined(__GNUC__)
/* Stops the compiler from vectorising across rows, which would spill the lanes. */
#define ONE_ROW_AT_A_TIME(row) __asm__ __volatile__("" : "+r"(row))
#else
#define ONE_ROW_AT_A_TIME(row)
#endif

#endif
