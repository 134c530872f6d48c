"""`corefx.cluster` on one connected graph of a million items, against a tenth of the size."""

import resource
import sys
from statistics import fmean

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import corefx
from benchmarks.harness import race, record
from benchmarks.planted import pairwise_f1, sparse_edges


class Job:
    def __init__(self, n_items):
        self.n_items, (self.edges, self.gold) = n_items, sparse_edges(n_items)

    def __call__(self):
        self.labels = corefx.cluster(self.edges, absent=-0.1, jobs=1)

    def report(self, seconds):
        first, second, scores = self.edges
        attracts = scores > 0
        ends = first[attracts], second[attracts]
        graph = coo_array((attracts[attracts], ends), shape=(self.n_items, self.n_items))
        n_components, components = connected_components(graph, directed=False)
        f1 = pairwise_f1(self.labels, self.gold)
        print(
            f"{self.n_items:,} items, {len(scores):,} edges: {seconds:.2f} s, pairwise F1 "
            f"{f1:.4f}; the positive edges' {n_components} connected "
            f"component(s) score {pairwise_f1(components, self.gold):.4f}"
        )
        return f"{seconds:.2f} s, F1 {f1:.3f}"


if __name__ == "__main__":
    jobs = {"small": Job(100_000), "large": Job(1_000_000)}
    seconds = race(jobs, rounds=5, summary=fmean)
    of_small, of_large = (job.report(seconds[name]) for name, job in jobs.items())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    figure = f"{seconds['large'] / seconds['small']:.1f}× the time"
    ours = f"{of_large}, {peak / 1e9:.2f} GB"
    record("Clustering 1M items and 10M edges", "a tenth the size", figure, ours, of_small)
