"""Samples of partitions, and their summaries."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from corefx.base.arrays import Doubles, Ints, Longs, renumber
from corefx.clustering import diagnostics
from corefx.clustering.constraints import Constraints
from corefx.clustering.inputs import Csr, later_items
from corefx.clustering.optimize import cluster


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """Samples of partitions, as `sample` returns them.

    Attributes:
        labels: A row for each sample, chain after chain, numbered in order of first appearance.
        scores: The score of each sample.
        n_chains: How many chains the rows come from.
        acceptance: The share of proposals accepted after burn-in, for each kind of move made.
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

    def effective_sample_size(self) -> float:
        """The lower of those of the score and the number of clusters; NaN if neither varies."""
        return float(np.fmin(*self._diagnose(diagnostics.effective_sample_size)))

    def r_hat(self) -> float:
        """The higher split R-hat of the score and the number of clusters; NaN if neither varies."""
        return float(np.fmax(*self._diagnose(diagnostics.r_hat)))

    def _n_clusters(self) -> Longs:
        sizes: Longs = self.labels.max(axis=1, initial=-1).astype(np.int64) + 1
        return sizes

    def _diagnose(self, statistic: Callable[[ArrayLike], float]) -> tuple[float, float]:
        shape = self.n_chains, -1
        return statistic(self.scores.reshape(shape)), statistic(self._n_clusters().reshape(shape))
