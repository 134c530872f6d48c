"""Names for the array types that the kernels take, and the canonical numbering of labels."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corefx._core.base.labels import all_within, renumber_small

Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Hashes: TypeAlias = NDArray[np.uint64]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]


def as_ints(values: ArrayLike) -> Ints:
    """The values as a contiguous int32 array, copied only if they are not one already."""
    return np.ascontiguousarray(values, dtype=np.int32)


def renumber(labels: ArrayLike) -> Ints:
    """The same partition, with clusters numbered from 0 in order of first appearance."""
    values = np.asarray(labels)
    if not (values.dtype == np.int32 and all_within(as_ints(values), 0, len(values))):
        values = np.unique(values, return_inverse=True)[1]
    return renumber_small(as_ints(values))


def distinct_values(values: NDArray[Any]) -> NDArray[Any]:
    """Those of an array of any shape, in ascending order."""
    ordered = np.sort(values, axis=None)
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))
