"""A clustering problem on plain scores, after its checks."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corefx.base.arrays import Ints, Longs
from corefx.clustering.inputs import Csr, later_items, summed_pairs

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

    def reordered(self, order: Ints) -> "Instance":
        """The same sparse problem, with its items in this order."""
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))

        def renamed(pairs: Csr | None) -> Csr | None:
            if pairs is None:
                return None
            ends = rank[pairs.indices], rank[later_items(pairs)]
            return summed_pairs(*ends, pairs.data, len(order))

        return replace(
            self,
            scores=renamed(self.scores),
            masses=self.masses[order],
            counts=renamed(self.counts),
            forbidden=renamed(self.forbidden),
            sources=None if self.sources is None else self.sources[order],
        )

    def scale(self) -> float:
        """The size of a typical attraction, by which temperatures and affinities are set."""
        values = self.scores.ravel() if self.dense else self.scores.data
        sample = values[:: len(values) // SCALE_SAMPLE | 1]
        positive = sample[sample > 0]
        if len(positive) < 100:
            positive = values[values > 0]
        return float(np.median(positive)) if len(positive) else max(self.absent, 0) or 1.0
