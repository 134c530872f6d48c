"""A user's pair features, checked and put in the order that the engine numbers pairs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array

from corefx._core.engine.model.partition import components
from corefx.base.arrays import Floats, Ints, as_ints
from corefx.base.checks import check_count
from corefx.base.errors import InputError
from corefx.clustering.values import MAX_ITEMS, count_items, read_array, read_pairs
from corefx.engine import FeatureRows, PairGraph, Problem, StoredPairs


@dataclass(frozen=True, eq=False)
class PairTable:
    """A row of `features` for each pair, with first < second, sorted by second and then first."""

    n_items: int
    first: Ints
    second: Ints
    features: sparse.csr_array

    @classmethod
    def build(cls, features: Any, pairs: ArrayLike | None, n_items: int | None) -> PairTable:
        rows = checked_features(features)
        if n_items is not None:
            check_count("n_items", n_items, 0, MAX_ITEMS)
        if pairs is None:
            n_items = _items_with_all_pairs(rows.shape[0], n_items)
            first, second = map(as_ints, np.triu_indices(n_items, 1))
        else:
            first, second = _checked_pairs(pairs, rows.shape[0], n_items)
            n_items = count_items(first, second, "pairs") if n_items is None else n_items
        order = np.lexsort((first, second))
        first, second = as_ints(first[order]), as_ints(second[order])
        for at in np.flatnonzero((np.diff(first) == 0) & (np.diff(second) == 0)):
            raise InputError(f"pairs lists ({first[at]}, {second[at]}) more than once")
        return cls(n_items, first, second, rows[order])

    def connected(self, labels: Ints) -> Ints:
        """The labels, with each cluster split into the pieces that its listed pairs connect."""
        inside = labels[self.first] == labels[self.second]
        return components(self.first[inside], self.second[inside], self.n_items)

    def problem(self, rows: sparse.csr_array, measures: Floats) -> Problem:
        """These pairs for the engine, with a row of features and one of measures for each."""
        starts, graph = rows.indptr.astype(np.int64), self._graph()
        features = FeatureRows(starts, as_ints(rows.indices), rows.data, rows.shape[1])
        return Problem(graph, StoredPairs(graph, features, measures))

    def _graph(self) -> PairGraph:
        if len(self.first) == math.comb(self.n_items, 2):
            return PairGraph(self.n_items)
        starts = np.searchsorted(self.second, np.arange(self.n_items + 1)).astype(np.int64)
        return PairGraph(self.n_items, starts, self.first)


def checked_features(features: Any) -> sparse.csr_array:
    """A canonical CSR copy of a dense or sparse matrix of finite numbers."""
    try:
        if hasattr(features, "check_format"):  # SciPy's own loops trust the indices
            features.copy().check_format()
        elif not sparse.issparse(features):
            features = read_array(features, "X")
        matrix = check_array(features, accept_sparse="csr", ensure_min_samples=0, input_name="X")
    except (TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"X needs a row of finite numbers for each pair: {cause}") from None
    rows = sparse.csr_array(matrix.astype(np.float64))
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows


def _items_with_all_pairs(n_pairs: int, n_items: int | None) -> int:
    count = (1 + math.isqrt(1 + 8 * n_pairs)) // 2 if n_items is None else n_items
    if math.comb(count, 2) != n_pairs:
        raise InputError(
            f"X has {n_pairs} rows, but {count} items make {math.comb(count, 2)} pairs: "
            "give a row for every pair, or say which they are with pairs="
        )
    return count


def _checked_pairs(pairs: ArrayLike, n_rows: int, n_items: int | None) -> tuple[Ints, Ints]:
    ends = read_pairs(pairs, "pairs", n_items)
    if len(ends) != n_rows:
        raise InputError(f"X has {n_rows} rows, but pairs has {len(ends)}")
    first, second = ends.min(axis=1), ends.max(axis=1)
    for row in np.flatnonzero(first == second):
        raise InputError(f"pairs[{row}] pairs item {first[row]} with itself")
    return first, second
