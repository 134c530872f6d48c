/* Adding up runs of weights, in the form that compilers turn into vector instructions. */

#include <stddef.h>
#include <stdint.h>

#include "vectorized.h"

#define BYTES_AT_ONCE 32

/* totals = the sum of the runs, each read up to a multiple of BYTES_AT_ONCE */
VECTORIZED static void sum_bytes(int16_t *totals, const int8_t *weights, const int32_t *runs,
                                 int n_runs, int length) {
    for (int first = 0; first < length; first += BYTES_AT_ONCE) {
        int16_t sum[BYTES_AT_ONCE] = {0};
        for (int index = 0; index < n_runs; index++) {
            const int8_t *run = weights + runs[index] + first;
            ONE_ROW_AT_A_TIME(run);
            for (int lane = 0; lane < BYTES_AT_ONCE; lane++) sum[lane] += run[lane];
        }
        for (int lane = 0; lane < BYTES_AT_ONCE; lane++) totals[first + lane] = sum[lane];
    }
}

VECTORIZED static void add_floats(float *__restrict totals, const float *__restrict run, int length) {
    for (int index = 0; index < length; index++) totals[index] += run[index];
}
