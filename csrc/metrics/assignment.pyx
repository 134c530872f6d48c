"""The heaviest one-to-one matching of a sparse bipartite graph, by shortest augmenting paths."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from corefx._core.base.types cimport i32

import numpy as np


cdef enum:
    NONE = -1
    ROWS_BETWEEN_SIGNALS = 128

# A later row displaces an earlier one only for a gain above rounding error.
cdef double TIE = 1e-12


@cython.final
@cython.internal
cdef class Matcher:
    # Prices are the dual variables: row_price + column_price >= weight on every edge, with
    # equality on matched ones, and an unmatched row or column has the price 0.
    cdef const i32[::1] rows, columns
    cdef const double[::1] weights
    cdef double[::1] row_price, column_price, distance, heap_distance
    cdef i32[::1] edge_of_row, row_of_column, via, reached_by, settled_by, settled, heap_column
    cdef i32[::1] first_edge
    cdef Py_ssize_t heap_size
    cdef double limit       # the length of the best path so far that ends by unmatching a row
    cdef i32 loser          # that row

    def __cinit__(self, rows, columns, weights):
        self.rows, self.columns, self.weights = rows, columns, weights
        cdef i32 row, edge, n_rows = 0, n_columns = 0, n_edges = self.rows.shape[0]
        for edge in range(n_edges):
            n_rows, n_columns = self.rows[edge] + 1, max(n_columns, self.columns[edge] + 1)
        # Two blocks, as most graphs are so small that each allocation shows.
        cdef i32 width = max(n_rows + 1, n_columns, n_edges)
        cdef double[:, ::1] reals = np.zeros((4, width))
        cdef i32[:, ::1] indices = np.empty((8, width), np.int32)
        indices[:, :] = NONE
        self.row_price, self.column_price = reals[0], reals[1]
        self.distance, self.heap_distance = reals[2], reals[3]
        self.first_edge, self.edge_of_row = indices[0], indices[1, :n_rows]
        self.row_of_column, self.via, self.reached_by = indices[2], indices[3], indices[4]
        self.settled_by, self.settled, self.heap_column = indices[5], indices[6], indices[7]
        edge = 0
        for row in range(n_rows + 1):
            while edge < n_edges and self.rows[edge] < row:
                edge += 1
            self.first_edge[row] = edge

    cdef void add_row(self, i32 root) noexcept nogil:
        cdef i32 edge, column, free = NONE
        cdef Py_ssize_t index, n_settled = 0
        for edge in range(self.first_edge[root], self.first_edge[root + 1]):
            self.row_price[root] = max(
                self.row_price[root], self.weights[edge] - self.column_price[self.columns[edge]])
        self.heap_size, self.limit = 0, INFINITY
        self._visit(root, root, 0)
        while self.heap_size and self.heap_distance[0] < self.limit - TIE:
            column = self._pop()
            if self.settled_by[column] == root:
                continue
            if self.row_of_column[column] == NONE:
                free, self.limit = column, self.distance[column]
                break
            self.settled_by[column], self.settled[n_settled] = root, column
            n_settled += 1
            self._visit(root, self.row_of_column[column], self.distance[column])
        self.row_price[root] -= self.limit
        for index in range(n_settled):
            column = self.settled[index]
            self.column_price[column] += self.limit - self.distance[column]
            self.row_price[self.row_of_column[column]] -= self.limit - self.distance[column]
        if free == NONE and self.loser != root:
            free = self.columns[self.edge_of_row[self.loser]]
            self.edge_of_row[self.loser] = NONE
        self._augment(free)

    cdef void _visit(self, i32 root, i32 row, double so_far) noexcept nogil:
        cdef i32 edge, column
        cdef double distance, base = so_far + self.row_price[row]
        if base < self.limit - TIE:
            self.limit, self.loser = base, row
        for edge in range(self.first_edge[row], self.first_edge[row + 1]):
            column = self.columns[edge]
            distance = base + self.column_price[column] - self.weights[edge]
            if distance >= self.limit or self.settled_by[column] == root:
                continue
            if self.reached_by[column] != root or distance < self.distance[column] - TIE:
                self.reached_by[column], self.via[column] = root, edge
                self.distance[column] = distance
                self._push(distance, column)

    cdef void _augment(self, i32 column) noexcept nogil:
        cdef i32 row, given_up
        while column != NONE:
            row = self.rows[self.via[column]]
            given_up = self.edge_of_row[row]
            self.edge_of_row[row], self.row_of_column[column] = self.via[column], row
            column = NONE if given_up == NONE else self.columns[given_up]

    cdef inline bint _precedes(self, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
        if self.heap_distance[one] == self.heap_distance[other]:
            return self.heap_column[one] < self.heap_column[other]
        return self.heap_distance[one] < self.heap_distance[other]

    cdef inline void _swap(self, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
        cdef double distance = self.heap_distance[one]
        cdef i32 column = self.heap_column[one]
        self.heap_distance[one], self.heap_distance[other] = self.heap_distance[other], distance
        self.heap_column[one], self.heap_column[other] = self.heap_column[other], column

    cdef void _push(self, double distance, i32 column) noexcept nogil:
        cdef Py_ssize_t node = self.heap_size
        self.heap_distance[node], self.heap_column[node] = distance, column
        self.heap_size += 1
        while node and self._precedes(node, (node - 1) // 2):
            self._swap(node, (node - 1) // 2)
            node = (node - 1) // 2

    cdef i32 _pop(self) noexcept nogil:
        cdef Py_ssize_t child = 1, node = 0
        self.heap_size -= 1
        self._swap(0, self.heap_size)
        while child < self.heap_size:
            child += child + 1 < self.heap_size and self._precedes(child + 1, child)
            if not self._precedes(child, node):
                break
            self._swap(child, node)
            node, child = child, 2 * child + 1
        return self.heap_column[self.heap_size]


def heaviest_matching(rows, columns, weights):
    """The indices of the chosen edges. Ties go to the earlier row, then the earlier column.

    `rows` is sorted, both index arrays are int32 and not negative, and weights are finite.
    """
    cdef Matcher matcher = Matcher(rows, columns, weights)
    cdef i32 row, first, n_rows = matcher.edge_of_row.shape[0]
    for first in range(0, n_rows, ROWS_BETWEEN_SIGNALS):
        with nogil:
            for row in range(first, min(first + ROWS_BETWEEN_SIGNALS, n_rows)):
                matcher.add_row(row)
        PyErr_CheckSignals()
    chosen = np.empty(n_rows, np.int32)
    cdef i32[::1] edges = chosen
    cdef i32 n_chosen = 0
    for row in range(n_rows):
        if matcher.edge_of_row[row] != NONE:
            edges[n_chosen] = matcher.edge_of_row[row]
            n_chosen += 1
    return chosen[:n_chosen]
