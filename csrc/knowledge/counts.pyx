"""Counting word pairs. A pair's key is its antecedent's number << 32 | its anaphor's number."""

from libc.math cimport M_LN2, log1p

from corefx._core.base.types cimport i32, i64, u8, u32, u64

import numpy as np


def pair_keys(const i32[::1] words, const i32[::1] window, const u8[::1] passes):
    """The keys of the pairs that pass. Markable j has `window[j] <= j` candidates, the markables
    just before it, and `passes` has a byte for each candidate of each markable in turn."""
    result = np.empty(passes.shape[0] + 1, dtype=np.uint64)
    cdef u64[::1] keys = result
    cdef Py_ssize_t anaphor, antecedent, pair = 0, size = 0
    with nogil:
        for anaphor in range(words.shape[0]):
            for antecedent in range(anaphor - window[anaphor], anaphor):
                keys[size] = <u64>words[antecedent] << 32 | <u64>words[anaphor]
                size += passes[pair] != 0
                pair += 1
    return result[:size]


def count_sorted(const u64[::1] keys):
    """The distinct keys of a sorted array, and how often each occurs."""
    distinct = np.empty(keys.shape[0], dtype=np.uint64)
    ends = np.empty(keys.shape[0], dtype=np.int64)
    cdef u64[::1] out = distinct
    cdef i64[::1] end = ends
    cdef Py_ssize_t index, size = 0, last = keys.shape[0] - 1
    with nogil:
        for index in range(keys.shape[0]):
            out[size] = keys[index]
            end[size] = index + 1
            size += index == last or keys[index] != keys[index + 1]
    return distinct[:size], np.diff(ends[:size], prepend=0)


def merge_counts(const u64[::1] left, const i64[::1] left_counts,
                 const u64[::1] right, const i64[::1] right_counts):
    """Add two lists of rising keys and their counts until either runs out.

    Returns the keys, the counts, and how much was taken from the left and from the right.
    """
    merged = np.empty(left.shape[0] + right.shape[0], dtype=np.uint64)
    sums = np.empty(len(merged), dtype=np.int64)
    cdef u64[::1] keys = merged
    cdef i64[::1] counts = sums
    cdef Py_ssize_t a = 0, b = 0, size = 0
    cdef i64 takes_left, takes_right
    with nogil:
        while a < left.shape[0] and b < right.shape[0]:
            # Which side is next is a coin toss, so nothing branches on it.
            takes_left = left[a] <= right[b]
            takes_right = right[b] <= left[a]
            keys[size] = min(left[a], right[b])
            counts[size] = takes_left * left_counts[a] + takes_right * right_counts[b]
            a += takes_left
            b += takes_right
            size += 1
    return merged[:size], sums[:size], a, b


def find_counts(const i64[::1] row_starts, const u32[:, ::1] cells, i64 first_cell,
                const i32[::1] rows, const i32[::1] columns):
    """The count at each row and column, or 0, by binary search in compressed sparse rows.

    `cells`, of shape (n, 2), are the matrix's from `first_cell` on. A row's cells are
    (column, count), with rising columns; those outside `cells` are not searched.
    """
    result = np.zeros(rows.shape[0], dtype=np.int64)
    cdef i64[::1] counts = result
    cdef Py_ssize_t query
    cdef i64 low, size, half
    with nogil:
        for query in range(rows.shape[0]):
            low = max(row_starts[rows[query]] - first_cell, 0)
            size = min(row_starts[rows[query] + 1] - first_cell, cells.shape[0]) - low
            while size > 1:
                half = size >> 1
                low += half * (cells[low + half, 0] <= <u32>columns[query])
                size -= half
            if size > 0 and cells[low, 0] == <u32>columns[query]:
                counts[query] = cells[low, 1]
    return result


def signed_information(const i64[::1] counts, const i64[::1] row_totals,
                       const i64[::1] column_totals, i64 total):
    """Four-cell mutual information in bits: negated where two words meet less than by chance,
    and 0 where they never do."""
    result = np.zeros(counts.shape[0], dtype=np.float64)
    cdef double[::1] information = result
    cdef Py_ssize_t pair
    with nogil:
        for pair in range(counts.shape[0]):
            if counts[pair]:
                information[pair] = _information(
                    counts[pair], row_totals[pair], column_totals[pair], total
                )
    return result


cdef inline double _information(double both, double row, double column,
                                double total) noexcept nogil:
    # Every cell misses its expected count by the same amount, up to the sign.
    cdef double excess = both - row * column / total
    cdef double nats = (
        _cell(both, excess)
        + _cell(row - both, -excess)
        + _cell(column - both, -excess)
        + _cell(total - row - column + both, excess)
    )
    cdef double bits = max(nats, 0.0) / (total * M_LN2)
    return bits if excess >= 0 else -bits


cdef inline double _cell(double count, double excess) noexcept nogil:
    # count * log(count / expected), which stays exact when the two are close.
    if count <= 0 or count <= excess:
        return 0
    return count * log1p(excess / (count - excess))
