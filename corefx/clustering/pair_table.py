"""A user's pair features, checked and put in the order that the engine numbers pairs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from corefx.arrays import Doubles, Floats, Ints, as_ints, renumber
from corefx.engine import FeatureRows, PairGraph, Problem, StoredPairs
from corefx.engine.checks import check_count
from corefx.errors import UsageError

MOST_ITEMS = 2**31 - 2
# A feature this many times larger than any in training could overflow the scores.
FARTHEST = 1e15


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
            check_count("n_items", n_items, 0, MOST_ITEMS)
        if pairs is None:
            n_items = _items_with_all_pairs(rows.shape[0], n_items)
            first, second = map(as_ints, np.triu_indices(n_items, 1))
        else:
            first, second = _checked_pairs(pairs, rows.shape[0], n_items)
            n_items = int(second.max(initial=-1)) + 1 if n_items is None else n_items
        order = np.lexsort((first, second))
        first, second = as_ints(first[order]), as_ints(second[order])
        for at in np.flatnonzero((np.diff(first) == 0) & (np.diff(second) == 0)):
            raise UsageError(f"pairs lists ({first[at]}, {second[at]}) more than once")
        return cls(n_items, first, second, rows[order])

    def connected(self, labels: Ints) -> Ints:
        """The labels, with each cluster split into the pieces that its listed pairs connect."""
        inside = labels[self.first] == labels[self.second]
        edges = np.ones(inside.sum(), dtype=bool), (self.first[inside], self.second[inside])
        graph = sparse.csr_array(edges, shape=(self.n_items, self.n_items))
        return renumber(connected_components(graph, directed=False)[1])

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


@dataclass(frozen=True, eq=False)
class Scaling:
    """The range of each feature in the first training data, which makes features comparable."""

    low: Doubles
    high: Doubles

    @classmethod
    def fit(cls, tables: Sequence[PairTable]) -> Scaling:
        filled = [table.features for table in tables if len(table.first)]
        if not filled:
            raise UsageError("there are no pairs to learn from")
        low = np.min([rows.min(axis=0).toarray().ravel() for rows in filled], axis=0)
        high = np.max([rows.max(axis=0).toarray().ravel() for rows in filled], axis=0)
        return cls(low, high)

    @property
    def magnitude(self) -> Doubles:
        """What each feature is divided by. Nothing is subtracted, so sparse rows stay sparse."""
        largest = np.maximum(np.abs(self.low), np.abs(self.high))
        return np.where(largest > 0, largest, 1)

    def scaled(self, table: PairTable) -> sparse.csr_array:
        """The features over their magnitudes, and a last one that is always 1."""
        constant = sparse.csr_array(np.ones((len(table.first), 1)))
        rows = sparse.hstack([table.features, constant], format="csr")
        magnitudes = np.append(self.magnitude, 1)[rows.indices]
        if (np.abs(rows.data) / FARTHEST > magnitudes).any():
            raise UsageError("X has values far beyond the range of those that it was fitted on")
        rows.data /= magnitudes
        return rows.astype(np.float32)

    def measures(self, table: PairTable, columns: list[int]) -> Floats:
        """These columns, mapped to [0, 1] for the aggregates."""
        low, span = self.low[columns], (self.high - self.low)[columns]
        shares = (table.features[:, columns].toarray() - low) / np.where(span > 0, span, 1)
        return np.ascontiguousarray(shares.clip(0, 1), dtype=np.float32)


def checked_features(features: Any) -> sparse.csr_array:
    """A canonical CSR copy of a dense or sparse matrix of finite numbers."""
    try:
        matrix = features.copy() if sparse.issparse(features) else np.asarray(features)
        if matrix.ndim != 2 or matrix.shape[1] == 0:
            raise ValueError(f"its shape is {matrix.shape}")
        if matrix.dtype.kind not in "biufO":
            raise ValueError(f"its type is {matrix.dtype}")
        if hasattr(matrix, "check_format"):
            matrix.check_format()
        rows = sparse.csr_array(matrix.astype(np.float64))
    except (TypeError, ValueError) as error:
        raise UsageError(
            f"X must be numbers with a row for each pair and a column for each feature: {error}"
        ) from None
    rows.sum_duplicates()
    rows.eliminate_zeros()
    for entry in np.flatnonzero(~np.isfinite(rows.data)):
        row = np.searchsorted(rows.indptr, entry, side="right") - 1
        raise UsageError(f"X holds {rows.data[entry]} in row {row}, column {rows.indices[entry]}")
    return rows


def checked_labels(labels: ArrayLike) -> Ints:
    try:
        values = np.asarray(labels)
        if values.ndim != 1:
            raise ValueError(f"its shape is {values.shape}")
        if (values != values).any():
            raise ValueError("it holds NaN")
        return renumber(values)
    except (TypeError, ValueError) as error:
        raise UsageError(f"y must have one cluster label for each item: {error}") from None


def _items_with_all_pairs(n_pairs: int, n_items: int | None) -> int:
    count = (1 + math.isqrt(1 + 8 * n_pairs)) // 2 if n_items is None else n_items
    if math.comb(count, 2) != n_pairs:
        raise UsageError(
            f"X has {n_pairs} rows, but {count} items make {math.comb(count, 2)} pairs: "
            "give a row for every pair, or say which they are with pairs="
        )
    return count


def _checked_pairs(pairs: ArrayLike, n_rows: int, n_items: int | None) -> tuple[Ints, Ints]:
    try:
        ends = np.asarray(pairs) if np.size(pairs) else np.empty((0, 2), dtype=np.int32)
    except ValueError:
        raise UsageError("each of pairs must be two item numbers") from None
    if ends.shape != (n_rows, 2) or ends.dtype.kind not in "iu":
        raise UsageError(
            f"pairs must be integers of shape ({n_rows}, 2), two items for each row of X, "
            f"not {ends.dtype} of shape {ends.shape}"
        )
    first, second = ends.min(axis=1), ends.max(axis=1)
    limit = MOST_ITEMS if n_items is None else n_items
    for row in np.flatnonzero((first < 0) | (second >= limit) | (first == second)):
        raise UsageError(
            f"pairs[{row}] is {tuple(ends[row].tolist())}, "
            f"but must be two different items from 0 to {limit - 1}"
        )
    return as_ints(first), as_ints(second)
