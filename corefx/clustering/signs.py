"""What scores without a negative one mean: joining everything would be their best partition."""

from numbers import Real
from typing import Any

import numpy as np

from corefx.base.arrays import Floats, as_ints
from corefx.base.errors import InputError, UsageError
from corefx.clustering.inputs import MAX_SCORE, Csr, summed_pairs

# The default score of a pair that a list of matches leaves out.
UNMATCHED = -0.25
# More items than this that all attract each other are taken for a mistake.
MAX_CLIQUE = 50
# What fewer show if they are distances: their number, the largest over the least, and the
# correlation of each with the difference between its two rows, times the root of the number.
MIN_DISTANCES = 4
MIN_SPREAD = 2
MIN_CORRELATION = 1.85
_DISTANCES = "distances or similarities", "threshold - distance, or the reverse"


def absent_score(scores: Floats | Csr, absent: float | None) -> float:
    """The score of the pairs that sparse scores leave out, checked or chosen."""
    if absent is None:
        return 0.0 if isinstance(scores, np.ndarray) or _repels(scores.data) else UNMATCHED
    if not isinstance(absent, Real) or not (abs(float(absent)) <= MAX_SCORE or absent == -np.inf):
        raise UsageError(f"absent must be a score, or -inf to forbid absent pairs, not {absent!r}")
    return float(absent)


def signed_or_sparse(matrix: Floats, given: Any) -> Floats | Csr:
    """The matrix, unless nothing in it repels: then its matches as sparse scores, or an error.

    `given` is the matrix as it came, with its diagonal.
    """
    if _repels(matrix) or not (matrix > 0).any():
        return matrix
    n_items, highest = len(matrix), matrix.max()
    if highest <= 1 and (n_items > 2 or np.diagonal(given).any()):
        raise _refusal("probabilities or booleans", "np.log(p / (1 - p)), or p - 0.5")
    if (np.diagonal(given) >= highest).all():
        raise _refusal("similarities", "similarity - threshold")
    second, first = (as_ints(ends) for ends in np.nonzero(np.tril(matrix)))
    if 4 * len(first) <= n_items * (n_items - 1):
        return summed_pairs(first, second, matrix[second, first], n_items)
    if n_items > MAX_CLIQUE or _looks_like_distances(matrix):
        raise _refusal(*_DISTANCES)
    return matrix


def check_edges(pairs: Csr) -> None:
    """Refuse sparse scores that list pairs which belong apart, but give them a positive value."""
    values, n_items = pairs.data, pairs.shape[0]
    if values.min(initial=0) < 0 or not values.any():
        return
    if 0.5 < values.max() <= 1 and ((values > 0) & (values < 0.5)).any():
        raise _refusal("probabilities", "np.log(p / (1 - p))")
    is_complete = 2 * len(values) == n_items * (n_items - 1)
    if is_complete and 2 * np.count_nonzero(values > 0) > len(values) and np.ptp(values) > 0:
        is_small = n_items <= MAX_CLIQUE
        if not is_small or _looks_like_distances((lower := pairs.toarray()) + lower.T):
            raise _refusal(*_DISTANCES)


def _repels(values: Floats) -> bool:
    lowest = values.min(initial=0)
    return bool(lowest < 0 and (lowest > -np.inf or ((values < 0) & (values > -np.inf)).any()))


def _looks_like_distances(matrix: Floats) -> bool:
    """Whether two items differ in their values with the others the more, the higher their own is.

    With scores it is the reverse: the items that attract each other most are the most alike.
    """
    n_items = len(matrix)
    if n_items < MIN_DISTANCES or matrix.min() < 0:
        return False
    first, second = np.triu_indices(n_items, 1)
    values, pairs = matrix[first, second].astype(float), np.arange(len(first))
    differences = np.abs(matrix[first] - matrix[second]).astype(float)
    differences[pairs, first] = differences[pairs, second] = 0
    unlike = differences.mean(axis=1)
    if values.max() < MIN_SPREAD * values.min() or not np.ptp(unlike):
        return False
    return bool(np.corrcoef(values, unlike)[0, 1] * n_items**0.5 > MIN_CORRELATION)


def _refusal(kind: str, remedy: str) -> InputError:
    return InputError(
        f"no score is negative, so every pair with a score attracts. If these are {kind}, make "
        f"them negative for items that belong apart: {remedy}. If they are scores, pass absent=0"
    )
