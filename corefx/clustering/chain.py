"""Samples of partitions, and their summaries."""

import math
from dataclasses import dataclass, field

import numpy as np

from corefx._core.clustering.gibbs import count_led_by
from corefx.base.arrays import Doubles, Ints, Longs, as_ints, renumber
from corefx.clustering import diagnostics
from corefx.clustering.constraints import Constraints
from corefx.clustering.inputs import Csr, later_items
from corefx.clustering.optimize import cluster

# Chains disagree about an item if their probabilities differ by more than this, which chance does
# not explain once each has so many samples.
MAX_DISAGREEMENT = 0.8
MIN_JUDGED_SAMPLES = 50


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """Samples of partitions, as `sample` returns them.

    Attributes:
        labels: A row for each sample, chain after chain, numbered in order of first appearance.
        scores: The score of each sample.
        n_chains: How many chains the rows come from.
        acceptance: The share of proposals accepted after burn-in, for each kind of move made,
            and of the exchanges between temperatures.
    """

    labels: Ints
    scores: Doubles
    n_chains: int
    acceptance: dict[str, float]
    _constraints: Constraints = field(default_factory=Constraints)

    def __repr__(self) -> str:
        n_samples, n_items = self.labels.shape
        return f"<Chain: {n_samples} samples of {n_items} items from {self.n_chains} chain(s)>"

    def coclustering(self, *, sparse: bool = False) -> Doubles | Csr:
        """For each two items, the share of samples in which they are in one cluster."""
        from scipy.sparse import csr_array

        n_samples, n_items = self.labels.shape
        sizes = self._n_clusters()
        clusters = (self.labels.T + (np.cumsum(sizes) - sizes)).ravel()
        member = csr_array(
            (np.ones(len(clusters)), clusters, np.arange(n_items + 1) * n_samples),
            shape=(n_items, sizes.sum()),
        )
        together = member @ member.T
        together.data /= n_samples
        return together if sparse else together.toarray()

    def consensus(self) -> Longs:
        """A partition that disagrees with the samples on as few pairs as can be found.

        It joins only pairs that some sample joins, and it obeys the constraints.
        """
        together: Csr = self.coclustering(sparse=True)
        return renumber(
            cluster(
                (later_items(together), together.indices, together.data - 0.5),
                n_items=self.labels.shape[1],
                absent=-math.inf,
                must_link=self._constraints.must_link,
                max_size=self._constraints.max_size,
                init=self.labels[self.scores.argmax()],
            )
        ).astype(np.int64)

    @property
    def traces(self) -> dict[str, Doubles | Longs]:
        """The score and the number of clusters, each shaped (chain, draw) as ArviZ takes them."""
        shape = self.n_chains, -1
        return {
            "score": self.scores.reshape(shape),
            "n_clusters": self._n_clusters().reshape(shape),
        }

    def effective_sample_size(self) -> float:
        """The lower of those of the two traces; NaN if neither varies."""
        return float(
            np.fmin.reduce([*map(diagnostics.effective_sample_size, self.traces.values())])
        )

    def r_hat(self) -> float:
        """The highest split R-hat of the traces and of the memberships; NaN if nothing varies."""
        values = [*map(diagnostics.r_hat, self.traces.values())]
        length = len(self.scores) // self.n_chains // 2
        if length > 1:
            halves = [slice(length), slice(-length, None)]
            shares = np.concatenate([self._loyalty(half) for half in halves])
            values.append(diagnostics.pooled_r_hat(shares, length))
        return float(np.fmax.reduce(values))

    def _n_clusters(self) -> Longs:
        sizes: Longs = self.labels.max(axis=1, initial=-1).astype(np.int64) + 1
        return sizes

    def _loyalty(self, draws: slice) -> Doubles:
        """How often, in each chain, each item's cluster has the first item that it has at best.

        Unlike the traces, this tells apart partitions of one score and size.
        """
        best = self.labels[self.scores.argmax()]
        leaders = as_ints(np.unique(best, return_index=True)[1][best])
        by_chain = (rows[draws] for rows in np.split(self.labels, self.n_chains))
        return np.array([count_led_by(rows, leaders) / len(rows) for rows in by_chain])

    def _disputed_items(self) -> Longs:
        if len(self.scores) < MIN_JUDGED_SAMPLES * self.n_chains:
            return np.empty(0, dtype=np.int64)
        return np.flatnonzero(np.ptp(self._loyalty(slice(None)), axis=0) > MAX_DISAGREEMENT)
