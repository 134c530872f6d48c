/* The limit for single flips on dense scores: the engine's algorithm, random stream, table of pulls
   and best-state journal in one loop, with no staged moves, virtual calls or statistics. */

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "../csrc/vectorized.h"

static inline uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL;
    return value ^ (value >> 31);
}

static inline uint64_t next_bits(uint64_t *state) {
    return scramble(*state += 0x9E3779B97F4A7C15ULL);
}

static inline uint32_t next_below(uint64_t *state, uint32_t bound) {
    uint64_t product = (next_bits(state) >> 32) * bound;
    if ((uint32_t)product < bound)
        while ((uint32_t)product < -bound % bound) product = (next_bits(state) >> 32) * bound;
    return product >> 32;
}

static inline int accepts(double delta, double temperature, uint64_t *state) {
    union { double value; int64_t pattern; } draw = {(next_bits(state) >> 11) * 0x1p-53};
    if (delta < ((draw.pattern >> 52) - 1023) * 0.6932 * temperature) return 0;
    return delta >= 0 || draw.value < exp(delta / temperature);
}

static inline void swap_places(int *clusters, int *place, int cluster, int to) {
    int other = clusters[to];
    clusters[place[other] = place[cluster]] = other;
    clusters[place[cluster] = to] = cluster;
}

VECTORIZED static void add_row(double *sums, const float *row, int count) {
    for (int index = 0; index < count; index++) sums[index] += row[index];
}

/* The item's scores with the list from `first`. When `wait` runs out, `pulls` gets every item's. */
static inline double pull(const float *scores, size_t n, int item, int first, const int *next,
                          double *pulls, int *wait) {
    if (!*wait) return pulls[item];
    double total = 0;
    for (int i = first; i >= 0; i = next[i]) total += scores[item * n + i];
    if (!--*wait) {
        memset(pulls, 0, n * sizeof(double));
        for (int i = first; i >= 0; i = next[i]) add_row(pulls, scores + i * n, n);
    }
    return total;
}

/* Walks from singletons, writes the best labels and returns their score. */
double single_flip(const float *scores, int n, int64_t steps, double temperature, uint64_t seed,
                   int *best) {
    int *label = malloc(10 * n * sizeof(int)), *size = label + n, *head = size + n;
    int *next = head + n, *previous = next + n, *clusters = previous + n, *place = clusters + n;
    int *strayed = place + n, *has_strayed = strayed + n, n_clusters = n, n_strayed = 0;
    int *waits = has_strayed + n, wait = 1 + n / 128;
    double *pulls = malloc((size_t)n * n * sizeof(double));
    uint64_t state = scramble(seed);
    double score = 0, best_score = 0;
    for (int i = 0; i < n; i++) {
        label[i] = best[i] = head[i] = clusters[i] = place[i] = i;
        size[i] = 1, next[i] = previous[i] = -1, has_strayed[i] = 0, waits[i] = wait;
    }
    while (steps--) {
        int item = next_below(&state, n), source = label[item];
        int choices = n_clusters - (size[source] == 1);
        int target = clusters[next_below(&state, choices)];
        if (target == source) target = clusters[choices];
        double gained = pull(scores, n, item, head[target], next, pulls + target * n, waits + target);
        double lost = pull(scores, n, item, head[source], next, pulls + source * n, waits + source);
        if (!accepts(gained - lost, temperature, &state)) continue;

        waits[source] = waits[target] = wait;
        if (size[target]++ == 0) swap_places(clusters, place, target, n_clusters++);
        if (--size[source] == 0) swap_places(clusters, place, source, --n_clusters);
        *(previous[item] < 0 ? &head[source] : &next[previous[item]]) = next[item];
        if (next[item] >= 0) previous[next[item]] = previous[item];
        previous[item] = -1, next[item] = head[target];
        if (head[target] >= 0) previous[head[target]] = item;
        head[target] = item, label[item] = target;

        if (!has_strayed[item]) has_strayed[strayed[n_strayed++] = item] = 1;
        if ((score += gained - lost) > best_score + 1e-11 * best_score) {
            for (best_score = score; n_strayed; has_strayed[item] = 0) {
                item = strayed[--n_strayed];
                best[item] = label[item];
            }
        }
    }
    free(label);
    free(pulls);
    return best_score;
}
