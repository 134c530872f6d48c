"""The heaviest perfect matching, by Bertsekas's auction algorithm with epsilon scaling.

The graph is square, in compressed sparse rows: `first_edge` has the shape (size + 1,), and
`columns` and `weights` the shape (edges,). A row without a column bids for its best one, and
takes it from its holder.

Invariant: a row's edge is worth, less its column's price, within epsilon of the row's best. So
each round ends within size * epsilon of the optimum, and hands its prices to the next.
"""

from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32

import numpy as np


cdef enum:
    NONE = -1

cdef double SCALING = 8
cdef double MIN_EPSILON = 1e-12


def auction(const i32[::1] first_edge, const i32[::1] columns, const double[::1] weights):
    """Each row's edge. A perfect matching must exist, and weights lie in [0, 1]."""
    cdef i32 size = first_edge.shape[0] - 1
    chosen = np.empty(size, np.int32)
    cdef i32[::1] edge_of_row = chosen
    cdef i32[::1] holder = np.empty(size, np.int32)
    cdef i32[::1] bidders = np.empty(size, np.int32)
    cdef double[::1] price = np.zeros(size)
    cdef double value, best, second, epsilon = 1
    cdef i32 row, edge, column, n_bidders
    cdef Py_ssize_t bids = 0
    with nogil:
        while epsilon > MIN_EPSILON:
            epsilon /= SCALING
            for row in range(size):
                holder[row] = NONE
                bidders[row] = row
            n_bidders = size
            while n_bidders:
                n_bidders -= 1
                row = bidders[n_bidders]
                best = -INFINITY
                second = -INFINITY
                for edge in range(first_edge[row], first_edge[row + 1]):
                    value = weights[edge] - price[columns[edge]]
                    second = max(second, min(value, best))
                    if value > best:
                        best = value
                        edge_of_row[row] = edge
                column = columns[edge_of_row[row]]
                # A step that rounding swallowed would let two rows bid for ever.
                price[column] += min(best - second, 1.0) + max(epsilon, price[column] * DBL_EPSILON)
                if holder[column] != NONE:
                    bidders[n_bidders] = holder[column]
                    n_bidders += 1
                holder[column] = row
                bids += 1
                allow_interrupt(bids)
    return chosen
