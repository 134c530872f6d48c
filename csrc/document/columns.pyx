"""Short loops over the columns of a document, where NumPy's overhead would dominate."""

from corefx._core.base.types cimport i32, u8

import numpy as np


def nearest_mates(const i32[::1] labels):
    """For each item, the nearest earlier one with its label, or -1. Labels count from 0."""
    result = np.empty(labels.shape[0], dtype=np.int32)
    cdef i32[::1] mates = result, latest = np.empty_like(result)
    cdef i32 item
    latest[:] = -1
    for item in range(labels.shape[0]):
        mates[item], latest[labels[item]] = latest[labels[item]], item
    return result


def find_heads(const i32[::1] parent, const u8[::1] is_minor, const i32[::1] start,
               const i32[::1] end):
    """For each span, the first of its tokens nearest the root, passing over minor tokens."""
    result = np.empty(start.shape[0], dtype=np.int32)
    cdef i32[::1] heads = result
    cdef Py_ssize_t span
    with nogil:
        for span in range(start.shape[0]):
            heads[span] = find_head(&parent[0], &is_minor[0], start[span], end[span])
    return result
