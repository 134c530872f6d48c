"""Bringing a user's features to one scale, so that none drowns the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corefx.base.arrays import Doubles, Floats, Ints
from corefx.base.errors import InputError
from corefx.clustering.pair_table import PairTable

# Of the true pairs, and of the false ones.
SAMPLED_PAIRS = 5000
# As a share of the false pairs' median distance, in case the true pairs are all but equal.
MIN_SPREAD = 0.1
# A smaller share of a feature's usual reach is rounding.
NEGLIGIBLE = 1e-9
# A feature this many spreads from its centre is taken for a mistake.
MAX_SPREADS = 1e15
# Values are cut off this many spreads from the centre, so that no one pair outweighs all others.
CLIPPED_SPREADS = 300
# ... and for the aggregates, whose range it would squeeze, this many.
MEASURED_SPREADS = 50


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each feature's range, centre and spread in the first training data.

    The learner must resolve the values at which true pairs end and false ones begin. So the centre
    is the true pairs' median, and the spread is the median distance from it among equally many
    true and false pairs. Neither an offset nor an outlier then matters.
    """

    low: Doubles
    high: Doubles
    centre: Doubles
    """0 for a feature that is mostly 0, so that sparse rows stay sparse."""
    spread: Doubles

    @classmethod
    def fit(cls, tables: Sequence[PairTable], golds: Sequence[Ints]) -> Scaling:
        rows = sparse.vstack([table.features for table in tables], format="csr")
        if not rows.shape[0]:
            raise InputError("there are no pairs to learn from")
        low, high = rows.min(axis=0).toarray().ravel(), rows.max(axis=0).toarray().ravel()
        is_true = np.concatenate(
            [
                gold[each.first] == gold[each.second]
                for each, gold in zip(tables, golds, strict=True)
            ]
        )
        if is_true.all() or not is_true.any():
            kind = "within" if is_true.all() else "across"
            raise InputError(f"every pair lies {kind} true clusters, but learning needs both kinds")
        sides = [np.flatnonzero(side) for side in (is_true, ~is_true)]
        count = min(SAMPLED_PAIRS, *map(len, sides))
        samples = [rows[side[np.arange(count) * len(side) // count]] for side in sides]
        dense = np.flatnonzero(np.bincount(rows.indices, minlength=len(low)) > rows.shape[0] / 2)
        centre = np.zeros(len(low))
        centre[dense] = np.median(samples[0][:, dense].toarray(), axis=0)
        reach = np.maximum(high - centre, centre - low)
        both = sparse.vstack(samples, format="csr")
        rounding = NEGLIGIBLE * _distances(both, centre, np.zeros(len(low)), 0.9)
        spread = np.maximum(
            _distances(both, centre, rounding, 0.5),
            MIN_SPREAD * _distances(samples[1], centre, rounding, 0.5),
        )
        spread = np.where(spread > 0, spread, np.where(reach > 0, reach, 1))
        low = np.maximum(low, centre - MEASURED_SPREADS * spread)
        high = np.minimum(high, centre + MEASURED_SPREADS * spread)
        return cls(low, high, centre, spread)

    def scaled(self, table: PairTable) -> sparse.csr_array:
        """The features in spreads from their centres, and a last one that is always 1."""
        constant = sparse.csr_array(np.ones((len(table.first), 1)))
        rows = sparse.hstack([_less(table.features, self.centre), constant], format="csr")
        spreads = np.append(self.spread, 1)[rows.indices]
        if (np.abs(rows.data) / MAX_SPREADS > spreads).any():
            raise InputError("X has values far beyond the range of those that it was fitted on")
        rows.data = (rows.data / spreads).clip(-CLIPPED_SPREADS, CLIPPED_SPREADS)
        return rows.astype(np.float32)

    def unscaled(self, weights: Doubles) -> tuple[Doubles, float]:
        """The coefficients and intercept that score raw features as `weights` do scaled ones."""
        coefficients = weights[:-1] / self.spread
        return coefficients, float(weights[-1] - coefficients @ self.centre)

    def measures(self, table: PairTable, columns: list[int]) -> Floats:
        """These columns, mapped to [0, 1] for the aggregates."""
        low, span = self.low[columns], (self.high - self.low)[columns]
        shares = (table.features[:, columns].toarray() - low) / np.where(span > 0, span, 1)
        return np.ascontiguousarray(shares.clip(0, 1), dtype=np.float32)


def _less(rows: sparse.csr_array, centre: Doubles) -> sparse.csr_array:
    return rows - sparse.csr_array(centre[None])[np.zeros(rows.shape[0], dtype=np.int32)]


def _distances(rows: sparse.csr_array, centre: Doubles, above: Doubles, quantile: float) -> Doubles:
    """A quantile of each column's distances from its centre, among those `above` a size."""
    distances = abs(_less(rows, centre))
    apart = distances.data > above[distances.indices]
    columns, values = distances.indices[apart], distances.data[apart]
    counts = np.bincount(columns, minlength=len(centre))
    places = (np.cumsum(counts) - counts + (quantile * counts).astype(int))[counts > 0]
    found = np.zeros(len(centre))
    found[counts > 0] = values[np.lexsort((values, columns))[places]]
    return found
