"""How many items the clusters of two partitions share, straight from Python's own collections.

This is the contingency table, in sparse form, by a hash join on the items. Invariant: the TALLY
row, of shape (response clusters,), is all zeros between one key cluster and the next.
"""

from corefx._core.base.types cimport i32

import numpy as np


# The rows of one array: most documents are so small that each allocation shows.
cdef enum:
    SHARED, KEY_SIZE, RESPONSE_SIZE, TALLY


cdef list _own_items(list clusters, Py_ssize_t smallest, dict owner_of):
    """The items that each scored cluster is the first to hold; `owner_of` gets its number."""
    cdef list own, kept = []
    cdef Py_ssize_t known
    for cluster in clusters:
        items = cluster if isinstance(cluster, (set, frozenset)) else set(cluster)
        if len(items) < smallest:
            continue
        number, own = <object>len(kept), []
        for item in items:
            known = len(owner_of)
            owner_of.setdefault(item, number)
            if len(owner_of) > known:
                own.append(item)
        if own:
            kept.append(own)
    return kept


def count_overlaps(list key, list response, Py_ssize_t smallest):
    """The fields of a `corefx.metrics.partition.Table`.

    Clusters with fewer than `smallest` distinct items are left out, and an item that several
    hold counts for the first. Overlaps are sorted by key cluster and then by response cluster.
    """
    cdef dict row_of = {}, column_of = {}
    cdef list rows = _own_items(key, smallest, row_of)
    cdef list columns = _own_items(response, smallest, column_of)
    cdef Py_ssize_t row, column, n_cells = 0, n_rows = len(rows), n_columns = len(columns)
    # There is at most one overlap for each of the response's items.
    cdef Py_ssize_t n_response = len(column_of), most = max(n_response, n_rows)
    places, amounts = np.empty((2, most), np.int32), np.zeros((4, most))
    cdef i32[:, ::1] place = places
    cdef double[:, ::1] amount = amounts
    cdef list met
    for row in range(n_rows):
        met = []
        for item in <list>rows[row]:
            found = column_of.pop(item, None)
            if found is not None:
                column = found
                if not amount[TALLY, column]:
                    met.append(found)
                amount[TALLY, column] += 1
        met.sort()
        for column in met:
            place[0, n_cells], place[1, n_cells] = row, column
            amount[SHARED, n_cells], amount[TALLY, column] = amount[TALLY, column], 0
            n_cells += 1
        amount[KEY_SIZE, row] = len(<list>rows[row])
    for column in range(n_columns):
        amount[RESPONSE_SIZE, column] = len(<list>columns[column])
    return (places[0, :n_cells], places[1, :n_cells], amounts[SHARED, :n_cells],
            amounts[KEY_SIZE, :n_rows], amounts[RESPONSE_SIZE, :n_columns],
            n_response - len(column_of), len(row_of), n_response)
