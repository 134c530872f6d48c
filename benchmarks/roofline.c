/* What one core can do at the ranker's and the parser's innermost work, with nothing around it. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Adds up chosen rows of 64 16-bit integers. */
int add_rows(const int16_t *table, const uint32_t *rows, long count) {
    int16_t sum[64] = {0};
    int total = 0;
    for (long index = 0; index < count; index++) {
        const int16_t *row = table + (size_t)rows[index] * 64;
        __asm__ __volatile__("" : "+r"(row));
        _Pragma("GCC unroll 64") for (int lane = 0; lane < 64; lane++) sum[lane] += row[lane];
    }
    for (int lane = 0; lane < 64; lane++) total += sum[lane];
    return total;
}

/* Adds up four bytes from each of some places. No load waits for another. */
int fetch_weights(const int8_t *table, const uint32_t *places, long count) {
    uint32_t total = 0, word;
    for (long index = 0; index < count; index++) {
        memcpy(&word, table + places[index], sizeof(word));
        __asm__ __volatile__("" : "+r"(word));
        total += word;
    }
    return (int)total;
}
