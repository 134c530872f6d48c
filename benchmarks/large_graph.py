"""`corefx.cluster` on one connected graph, against a tenth of the size.

    python -m benchmarks.large_graph [ITEMS]

The default of 10 million items needs about 10 GB.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import corefx
from benchmarks.harness import cpu_timed, record
from benchmarks.planted import pairwise_f1, sparse_edges


def measure(n_items):
    """Processor seconds, the process's peak gigabytes, and pair F1."""
    edges, gold = sparse_edges(n_items)
    labels, seconds = cpu_timed(lambda: corefx.cluster(edges, absent=-0.1, jobs=1))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        seconds,
        peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024),
        pairwise_f1(labels, gold),
    )


if __name__ == "__main__":
    n_items = int(sys.argv[1]) if sys.argv[1:] else 10_000_000
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        before, large, after = pool.map(measure, [n_items // 10, n_items, n_items // 10])
    small = np.mean([before, after], axis=0)
    figure = f"{large[0] / small[0]:.1f}× the time, {large[1] / small[1]:.1f}× the memory"
    shown = ("{:.3g} s, {:.2f} GB, F1 {:.3f}".format(*each) for each in (large, small))
    record(f"Clustering {n_items:,} items with ten edges each", "a tenth the size", figure, *shown)
