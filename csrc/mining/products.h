/* One column's share of a sparse matrix times its transpose times a dense one. */

#include <stddef.h>
#include <stdint.h>

#include "base/vectorized.h"

#define BASIS_WIDTH 64

#if defined(__GNUC__)
/* Unrolled, the sums stay in registers between rows. */
#define EACH_AXIS _Pragma("GCC unroll 64") for (int axis = 0; axis < BASIS_WIDTH; axis++)
#else
#define EACH_AXIS for (int axis = 0; axis < BASIS_WIDTH; axis++)
#endif

/* out += column (column' basis), where the column has `values` at `rows` */
VECTORIZED static void add_projection(float *__restrict out, const float *__restrict basis,
                                      const int32_t *rows, const float *values, int64_t count) {
    float sum[BASIS_WIDTH] = {0};
    for (int64_t cell = 0; cell < count; cell++) {
        const float *row = basis + (size_t)rows[cell] * BASIS_WIDTH;
        const float value = values[cell];
        ONE_ROW_AT_A_TIME(row);
        EACH_AXIS sum[axis] += value * row[axis];
    }
    for (int64_t cell = 0; cell < count; cell++) {
        float *row = out + (size_t)rows[cell] * BASIS_WIDTH;
        const float value = values[cell];
        ONE_ROW_AT_A_TIME(row);
        EACH_AXIS row[axis] += value * sum[axis];
    }
}
