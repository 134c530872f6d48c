"""`corefx.cluster` on one connected graph of a million items, against a tenth of the size."""

import resource
import sys
from functools import partial

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import corefx
from benchmarks.harness import race, record
from benchmarks.planted import pairwise_f1, sparse_edges


def measure(n_items, rounds):
    edges, gold = sparse_edges(n_items)
    attracts = edges[2] > 0
    ends = edges[0][attracts], edges[1][attracts]
    graph = coo_array((attracts[attracts], ends), shape=(n_items, n_items))
    n_components, components = connected_components(graph, directed=False)
    del graph, ends
    results = []
    solve = partial(corefx.cluster, edges, absent=-0.1, jobs=1)
    seconds = race({"corefx": lambda: results.append(solve())}, rounds)["corefx"]
    print(
        f"{n_items:,} items, {len(edges[0]):,} edges: {seconds:.2f} s, pairwise F1 "
        f"{pairwise_f1(results[0], gold):.4f}; the positive edges' {n_components} connected "
        f"component(s) score {pairwise_f1(components, gold):.4f}"
    )
    return seconds, f"{seconds:.2f} s, F1 {pairwise_f1(results[0], gold):.3f}"


if __name__ == "__main__":
    (small, of_small), (large, of_large) = measure(100_000, 3), measure(1_000_000, 2)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    figure, ours = f"{large / small:.1f}× the time", f"{of_large}, {peak / 1e9:.2f} GB"
    record("Clustering 1M items and 10M edges", "a tenth the size", figure, ours, of_small)
