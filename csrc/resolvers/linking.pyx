"""Pair-by-pair resolvers' inner loops: a decision tree, best links, and merging chains."""

from corefx._core.base.types cimport i32, i64, u8
from corefx._core.base.unionfind cimport find_root

import numpy as np


def find_leaves(const i32[::1] feature, const u8[:, ::1] goes_right, const i32[:, ::1] children,
                const u8[:, :] codes):
    """The leaf that each column of `codes` reaches.

    A node asks `goes_right[node, code of its feature]`. Its children come after it, and a
    leaf's feature is negative.
    """
    result = np.empty(codes.shape[1], dtype=np.int32)
    cdef i32[::1] leaves = result
    cdef Py_ssize_t pair
    cdef i32 node
    with nogil:
        for pair in range(codes.shape[1]):
            node = 0
            while feature[node] >= 0:
                node = children[node, goes_right[node, codes[feature[node], pair]] != 0]
            leaves[pair] = node
    return result


def best_pairs(const i32[::1] second, const double[::1] scores):
    """In each run of equal values of `second`, the place of the top score; the last of equals."""
    result = np.empty(second.shape[0], dtype=np.int64)
    cdef i64[::1] best = result
    cdef Py_ssize_t pair, size = 0
    with nogil:
        for pair in range(second.shape[0]):
            if pair == 0 or second[pair] != second[pair - 1]:
                best[size] = pair
                size += 1
            elif scores[pair] >= scores[best[size - 1]]:
                best[size - 1] = pair
    return result[:size]


def merge_chains(const i32[::1] first, const i32[::1] second, const u8[::1] readings,
                 bint one_each):
    """Join the chains of each pair in turn; returns the first mention of each mention's chain.

    `readings` has a bit for each kind of thing that a mention could be, and two chains join only
    if a bit is set in all their mentions. With `one_each`, a second mention's later pairs are
    passed over once it has an antecedent.
    """
    result = np.arange(readings.shape[0], dtype=np.int32)
    cdef i32[::1] parent = result
    cdef u8[::1] shared = np.array(readings)
    cdef u8[::1] is_linked = np.zeros(readings.shape[0], dtype=np.uint8)
    cdef Py_ssize_t pair
    cdef i32 a, b
    with nogil:
        for pair in range(first.shape[0]):
            if one_each and is_linked[second[pair]]:
                continue
            a = find_root(&parent[0], first[pair])
            b = find_root(&parent[0], second[pair])
            if shared[a] & shared[b]:
                parent[max(a, b)] = min(a, b)
                shared[min(a, b)] = shared[a] & shared[b]
                is_linked[second[pair]] = True
        for a in range(parent.shape[0]):
            parent[a] = parent[parent[a]]
    return result
