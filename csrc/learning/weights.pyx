"""Lazy weight averaging (Daumé, 2006).

`values` and `lag` have the shape (size,). The mean over all ticks is `values - lag / ticks`.
"""

cimport cython

import numpy as np


@cython.final
cdef class Weights:
    """Weights that start as a copy of `initial`, a vector of at least one number."""

    def __init__(self, initial):
        self.values = np.array(initial, dtype=np.float32)
        if not 0 < self.values.shape[0] < 2 ** 31:
            raise ValueError("there must be between 1 and 2**31 - 1 weights")
        self.size = <i32>self.values.shape[0]
        self.lag = np.zeros(self.size, dtype=np.float64)

    def current(self):
        """The live weights: a view, not a copy."""
        return np.asarray(self.values)

    def averaged(self):
        """The mean of the weights as they were at each tick."""
        return (self.current() - np.asarray(self.lag) / max(self.ticks, 1)).astype(np.float32)
