"""Maximum-weight bipartite matching by successive shortest paths (the Hungarian method).

The graph is three arrays of shape (edges,): row, column and weight, sorted by row. Rows are added
one at a time, each by a Dijkstra search over reduced costs.

Invariant: row_price + column_price >= weight on every edge of the added rows, with equality on
matched edges, and an unmatched row or column has the price 0. So the matching is always optimal.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from corefx._core.base.types cimport i32, i64

import numpy as np


cdef enum:
    NONE = -1
    ROWS_BETWEEN_SIGNALS = 128

# A later row displaces an earlier one only for a gain above rounding error.
cdef double TIE = 1e-12


cdef struct Column:
    double price
    double distance     # from the root of the search that last reached it
    i32 row             # that it is matched to, or NONE
    i32 via             # the last edge of its shortest path
    i32 reached_by      # the root of that search
    i32 settled_by      # the last root that found its final distance


cdef struct Entry:
    double distance
    i32 arrival         # breaks ties, so that equal weights are searched breadth first
    i32 column


cdef inline bint precedes(Entry one, Entry other) noexcept nogil:
    if one.distance == other.distance:
        return one.arrival < other.arrival
    return one.distance < other.distance


@cython.final
@cython.internal
cdef class Matcher:
    cdef const i32[::1] rows
    cdef const i32[::1] columns
    cdef const double[::1] weights
    cdef object memory
    cdef i32 n_rows
    cdef Column *column
    cdef Entry *heap        # matched columns that the search has reached
    cdef double *row_price
    cdef i32 *first_edge    # (rows + 1,)
    cdef i32 *edge_of_row   # its matched edge, or NONE
    cdef i32 *settled       # the columns that this search has settled
    cdef i64 work           # the edges that all searches have scanned
    cdef i32 heap_size
    cdef i32 arrivals
    cdef double limit       # the length of the best augmenting path so far
    cdef i32 free           # the unmatched column at which it ends, or NONE
    cdef i32 loser          # otherwise, the row that it leaves unmatched

    def __cinit__(self, rows, columns, weights):
        self.rows = rows
        self.columns = columns
        self.weights = weights
        cdef Py_ssize_t index, edge, n_columns = 0, n_edges = self.rows.shape[0]
        for edge in range(n_edges):
            self.n_rows = self.rows[edge] + 1
            n_columns = max(n_columns, self.columns[edge] + 1)
        # One block, as most graphs are so small that each allocation shows.
        cdef Py_ssize_t size = (n_columns * (sizeof(Column) + sizeof(i32)) + n_edges * sizeof(Entry)
                                + (self.n_rows + 1) * (sizeof(double) + 2 * sizeof(i32)))
        self.memory = np.empty(size // sizeof(double) + 1)
        cdef double[::1] block = self.memory
        self.column = <Column *>&block[0]
        self.heap = <Entry *>(self.column + n_columns)
        self.row_price = <double *>(self.heap + n_edges)
        self.first_edge = <i32 *>(self.row_price + self.n_rows)
        self.edge_of_row = self.first_edge + self.n_rows + 1
        self.settled = self.edge_of_row + self.n_rows
        for index in range(n_columns):
            self.column[index] = Column(0, 0, NONE, NONE, NONE, NONE)
        edge = 0
        for index in range(self.n_rows + 1):
            while edge < n_edges and self.rows[edge] < index:
                edge += 1
            self.first_edge[index] = edge

    cdef void add_row(self, i32 root) noexcept nogil:
        cdef i32 edge, index, n_settled = 0
        cdef double price = 0
        cdef Column *column
        for edge in range(self.first_edge[root], self.first_edge[root + 1]):
            price = max(price, self.weights[edge] - self.column[self.columns[edge]].price)
        self.row_price[root] = price
        self.edge_of_row[root] = NONE
        self.heap_size = 0
        self.arrivals = 0
        self.limit = INFINITY
        self._visit(root, root, 0)
        while self.heap_size and self.heap[0].distance < self.limit - TIE:
            index = self._pop()
            column = &self.column[index]
            if column.settled_by != root:
                column.settled_by = root
                self.settled[n_settled] = index
                n_settled += 1
                self._visit(root, column.row, column.distance)
        self.row_price[root] -= self.limit
        for index in range(n_settled):
            column = &self.column[self.settled[index]]
            column.price += self.limit - column.distance
            self.row_price[column.row] -= self.limit - column.distance
        if self.free == NONE and self.loser != root:
            self.free = self.columns[self.edge_of_row[self.loser]]
            self.edge_of_row[self.loser] = NONE
        self._augment(self.free)

    cdef void _visit(self, i32 root, i32 row, double so_far) noexcept nogil:
        cdef i32 edge
        cdef Column *column
        cdef double distance, base = so_far + self.row_price[row]
        if base < self.limit - TIE:
            self.limit = base
            self.free = NONE
            self.loser = row
        self.work += self.first_edge[row + 1] - self.first_edge[row]
        for edge in range(self.first_edge[row], self.first_edge[row + 1]):
            column = &self.column[self.columns[edge]]
            distance = base + column.price - self.weights[edge]
            if distance >= self.limit - TIE or column.settled_by == root:
                continue
            if column.reached_by == root and distance >= column.distance - TIE:
                continue
            column.reached_by = root
            column.via = edge
            column.distance = distance
            if column.row == NONE:
                # Taken on sight: in the heap it would wait behind every column that ties with it.
                self.limit = distance
                self.free = self.columns[edge]
            else:
                self._push(distance, self.columns[edge])

    cdef void _augment(self, i32 column) noexcept nogil:
        cdef i32 edge, given_up
        while column != NONE:
            edge = self.column[column].via
            given_up = self.edge_of_row[self.rows[edge]]
            self.edge_of_row[self.rows[edge]] = edge
            self.column[column].row = self.rows[edge]
            column = NONE if given_up == NONE else self.columns[given_up]

    cdef void _push(self, double distance, i32 column) noexcept nogil:
        cdef Entry entry = Entry(distance, self.arrivals, column)
        cdef Py_ssize_t node = self.heap_size
        self.arrivals += 1
        self.heap_size += 1
        while node and precedes(entry, self.heap[(node - 1) // 2]):
            self.heap[node] = self.heap[(node - 1) // 2]
            node = (node - 1) // 2
        self.heap[node] = entry

    cdef i32 _pop(self) noexcept nogil:
        cdef i32 nearest = self.heap[0].column
        cdef Py_ssize_t child = 1, node = 0
        self.heap_size -= 1
        cdef Entry last = self.heap[self.heap_size]
        while child < self.heap_size:
            if child + 1 < self.heap_size and precedes(self.heap[child + 1], self.heap[child]):
                child += 1
            if not precedes(self.heap[child], last):
                break
            self.heap[node] = self.heap[child]
            node = child
            child = 2 * child + 1
        self.heap[node] = last
        return nearest


def heaviest_matching(rows, columns, weights, double max_work=INFINITY):
    """The indices of the chosen edges. Ties go to the earlier row, then its earlier edge.

    `rows` is sorted, both index arrays are int32 and not negative, and weights are finite.
    The result is None if the searches scan many more than `max_work` edges.
    """
    cdef Matcher matcher = Matcher(rows, columns, weights)
    cdef i32 row, first, n_rows = matcher.n_rows
    for first in range(0, n_rows, ROWS_BETWEEN_SIGNALS):
        with nogil:
            for row in range(first, min(first + ROWS_BETWEEN_SIGNALS, n_rows)):
                matcher.add_row(row)
        PyErr_CheckSignals()
        if matcher.work > max_work:
            return None
    chosen = np.empty(n_rows, np.int32)
    cdef i32[::1] edges = chosen
    cdef i32 n_chosen = 0
    for row in range(n_rows):
        if matcher.edge_of_row[row] != NONE:
            edges[n_chosen] = matcher.edge_of_row[row]
            n_chosen += 1
    return chosen[:n_chosen]
