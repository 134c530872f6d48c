"""The weight of the heaviest matching in a sparse bipartite graph."""

from __future__ import annotations

import numpy as np

from corefx._core.metrics.assignment import heaviest_matching
from corefx._core.metrics.auction import auction
from corefx.base.arrays import Doubles, Ints, as_ints

# Shortest paths are the quicker method, and scan each edge a few times, where two partitions are
# alike. Where they are unrelated, each search crosses the whole graph, and an auction takes over.
MAX_SCANS_PER_EDGE = 30


def best_total(rows: Ints, columns: Ints, weights: Doubles) -> float:
    """The edges are sorted by row, and their weights are positive."""
    chosen = heaviest_matching(rows, columns, weights, MAX_SCANS_PER_EDGE * len(weights))
    if chosen is None:
        # Counts tie so often that rows would outbid each other in tiny steps.
        is_counts = (weights == weights.round()).all()
        chosen = (heaviest_matching if is_counts else _by_auction)(rows, columns, weights)
    return float(weights.take(chosen).sum())


def _by_auction(rows: Ints, columns: Ints, weights: Doubles) -> Ints:
    """The graph beside its mirror image, with each node joined to its image at no weight, has a
    perfect matching. The heaviest is a heaviest matching of each half."""
    n_rows, n_columns = int(rows[-1]) + 1, int(columns.max()) + 1
    each_row, each_column = np.arange(n_rows), np.arange(n_columns)
    bidders = np.concatenate([rows, n_rows + columns, each_row, n_rows + each_column])
    goods = np.concatenate([columns, n_columns + rows, n_columns + each_row, each_column])
    values = np.concatenate([weights, weights, np.zeros(n_rows + n_columns)]) / weights.max()
    order = bidders.argsort(kind="stable")
    first_edge = bidders[order].searchsorted(np.arange(n_rows + n_columns + 1))
    chosen = order[auction(as_ints(first_edge), as_ints(goods[order]), values[order])]
    return as_ints(chosen[chosen < len(weights)])
