/* A plain Gibbs sampler over partitions, which keeps each item's sum with each cluster. */

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static double next_uniform(uint64_t *state) {
    uint64_t value = *state += 0x9E3779B97F4A7C15ULL;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL;
    return ((value ^ (value >> 31)) >> 11) * 0x1p-53;
}

/* Starts from single items, and writes the score after each sweep. */
void gibbs(const float *scores, int n, int sweeps, uint64_t seed, double *trace) {
    /* `clusters` lists those in use, then the empty ones. */
    int *label = malloc(n * sizeof(int)), *size = calloc(n + 1, sizeof(int));
    int *clusters = malloc((n + 1) * sizeof(int)), n_clusters = n;
    double *sums = calloc((size_t)(n + 1) * n, sizeof(double));
    double *weights = malloc((n + 1) * sizeof(double)), score = 0;
    for (int i = 0; i <= n; i++) clusters[i] = i;
    for (int i = 0; i < n; i++) {
        label[i] = i;
        size[i] = 1;
        for (int j = 0; j < n; j++) sums[i * n + j] = scores[i * n + j];
    }
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int item = 0; item < n; item++) {
            int source = label[item], options = n_clusters + (size[source] > 1), at;
            double highest = -INFINITY, total = 0;
            for (at = 0; at < options; at++) {
                weights[at] = sums[clusters[at] * n + item];
                if (weights[at] > highest) highest = weights[at];
            }
            for (at = 0; at < options; at++) weights[at] = total += exp(weights[at] - highest);
            double draw = next_uniform(&seed) * total;
            for (at = 0; at < options - 1 && weights[at] <= draw;) at++;
            int target = clusters[at];
            if (target == source) continue;
            score += sums[target * n + item] - sums[source * n + item];
            for (int j = 0; j < n; j++) {
                sums[source * n + j] -= scores[item * n + j];
                sums[target * n + j] += scores[item * n + j];
            }
            label[item] = target;
            n_clusters += size[target]++ == 0;
            if (--size[source] == 0) {
                for (at = 0; clusters[at] != source;) at++;
                clusters[at] = clusters[--n_clusters];
                clusters[n_clusters] = source;
            }
        }
        trace[sweep] = score;
    }
    free(label);
    free(size);
    free(clusters);
    free(sums);
    free(weights);
}
