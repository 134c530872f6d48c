"""Pair scores as users give them, checked and brought to one of two forms.

Dense scores become a symmetric float32 matrix with a zero diagonal. Sparse ones become a CSR
matrix that holds each pair once, below the diagonal, and in which a stored 0 is a score of 0.
"""

import sys
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Floats, Ints
from corefx.base.checks import check_count
from corefx.base.errors import InputError
from corefx.clustering.values import (
    MAX_ITEMS,
    ItemError,
    count_items,
    listed,
    read_items,
    read_numbers,
)

# A dense array, a SciPy sparse matrix or an edge list.
ScoresLike: TypeAlias = Any
Csr: TypeAlias = Any

# Leaves room to add scores up in single precision.
MAX_SCORE = 1e30
# Two scores of one pair may differ by this share of their own or a typical size, by rounding.
TOLERANCE = 1e-4
EDGE_FORMS = "an edge list is a list of (i, j, score) tuples, or a tuple of three arrays"


def read_scores(scores: ScoresLike, n_items: int | None) -> Floats | Csr:
    if n_items is not None:
        check_count("n_items", n_items, 0, MAX_ITEMS)
        n_items = int(n_items)
    if (columns := _edge_columns(scores := listed(scores))) is not None:
        return _from_edges(*columns, n_items=n_items)
    # SciPy is not worth importing to learn that an array is not its own.
    sparse = "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(scores)
    matrix = scores if sparse else read_numbers(scores, "scores")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        hint = "pass a table of edges as tuple(array.T)" if matrix.shape[1:] == (3,) else EDGE_FORMS
        raise InputError(f"scores must be a square matrix, not {matrix.shape}; {hint}")
    if n_items not in (None, matrix.shape[0]):
        raise InputError(f"there are {n_items} items, but scores has {matrix.shape[0]} rows")
    check_count("the number of items", matrix.shape[0], 0, MAX_ITEMS)
    return _from_sparse(matrix) if sparse else _from_dense(matrix)


def summed_pairs(first: Ints, second: Ints, values: NDArray[Any], n_items: int) -> Csr:
    """The sparse form, adding up the values of a repeated pair and skipping the diagonal."""
    from scipy.sparse import coo_array

    if not (apart := first != second).all():
        first, second, values = first[apart], second[apart], values[apart]
    ends = np.maximum(first, second), np.minimum(first, second)
    return coo_array((values, ends), shape=(n_items, n_items)).tocsr()


def later_items(pairs: Csr) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(pairs.shape[0], dtype=np.int32), np.diff(pairs.indptr))


def _edge_columns(scores: ScoresLike) -> tuple[Any, ...] | None:
    if isinstance(scores, tuple) and _holds_edges(scores):
        scores = list(scores)
    if isinstance(scores, list) and (not scores or isinstance(scores[0], tuple)):
        table = read_numbers(scores, "the edge list") if scores else np.empty((0, 3))
        if table.ndim != 2 or table.shape[1] != 3:
            raise InputError(EDGE_FORMS)
        return tuple(table.T)
    if not isinstance(scores, tuple):
        return None
    columns = tuple(read_numbers(column, "the edge list") for column in scores)
    if len(columns) != 3 or any(c.ndim != 1 or c.shape != columns[0].shape for c in columns):
        raise InputError(f"{EDGE_FORMS} of one length")
    return columns


def _holds_edges(rows: tuple[Any, ...]) -> bool:
    """Whether a tuple holds (i, j, score) tuples, and not the three columns."""
    if not all(isinstance(row, tuple) and len(row) == 3 for row in rows):
        return False
    if len(rows) != 3:
        return True
    as_edges = all(isinstance(value, Integral) for row in rows for value in row[:2])
    as_columns = all(isinstance(value, Integral) for row in rows[:2] for value in row)
    if as_edges == as_columns:
        raise InputError(
            "three tuples of three numbers could be three edges or three columns: "
            "give a list of edges, or a tuple of three lists or arrays"
        )
    return as_edges


def _checked_scores(values: NDArray[Any], first: Any, second: Any) -> Floats:
    """The values as float32, copied. `first` and `second` broadcast to their items."""
    values = values.astype(np.promote_types(values.dtype, np.float32), copy=False)
    if values.size and not (values.max() <= MAX_SCORE and values.min() >= -MAX_SCORE):
        usable = (np.abs(values) <= MAX_SCORE) | (values == -np.inf)
        wrong = np.isnan(values) | (~usable & (first != second))
        if wrong.any():
            i, j, value = (array[wrong][0] for array in np.broadcast_arrays(first, second, values))
            raise ItemError(
                f"the score of items {{}} and {{}} is {'NaN' if np.isnan(value) else value}: a "
                f"score must lie within ±{MAX_SCORE:g}, or be -inf to keep the pair apart",
                i,
                j,
            )
        values = np.where(usable, values, 0)
    return np.array(values, dtype=np.float32, order="C")


def _differ(one: Floats, other: Floats) -> NDArray[np.bool_]:
    differ: NDArray[np.bool_] = one != other
    if differ.any():
        # Not the largest score, which may be a huge stand-in for "never".
        usual = one[one > 0] if (one > 0).any() else one[np.isfinite(one)]
        typical = abs(np.median(usual)) if usual.size else 0
        one, other = one[differ], other[differ]
        size = np.maximum(np.minimum(np.abs(one), np.abs(other)), typical)
        differ[differ] = np.abs(one - other) > TOLERANCE * size
    return differ


def _asymmetry(i: int, j: int, one: object, other: object) -> InputError:
    return InputError(
        f"scores is not symmetric: [{i}, {j}] is {one} but [{j}, {i}] is {other}; "
        "to give each pair once, use an edge list"
    )


def _from_dense(values: NDArray[Any]) -> Floats:
    items = np.arange(len(values))
    matrix = _checked_scores(values, items[:, None], items)
    np.fill_diagonal(matrix, 0)
    if (matrix != matrix.T).any():
        if (differ := _differ(matrix, matrix.T)).any():
            i, j = np.argwhere(differ)[0]
            raise _asymmetry(i, j, values[i, j], values[j, i])
        matrix = np.triu(matrix)
        matrix = np.ascontiguousarray(matrix + matrix.T)
    return matrix


def _from_sparse(matrix: Any) -> Csr:
    from scipy.sparse import coo_array

    try:
        entries = coo_array(matrix)
    except ValueError as error:
        raise InputError(f"scores is not a valid sparse matrix: {error}") from None
    n_items = entries.shape[0]
    rows, columns = (read_items(ends, "scores", n_items) for ends in (entries.row, entries.col))
    values = _checked_scores(read_numbers(entries.data, "scores"), rows, columns)
    lower, upper = (
        summed_pairs(rows[side], columns[side], values[side], n_items)
        for side in (rows > columns, rows < columns)
    )
    if not all(map(np.array_equal, (lower.indptr, lower.indices), (upper.indptr, upper.indices))):
        keys = (
            later_items(half).astype(np.int64) * n_items + half.indices for half in (lower, upper)
        )
        i, j = divmod(int(np.setxor1d(*keys)[0]), n_items)
        raise InputError(
            f"scores is not symmetric: only one of [{j}, {i}] and [{i}, {j}] is stored; "
            "to give each pair once, use an edge list"
        )
    if (differ := _differ(upper.data, lower.data)).any():
        at = differ.argmax()
        raise _asymmetry(upper.indices[at], later_items(upper)[at], upper.data[at], lower.data[at])
    return upper


def _from_edges(first: Any, second: Any, values: Any, *, n_items: int | None) -> Csr:
    first, second = (read_items(ends, "the edge list", n_items) for ends in (first, second))
    if n_items is None:
        n_items = count_items(first, second, "the edge list")
    values = _checked_scores(values, first, second)
    pairs = summed_pairs(first, second, values, n_items)
    if pairs.nnz == np.count_nonzero(first != second):
        return pairs
    # A pair may be listed again, say in the other direction, but only with the same score.
    keys = np.maximum(first, second).astype(np.int64) * n_items + np.minimum(first, second)
    _, once, original = np.unique(keys, return_index=True, return_inverse=True)
    if (differ := _differ(values, values[once][original]) & (first != second)).any():
        at = differ.argmax()
        raise ItemError(
            f"items {{}} and {{}} have two scores: {values[once[original[at]]]} and {values[at]}",
            first[at],
            second[at],
        )
    return summed_pairs(first[once], second[once], values[once], n_items)
