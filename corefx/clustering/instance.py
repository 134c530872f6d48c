"""A clustering problem on plain scores, after its checks."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corefx._core.clustering.graph import ScoreGraph, dense_graph, sparse_graph
from corefx.base.arrays import Ints, Longs, as_ints
from corefx.clustering.inputs import Csr, later_items
from corefx.clustering.values import MAX_ITEMS

# Enough scores to judge their scale by.
SCALE_SAMPLE = 100_000


@dataclass(frozen=True)
class Instance:
    """A checked clustering problem. An item may stand for several records that must link."""

    scores: Any  # in either form of corefx.clustering.inputs; finite if sparse
    masses: Longs  # each item's records
    absent: float = 0.0
    counts: Csr | None = None  # the pairs of records behind each sparse score, if not all 1
    forbidden: Csr | None = None
    sources: Csr | None = None  # a row of sources for each item
    max_size: int | None = None
    connected: bool = False  # whether a walk may only make clusters that scored pairs connect

    @property
    def n_items(self) -> int:
        return len(self.masses)

    @property
    def dense(self) -> bool:
        return isinstance(self.scores, np.ndarray)

    def select(self, items: slice | Ints) -> "Instance":
        """The sparse problem among `items`. Pairs stay below the diagonal if their order does."""

        def among(pairs: Csr | None) -> Csr | None:
            if pairs is None:
                return None
            return pairs[items, items] if isinstance(items, slice) else pairs[items][:, items]

        return replace(
            self,
            scores=among(self.scores),
            masses=self.masses[items],
            counts=among(self.counts),
            forbidden=among(self.forbidden),
            sources=None if self.sources is None else self.sources[items],
        )

    def graph(self) -> ScoreGraph:
        """The problem as the solver and the Gibbs sampler take it."""
        masses = as_ints(self.masses)
        graph = dense_graph(self.scores, masses) if self.dense else self._sparse_graph(masses)
        limit = MAX_ITEMS if self.max_size is None else int(self.max_size)
        if self.sources is not None:
            starts = self.sources.indptr.astype(np.int64)
            graph.constrain(limit, starts, as_ints(self.sources.indices), self.sources.shape[1])
        elif self.max_size is not None:
            graph.constrain(limit, np.zeros(self.n_items + 1, dtype=np.int64), as_ints([]), 0)
        return graph

    def _sparse_graph(self, masses: Ints) -> ScoreGraph:
        pairs, barred = self.scores, self.forbidden
        first, second, scores = as_ints(pairs.indices), later_items(pairs), pairs.data
        counts = None if self.counts is None else as_ints(self.counts.data)
        if barred is not None:
            first = np.append(first, as_ints(barred.indices))
            second = np.append(second, later_items(barred))
            scores = np.pad(scores, (0, barred.nnz), constant_values=-np.inf)
            counts = None if counts is None else np.pad(counts, (0, barred.nnz))
        return sparse_graph(first, second, scores, counts, masses, self.absent)

    def scale(self) -> float:
        """The size of a typical attraction, by which temperatures and affinities are set."""
        values = self.scores.ravel() if self.dense else self.scores.data
        sample = values[:: len(values) // SCALE_SAMPLE | 1]
        positive = sample[sample > 0]
        if len(positive) < 100:
            positive = values[values > 0]
        return float(np.median(positive)) if len(positive) else max(self.absent, 0) or 1.0
