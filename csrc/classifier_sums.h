/* Adding up rows of weights, in the form that compilers turn into vector instructions. */

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
/* Inlined, GCC fuses the calls for two rows into one scalar loop. */
#define APART __attribute__((noinline))
#else
#define prefetch(address) ((void)0)
#define APART
#endif

APART static void add_bytes(int16_t *__restrict totals, const int8_t *__restrict row, size_t length)
{
    for (size_t index = 0; index < (length & ~(size_t)15); index++)
        totals[index] = (int16_t)(totals[index] + row[index]);
}

APART static void add_floats(float *__restrict totals, const float *__restrict row, size_t length)
{
    for (size_t index = 0; index < length; index++)
        totals[index] += row[index];
}
